package dev.sheaf.engine.internal.shard.state;

import static java.util.Objects.requireNonNull;

import dev.sheaf.protocol.internal.enqueue.Policy;
import dev.sheaf.protocol.internal.wire.JobId;
import dev.sheaf.protocol.internal.wire.Out;
import dev.sheaf.protocol.internal.wire.Traceparents;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A shard's jobs, behind a write-back cache. Within one command a serial always gives the same
 * object; {@link #trim} may forget objects, so it runs only between commands.
 */
public final class Jobs {
  public final Traces traces;

  private final BufferedStore store;
  private final Queues queues;
  private final TimeIndex timers;
  private final Payloads payloads;
  private final CacheBudget budget;

  /** By {@link JobId#scattered} serial. */
  private final Map<Long, StoredJob> cache = new LinkedHashMap<>(256, 0.75f, true);

  private final OpenBatches openBatches;
  private final Set<StoredJob> dirty = new LinkedHashSet<>();
  private long cachedBytes;

  public Jobs(BufferedStore store, Queues queues, Payloads payloads, CacheBudget budget) {
    this.store = store;
    this.queues = queues;
    this.payloads = payloads;
    this.budget = budget;
    this.openBatches = new OpenBatches(store);
    this.traces = new Traces(store);
    this.timers = new TimeIndex(store, Table.TIMER.key().toBytes(), false, () -> 1_024);
  }

  /** A job that exists once it is saved. */
  public StoredJob create(long serial, Policy policy) {
    StoredJob job = new StoredJob(serial, policy);
    cache.put(JobId.scattered(serial), job);
    return job;
  }

  public @Nullable StoredJob find(long serial) {
    StoredJob job = cache.get(JobId.scattered(serial));
    if (job == null) {
      byte[] key = Table.JOB.key(serial);
      byte[] value = store.get(key);
      if (value != null) {
        job = StoredJob.decode(key, value);
        cache.put(JobId.scattered(serial), job);
        weigh(job);
      }
    }
    return job;
  }

  /** A job that an index names, and that must therefore exist. */
  public StoredJob get(long serial) {
    return requireNonNull(find(serial), "an index names a job that is not stored");
  }

  /** The open batch that an enqueue with this policy would join. */
  public @Nullable StoredJob openBatch(Policy policy) {
    long serial = openBatches.find(BatchKey.of(policy));
    return serial == StoredJob.NONE ? null : get(serial);
  }

  /** The job that holds this policy's unique key. */
  public @Nullable StoredJob holderOf(Policy policy) {
    return namedBy(uniqueKey(policy));
  }

  /** Whether any job has the large payload with this id. */
  public boolean needsChunks(String id) {
    return store.get(chunksKey(id)) != null;
  }

  /** The serial of the job that is next to be woken or purged, if its time has come. */
  public long due(long now) {
    TimeIndex.Entry first = timers.first();
    return first == null || first.at() > now ? StoredJob.NONE : first.serial();
  }

  /** Up to {@code limit} of the jobs whose time has come since {@code since}, the latest first. */
  public List<TimeIndex.Entry> dueSince(long since, long now, int limit) {
    return since < now ? timers.latestBetween(since, now, limit) : List.of();
  }

  public List<Long> leased() {
    List<Long> serials = new ArrayList<>();
    store.forEach(
        Table.LEASED.key().toBytes(), (key, value) -> SerialPages.visit(key, value, serials::add));
    return serials;
  }

  /** Visits copies of the jobs from one serial to another, for as long as the visitor says. */
  public void scan(long low, long high, boolean descending, Predicate<StoredJob> visitor) {
    if (low <= high) {
      flush();
      store.scan(
          Table.JOB.key(low),
          Table.JOB.key(high),
          descending,
          (key, value) -> visitor.test(StoredJob.decode(key, value)));
    }
  }

  public void save(StoredJob job) {
    reindex(job, IndexEntries.of(job));
    dirty.add(job);
    weigh(job);
  }

  /** Takes the job out of its queue's indexes and counts. Its next save puts it in the other's. */
  public void moveTo(String queue, StoredJob job) {
    reindex(job, IndexEntries.NONE);
    Policy old = job.policy;
    job.policy =
        old.withSettings(queue, old.maxLatencyMs(), old.batch(), old.retryLimit(), old.backoff());
  }

  /** Like {@link #save}, for a change whose effect on the indexes a later save will apply. */
  void touch(StoredJob job) {
    dirty.add(job);
  }

  /**
   * Removes the job, its trace contexts and its index entries. The caller removes its payload, its
   * errors and its place in its order key.
   */
  public void remove(StoredJob job) {
    reindex(job, IndexEntries.NONE);
    traces.clear(job);
    dirty.remove(job);
    cache.remove(JobId.scattered(job.serial));
    charge(-job.weight);
    if (job.stored) {
      store.delete(Table.JOB.key(job.serial));
    }
  }

  public void trim() {
    while (budget.isPassedBy(cachedBytes, cache.size() == 1) && !cache.isEmpty()) {
      StoredJob eldest = cache.values().iterator().next();
      if (dirty.remove(eldest)) {
        write(eldest);
      }
      if (eldest.isOpen()) {
        openBatches.evict(BatchKey.of(eldest.policy));
      }
      cache.remove(JobId.scattered(eldest.serial));
      charge(-eldest.weight);
    }
  }

  public void flush() {
    dirty.forEach(this::write);
    dirty.clear();
  }

  /** Gives its part of the budget back. It must not be used afterwards. */
  public void close() {
    charge(-cachedBytes);
  }

  private void charge(long bytes) {
    cachedBytes += bytes;
    budget.change(bytes);
  }

  private void write(StoredJob job) {
    payloads.flush(job);
    traces.flush(job);
    store.set(Table.JOB.key(job.serial), job.encode(), job.stored);
    job.stored = true;
  }

  private void reindex(StoredJob job, IndexEntries to) {
    IndexEntries from = job.indexEntries;
    job.indexEntries = to;
    queues.reindex(job.policy, job.serial, from, to);
    timers.move(job.serial, from.timer(), to.timer());
    if (from.leased() != to.leased()) {
      SerialPages.set(store, Table.LEASED.key(), job.serial, to.leased());
    }
    if (from.unique() != to.unique()) {
      point(uniqueKey(job.policy), job, to.unique());
    }
    if (from.large() != to.large()) {
      countUser(chunksKey(requireNonNull(job.policy.large()).id()), to.large() ? 1 : -1);
    }
    if (from.open() != to.open()) {
      openBatches.set(BatchKey.of(job.policy), to.open() ? job.serial : StoredJob.NONE);
    }
  }

  /** Halves and rejected items share the payload of the job that they came from. */
  private void countUser(byte[] key, int change) {
    byte[] before = store.get(key);
    long users = change + (before == null ? 0 : Table.open(before).number());
    if (users == 0) {
      store.delete(key);
    } else {
      store.set(key, Table.value().number(users).toBytes(), before != null);
    }
  }

  private void point(byte[] key, StoredJob job, boolean present) {
    if (present) {
      store.insert(key, Table.value().number(job.serial).toBytes());
    } else {
      store.delete(key);
    }
  }

  private @Nullable StoredJob namedBy(byte[] key) {
    byte[] value = store.get(key);
    return value == null ? null : get(Table.open(value).number());
  }

  private void weigh(StoredJob job) {
    long weight = 800 + 2L * job.tail.size() + (job.fold == null ? 0 : job.fold.heapBytes());
    weight += job.policy.large() == null ? 0 : 300 + 30L * job.policy.large().offsets().size();
    weight += (long) job.traceCount() * Traceparents.EACH_BYTES;
    for (String reason : job.reasons) {
      weight += 50 + reason.length();
    }
    charge(weight - job.weight);
    job.weight = weight;
  }

  private static byte[] uniqueKey(Policy policy) {
    Out key = Table.UNIQUE.key().text(requireNonNull(policy.unique()).key());
    return (policy.tenant() == null ? key : key.text(policy.tenant())).toBytes();
  }

  private static byte[] chunksKey(String id) {
    return Table.CHUNK_USERS.key().text(id).toBytes();
  }
}
