package dev.sheaf.proof.check;

import dev.sheaf.protocol.internal.enqueue.Policy;
import dev.sheaf.protocol.internal.wire.AsideView;
import dev.sheaf.protocol.internal.wire.In;
import dev.sheaf.protocol.internal.wire.Out;
import dev.sheaf.protocol.internal.wire.Status;
import dev.sheaf.protocol.internal.wire.Tagged;
import dev.sheaf.protocol.internal.wire.Versioned;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** Works out from the jobs alone what every other entry of a shard's store must be. */
final class Indexes {
  private static final long SPAN_MS = 16_000;
  private static final int ERRORS_KEPT = 10;
  private static final int PAGE = 1_024;

  /** Stands for a value that cannot be worked out, of a key that must be there. */
  private static final byte[] ANY = {};

  private final NavigableMap<byte[], byte[]> expected = new TreeMap<>(Arrays::compareUnsigned);
  private final NavigableMap<byte[], Long> spans = new TreeMap<>(Arrays::compareUnsigned);
  private final NavigableMap<byte[], BitSet> pages = new TreeMap<>(Arrays::compareUnsigned);
  private final Map<String, long[][]> counts = new TreeMap<>();

  private final TenantCounts tenants = new TenantCounts();
  private final Map<String, Long> deletedInFlight = new TreeMap<>();
  private final Map<String, Long> chunkUsers = new TreeMap<>();
  private final NavigableMap<byte[], List<JobEntry>> intervalLines =
      new TreeMap<>(Arrays::compareUnsigned);

  /** {@code jobs} are in order of their serials. */
  Indexes(Collection<JobEntry> jobs) {
    Map<List<String>, Map<Long, JobEntry>> keyQueues = new LinkedHashMap<>();
    for (JobEntry job : jobs) {
      add(job);
      boolean inKeyQueue = job.policy.orderKey() != null && !job.isFinished();
      Check.ORDER_KEY.require(
          job.inKeyQueue == inKeyQueue && (inKeyQueue || (job.previous == 0 && job.next == 0)),
          "%s has inKeyQueue = %b",
          job,
          job.inKeyQueue);
      if (inKeyQueue) {
        keyQueues
            .computeIfAbsent(
                List.of(scope(job.policy), job.policy.orderKey()), unused -> new TreeMap<>())
            .put(job.serial, job);
      } else if (job.status == Status.READY) {
        addReady(job, job.times.deadline());
      }
    }
    keyQueues.forEach((name, keyQueue) -> addKeyQueue(name.get(0), name.get(1), keyQueue));
    intervalLines.forEach(this::addIntervalLine);
    chunkUsers.forEach(
        (id, users) -> expected.put(key('C').text(id).toBytes(), value().number(users).toBytes()));
    pages.forEach((key, bits) -> expected.put(key, value().bytes(bits.toByteArray()).toBytes()));
    spans.forEach((key, count) -> expected.put(key, value().number(count).toBytes()));
  }

  record OrderKeyEntry(long first, long last, long earliestAt, long earliest) {}

  record AsideEntry(AsideView view, int parts) {}

  record QueueEntry(
      boolean paused,
      long[] jobs,
      long[] items,
      long deletedInFlight,
      long throttledUntil,
      long untenantedUntil,
      long owedUntil) {
    static final QueueEntry NONE = new QueueEntry(false, null, null, 0, 0, 0, 0);
  }

  static Out key(char table) {
    return new Out(48).number(table);
  }

  void compareWith(NavigableMap<byte[], byte[]> entries) {
    addQueues(entries);
    addSetAside(entries);
    addExpiring(entries);
    StoredSchedules.keys(entries).forEach(key -> expected.put(key, ANY));
    tenants.compareWith(entries).forEach(key -> expected.put(key, ANY));
    entries.forEach(
        (key, value) -> {
          byte[] wanted = key[0] == 'J' || key[0] == 'M' ? ANY : expected.remove(key);
          if (wanted == null || (wanted.length > 0 && !Arrays.equals(wanted, value))) {
            throw new Violation(
                Check.INDEXES,
                "the entry "
                    + show(key)
                    + (wanted == null
                        ? " belongs to no job"
                        : " is " + show(value) + ", not " + show(wanted)));
          }
        });
    if (!expected.isEmpty()) {
      throw new Violation(Check.INDEXES, "the entry " + show(expected.firstKey()) + " is missing");
    }
  }

