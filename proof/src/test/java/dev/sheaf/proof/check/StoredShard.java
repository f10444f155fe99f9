package dev.sheaf.proof.check;

import dev.sheaf.protocol.internal.enqueue.BatchRule;
import dev.sheaf.protocol.internal.enqueue.UniqueRule;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.json.JsonPath;
import dev.sheaf.protocol.internal.wire.In;
import dev.sheaf.protocol.internal.wire.JobId;
import dev.sheaf.protocol.internal.wire.JobView;
import dev.sheaf.protocol.internal.wire.Out;
import dev.sheaf.protocol.internal.wire.QueueView;
import dev.sheaf.protocol.internal.wire.Status;
import dev.sheaf.protocol.internal.wire.Tagged;
import dev.sheaf.protocol.internal.wire.Traceparents;
import dev.sheaf.protocol.internal.wire.Versioned;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.SortedMap;
import java.util.TreeMap;

/** A shard's stored entries as of one commit, and the checks over them. */
public final class StoredShard {
  record Counters(long lastSerial, long lastToken, long entries) {}

  private final int number;
  private final Counters counters;
  private final NavigableMap<byte[], byte[]> entries;
  private final SortedMap<Long, JobEntry> jobs = new TreeMap<>();

  /** {@code entries} is in the order of {@code Arrays::compareUnsigned}, without tombstones. */
  public StoredShard(int number, NavigableMap<byte[], byte[]> entries) {
    this.number = number;
    this.entries = entries;
    byte[] stored = entries.get(new byte[] {'M'});
    counters = stored == null ? new Counters(0, 0, 0) : Tagged.read(open(stored), Counters.class);
    entries
        .subMap(new byte[] {'J'}, new byte[] {'K'})
        .forEach(
            (key, value) -> {
              long serial = ByteBuffer.wrap(key).getLong(1);
              JobEntry job = Tagged.read(open(value), JobEntry.class);
              Check.INDEXES.require(job.serial == serial, "%s is stored under %d", job, serial);
              jobs.put(serial, job);
            });
  }

  /** Throws a {@link Violation}. */
  public StoredShard check() {
    entries.forEach((key, value) -> Check.recordSize("the changelog", key.length + value.length));
    Indexes indexes = new Indexes(jobs.values());
    indexes.compareWith(entries);
    jobs.values().forEach(this::checkJob);
    checkCount();
    return this;
  }

  /** Checks that no job was opened again or grew while sealed, since an earlier commit. */
  public void checkSince(StoredShard earlier) {
    for (JobEntry before : earlier.jobs.values()) {
      JobEntry now = jobs.get(before.serial);
      Check.SEALED.require(
          now == null || !before.sealed || (now.sealed && now.items <= before.items),
          "sealed %s became %s",
          before,
          now);
    }
  }

  /**
   * Checks the figures that the shard reports at this commit, from which its gauges are made. The
   * earliest deadline leaves out tenants that do not fit in memory.
   */
  public void checkGauges(List<QueueView> queues, boolean tenantsFit) {
    Map<String, Long> expected = new TreeMap<>();
    for (JobEntry job : jobs.values()) {
      if (!job.deleted) {
        expected.merge(job.policy.queue() + " jobs " + job.status, 1L, Long::sum);
        expected.merge(job.policy.queue() + " items " + job.status, (long) job.items, Long::sum);
      }
      if (job.status == Status.READY && job.previous == 0) {
        expected.merge(
            job.policy.queue() + " deadline",
            job.inKeyQueue ? job.earliestOfKey : job.times.deadline(),
            Math::min);
      } else if (job.status == Status.READY) {
        expected.merge(job.policy.queue() + " blocked", job.times.deadline(), Math::min);
      }
    }
    Map<String, Long> shown = new TreeMap<>();
    for (QueueView queue : queues) {
      for (Status status : Status.values()) {
        shown.put(queue.name() + " jobs " + status, queue.jobs(status));
        shown.put(queue.name() + " items " + status, queue.items(status));
      }
      shown.put(queue.name() + " deadline", queue.earliestDeadline());
      shown.put(queue.name() + " blocked", queue.paused() ? 0 : queue.blockedDeadline());
      if (queue.paused()) {
        expected.remove(queue.name() + " blocked");
        expected.remove(queue.name() + " deadline");
      }
    }
    for (JobEntry job : jobs.values()) {
      if (!tenantsFit && job.policy.tenant() != null) {
        expected.remove(job.policy.queue() + " deadline");
        shown.remove(job.policy.queue() + " deadline");
      }
    }
    expected.values().removeIf(value -> value == 0);
    shown.values().removeIf(value -> value == 0);
    Check.INDEXES.require(
        shown.equals(expected), "shard %d shows %s and stores %s", number, shown, expected);
  }

  /** Its jobs with their payloads, for {@link History#check}. */
  public List<JobView> listing() {
    return jobs.values().stream()
        .filter(job -> !job.deleted)
        .map(
            job ->
                new JobView(
                    new JobId(job.serial, number),
                    job.policy,
                    job.status,
                    job.attempts,
                    job.stalls,
                    job.items,
                    job.sealed,
                    job.times,
                    job.parent == 0 ? null : new JobId(job.parent, number),
                    List.of(),
                    payloadOf(job),
                    null,
                    tracesOf(job).orNull()))
        .toList();
  }

  /** Whether every job has finished, those deleted in flight included. */
  public boolean isDrained() {
    return jobs.values().stream().allMatch(JobEntry::isFinished);
  }

  public boolean hasSetAside() {
    return !entries.subMap(new byte[] {'A'}, new byte[] {'B'}).isEmpty();
  }

  /** Whether it still has something to forget whose time came before this, or any tenant. */
  public boolean hasUnpurged(long time) {
    return !entries.subMap(new byte[] {'X'}, Indexes.key('X').fixed(time).toBytes()).isEmpty()
        || !entries.subMap(new byte[] {'N'}, new byte[] {'O'}).isEmpty();
  }

  /** A wrong count would have a sound copy thrown away, or a stale one trusted. */
  private void checkCount() {

    long counted = entries.keySet().stream().filter(key -> "MSEFKV".indexOf(key[0]) < 0).count();
    long recorded = counters.entries;
    Check.INDEXES.require(
        counted == recorded, "shard %d has %d entries and records %d", number, counted, recorded);
  }

  static In open(byte[] value) {
    In in = new In(value);
    Check.INDEXES.require(
        in.number() == Versioned.STORE.current(), "a stored value has another format version");
    return in;
  }

  private void checkJob(JobEntry job) {
    boolean flying = job.status == Status.IN_FLIGHT;
    Check.INDEXES.require(
        flying == (job.token != 0) && (flying || !job.deleted),
        "%s has token %d, deleted %b",
        job,
        job.token,
        job.deleted);

    Check.INDEXES.require(
        job.serial <= counters.lastSerial && job.token <= counters.lastToken,
        "the counters are behind %s",
        job);
    Check.INDEXES.require(payloadOf(job).length == job.payloadBytes, "%s miscounts its bytes", job);
    Check.TRACES.require(
        job.traceTail.length < 16 * 25
            && tracesOf(job).size() == job.tracesInParts + job.traceTail.length / 25,
        "%s miscounts its trace contexts, or has too many in its own entry",
        job);
    BatchRule rule = job.policy.batch();
    if (rule != null) {
      BatchRule.ListForm list = job.policy.listForm();
      Check.SEALED.require(
          job.sealed || job.times.dequeuedAt() == 0, "%s was handed out and is open", job);
      Check.LIMITS.require(
          (list == null || job.items <= list.limit())
              && (job.items <= 1 || job.payloadBytes <= rule.maxBytes()),
          "%s, of %d bytes, passes %s",
          job,
          job.payloadBytes,
          rule);
    }
    UniqueRule unique = job.policy.unique();
    if (unique != null) {
      boolean may =
          !job.deleted
              && switch (unique.scope()) {
                case QUEUED -> job.times.dequeuedAt() == 0;
                case ACTIVE -> !job.isFinished();
                case EXISTS -> true;
              };
      // One that has errors may have died and been retried by hand, which does not take the key.
      boolean must = may && (unique.scope() != UniqueRule.Scope.ACTIVE || job.errors == 0);
      Check.UNIQUE_KEY.require(
          job.holdsUniqueKey ? may : !must,
          "%s, under %s, has holds = %b",
          job,
          unique,
          job.holdsUniqueKey);
    }
  }

  private Traceparents tracesOf(JobEntry job) {
    Out all = new Out();
    for (int i = 0; i < job.traceParts; i++) {
      all.raw(open(entries.get(Indexes.key('F').fixed(job.serial).fixed(i).toBytes())).bytes());
    }
    return Traceparents.unpack(all.raw(job.traceTail).toBytes());
  }

  private byte[] payloadOf(JobEntry job) {
    Out log = new Out();
    for (int i = 0; i < job.segments; i++) {
      log.raw(open(entries.get(Indexes.key('S').fixed(job.serial).fixed(i).toBytes())).bytes());
    }
    byte[] bytes = log.raw(job.tail).toBytes();
    BatchRule.ListForm list = job.policy.listForm();
    if (list == null) {
      return bytes;
    }
    In in = new In(bytes);
    Out json = new Out().raw(in.bytes());
    byte[] suffix = in.bytes();
    Map<Object, byte[]> items = new LinkedHashMap<>();
    while (in.hasMore()) {
      byte[] item = in.bytes();
      Object identity =
          list.dedupBy() == null || job.policy.large() != null
              ? item
              : JsonPath.parse(list.dedupBy()).find(Json.read(item));
      items.remove(identity);
      items.put(identity, item);
    }
    Check.INDEXES.require(items.size() == job.items, "%s stores %d items", job, items.size());
    Check.LATEST_WINS.require(
        bytes.length <= 2 * job.payloadBytes + 8 * job.items + 32,
        "%s has a log of %d bytes",
        job,
        bytes.length);
    int start = json.size();
    items
        .values()
        .forEach(item -> json.raw(json.size() == start ? new byte[0] : new byte[] {','}).raw(item));
    return json.raw(suffix).toBytes();
  }
}