  private void add(JobEntry job) {
    Policy policy = job.policy;
    byte[] pointer = value().number(job.serial).toBytes();
    for (int i = 0; i < job.segments; i++) {
      expected.put(key('S').fixed(job.serial).fixed(i).toBytes(), ANY);
    }
    for (int i = 0; i < job.traceParts; i++) {
      expected.put(key('F').fixed(job.serial).fixed(i).toBytes(), ANY);
    }
    for (int i = 0; i < Math.min(job.errors, ERRORS_KEPT); i++) {
      expected.put(key('E').fixed(job.serial).fixed(i).toBytes(), ANY);
    }
    if (policy.batch() != null && !job.sealed) {
      byte[] key = batchKey('B', policy);
      Check.INDEXES.require(
          expected.put(key, pointer) == null, "%s is a second open batch of its key", job);
    }
    if (job.inIntervalLine) {
      intervalLines.computeIfAbsent(batchKey('G', policy), unused -> new ArrayList<>()).add(job);
    }
    if (policy.large() != null) {
      chunkUsers.merge(policy.large().id(), 1L, Long::sum);
    }
    if (job.holdsUniqueKey) {
      Check.UNIQUE_KEY.require(
          expected.put(uniqueKey(policy), pointer) == null,
          "%s is a second holder of its key",
          job);
    }
    if (job.status == Status.IN_FLIGHT) {
      mark(key('L'), job);
    } else if (job.status != Status.READY && job.startsAfter == 0) {
      mark(key('T').fixed(job.isFinished() ? job.times.purgeAt() : job.times.readyAt()), job);
    }
    tenants.count(job);
    if (job.deleted) {
      deletedInFlight.merge(policy.queue(), 1L, Long::sum);
    } else {
      long[][] queue = counts.computeIfAbsent(policy.queue(), unused -> noCounts());
      queue[0][job.status.ordinal()]++;
      queue[1][job.status.ordinal()] += job.items;
    }
  }

  private void addReady(JobEntry job, long deadline) {
    String lane = job.policy.queue() + (job.policy.large() == null ? "" : "*");
    String tenant = job.policy.tenant();
    mark(key('R').text(tenant == null ? lane : lane + "," + tenant).fixed(deadline), job);
    spans.merge(
        key('H').text(tenant == null ? lane : lane + ",").fixed(deadline / SPAN_MS).toBytes(),
        1L,
        Long::sum);
    tenants.countInLane(job);
  }

  private static String scope(Policy policy) {
    return policy.tenant() == null ? policy.queue() : policy.queue() + "," + policy.tenant();
  }

  private static byte[] uniqueKey(Policy policy) {
    Out key = key('U').text(policy.unique().key());
    return (policy.tenant() == null ? key : key.text(policy.tenant())).toBytes();
  }

  /**
   * A batch that was moved from another queue is last, however old, so the links give the order.
   */
  private void addIntervalLine(byte[] key, List<JobEntry> members) {
    Map<Long, JobEntry> behind = new HashMap<>();
    members.forEach(job -> behind.put(job.startsAfter, job));
    List<JobEntry> line = new ArrayList<>();
    for (JobEntry job = behind.remove(0L); job != null; job = behind.remove(job.serial)) {
      line.add(job);
    }
    Check.INDEXES.require(line.size() == members.size(), "%s are not one line", members);
    for (int i = 0; i < line.size(); i++) {
      JobEntry job = line.get(i);
      Check.INDEXES.require(
          job.startsBefore == (i + 1 == line.size() ? 0 : line.get(i + 1).serial)
              && job.times.dequeuedAt() == 0
              && (i == 0 || job.status == Status.SCHEDULED),
          "%s is out of place in %s",
          job,
          line);
    }
    expected.put(key, value().number(line.get(line.size() - 1).serial).toBytes());
  }

  /** An entry that expires belongs to no job, but some block must name it for a later purge. */
  private void addExpiring(NavigableMap<byte[], byte[]> entries) {
    entries
        .subMap(new byte[] {'X'}, new byte[] {'Y'})
        .forEach(
            (block, value) -> {
              expected.put(block, ANY);
              byte[] digests = StoredShard.open(value).bytes();
              for (int at = 0; at < digests.length; at += 16) {
                byte[] key = key('K').raw(Arrays.copyOfRange(digests, at, at + 16)).toBytes();
                if (entries.containsKey(key)
                    && StoredShard.open(entries.get(key)).number()
                        <= ByteBuffer.wrap(block).getLong(1)) {
                  expected.put(key, ANY);
                }
              }
            });
  }

  private static byte[] batchKey(char table, Policy policy) {
    return key(table)
        .text(scope(policy))
        .text(policy.type())
        .optional(policy.orderKey(), Out::text)
        .text(policy.batch().key())
        .toBytes();
  }

  private void addKeyQueue(String queue, String orderKey, Map<Long, JobEntry> keyQueue) {
    List<JobEntry> firsts = keyQueue.values().stream().filter(job -> job.previous == 0).toList();
    Check.ORDER_KEY.require(firsts.size() == 1, "order key %s starts with %s", orderKey, firsts);
    JobEntry first = firsts.get(0);
    JobEntry last = first;
    for (int i = 1; i < keyQueue.size(); i++) {
      JobEntry next = keyQueue.get(last.next);
      Check.ORDER_KEY.require(
          next != null && next.previous == last.serial,
          "order key %s breaks after %s",
          orderKey,
          last);
      Check.ORDER_KEY.require(next.status != Status.IN_FLIGHT, "%s runs out of turn", next);
      Check.ORDER_KEY.require(
          last.sealed || last.policy.batch() == null, "%s is open and not last", last);
      last = next;
    }
    Check.ORDER_KEY.require(last.next == 0, "order key %s goes on after %s", orderKey, last);
    JobEntry earliest = first;
    for (JobEntry job : keyQueue.values()) {
      long deadline = job.times.deadline();
      if (job.status == Status.READY && job.previous != 0) {
        mark(key('D').text(job.policy.queue()).fixed(deadline), job);
      }
      Check.INDEXES.require(
          job.indexedDeadline == deadline,
          "%s is indexed in its order key under %d",
          job,
          job.indexedDeadline);
      present(key('P').text(queue).text(orderKey).fixed(deadline).fixed(job.serial));
      long soonest = earliest.times.deadline();
      earliest =
          deadline < soonest || (deadline == soonest && job.serial < earliest.serial)
              ? job
              : earliest;
    }
    long deadline = earliest.times.deadline();
    expected.put(
        key('O').text(queue).text(orderKey).toBytes(),
        tagged(new OrderKeyEntry(first.serial, last.serial, deadline, earliest.serial)));
    Check.INDEXES.require(
        first.earliestOfKey == deadline,
        "%s competes with %d, not %d",
        first,
        first.earliestOfKey,
        deadline);
    if (first.status == Status.READY) {
      addReady(first, deadline);
    }
  }

  private void addSetAside(NavigableMap<byte[], byte[]> entries) {
    entries
        .subMap(new byte[] {'A'}, new byte[] {'B'})
        .forEach(
            (key, value) -> {
              expected.put(key, ANY);
              AsideEntry aside = Tagged.read(StoredShard.open(value), AsideEntry.class);
              long serial = aside.view.id().serial();
              for (int part = aside.parts - 1; part >= 0; part--) {
                expected.put(key('V').fixed(serial).fixed(part).toBytes(), ANY);
              }
            });
  }

  /** Only a queue's own entry knows whether it is paused, throttled or in debt. */
  private void addQueues(NavigableMap<byte[], byte[]> entries) {
    Map<String, QueueEntry> stored = queuesIn(entries);
    stored.forEach(
        (name, queue) -> {
          if (queue.paused || queue.throttledUntil + queue.untenantedUntil + queue.owedUntil > 0) {
            counts.putIfAbsent(name, noCounts());
          }
        });
    deletedInFlight.keySet().forEach(queue -> counts.putIfAbsent(queue, noCounts()));
    counts.forEach(
        (name, numbers) -> {
          QueueEntry own = stored.getOrDefault(name, QueueEntry.NONE);
          expected.put(
              key('Q').text(name).toBytes(),
              tagged(
                  new QueueEntry(
                      own.paused,
                      numbers[0],
                      numbers[1],
                      deletedInFlight.getOrDefault(name, 0L),
                      own.throttledUntil,
                      own.untenantedUntil,
                      own.owedUntil)));
        });
  }

  static Map<String, QueueEntry> queuesIn(NavigableMap<byte[], byte[]> entries) {
    Map<String, QueueEntry> queues = new TreeMap<>();
    entries
        .subMap(new byte[] {'Q'}, new byte[] {'R'})
        .forEach(
            (key, value) ->
                queues.put(
                    new In(key, 1, key.length).text(),
                    Tagged.read(StoredShard.open(value), QueueEntry.class)));
    return queues;
  }

  private void mark(Out set, JobEntry job) {
    pages
        .computeIfAbsent(set.fixed(job.serial / PAGE * PAGE).toBytes(), unused -> new BitSet())
        .set((int) (job.serial % PAGE));
  }

  private void present(Out key) {
    expected.put(key.toBytes(), value().toBytes());
  }

  private static long[][] noCounts() {
    return new long[2][Status.values().length];
  }

  static byte[] tagged(Object fields) {
    return value().raw(Tagged.write(fields)).toBytes();
  }

  private static Out value() {
    return new Out(16).number(Versioned.STORE.current());
  }

  private static String show(byte[] bytes) {
    return (bytes[0] >= 'A' ? (char) bytes[0] + ":" : "") + HexFormat.of().formatHex(bytes);
  }
}
