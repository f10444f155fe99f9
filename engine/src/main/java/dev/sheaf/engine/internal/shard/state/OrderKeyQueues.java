package dev.sheaf.engine.internal.shard.state;

import static java.util.Objects.requireNonNull;

import dev.sheaf.protocol.internal.enqueue.Policy;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The unfinished jobs of each order key, as a linked list. Only the first job of a key can be
 * leased, and it takes the earliest deadline of them all, so that an urgent job is not held up
 * behind it. Each method saves the other jobs that it changes; the caller saves the one that it
 * passed.
 */
public final class OrderKeyQueues {
  /** The queue of one order key. */
  private static final class KeyQueue {
    long first;
    long last;
    TimeIndex.Entry earliest;

    KeyQueue(long first, long last, TimeIndex.Entry earliest) {
      this.first = first;
      this.last = last;
      this.earliest = earliest;
    }
  }

  /** The serials of a queue's first and last job, and of the one with the earliest deadline. */
  record Stored(long first, long last, long earliestAt, long earliest) {}

  private final BufferedStore store;
  private final Jobs jobs;

  public OrderKeyQueues(BufferedStore store, Jobs jobs) {
    this.store = store;
    this.jobs = jobs;
  }

  /** The last unfinished job of this policy's order key, or null if there is none. */
  public @Nullable StoredJob last(Policy policy) {
    KeyQueue keyQueue = policy.orderKey() == null ? null : read(policy);
    return keyQueue == null ? null : jobs.get(keyQueue.last);
  }

  /** Puts the job just behind {@code ahead}, which is null if its order key has no other job. */
  public void join(StoredJob job, @Nullable StoredJob ahead) {
    if (job.policy.orderKey() == null) {
      return;
    }
    job.inKeyQueue = true;
    TimeIndex.Entry entry = index(job);
    KeyQueue keyQueue =
        ahead == null ? new KeyQueue(job.serial, job.serial, entry) : keyQueueOf(ahead);
    if (ahead != null) {
      link(keyQueue, job.serial, ahead.next);
      link(keyQueue, ahead.serial, job.serial);
    }
    keyQueue.earliest = Collections.min(List.of(keyQueue.earliest, entry));
    write(job.policy, keyQueue, ahead != null);
  }

  public void leave(StoredJob job) {
    if (!job.inKeyQueue) {
      return;
    }
    KeyQueue keyQueue = keyQueueOf(job);
    link(keyQueue, job.previous, job.next);
    job.inKeyQueue = false;
    job.previous = StoredJob.NONE;
    job.next = StoredJob.NONE;
    TimeIndex.Entry entry = new TimeIndex.Entry(job.indexedDeadline, job.serial);
    store.delete(entry.keyAfter(deadlinesKey(job.policy)));
    if (keyQueue.first == StoredJob.NONE) {
      store.delete(key(Table.ORDER_KEY, job.policy));
    } else {
      if (entry.equals(keyQueue.earliest)) {
        findEarliest(job.policy, keyQueue);
      }
      write(job.policy, keyQueue, true);
    }
  }

  /** To be called when a job's deadline may have changed. */
  public void reorder(StoredJob job) {
    if (!job.inKeyQueue || job.indexedDeadline == job.deadline) {
      return;
    }
    KeyQueue keyQueue = keyQueueOf(job);
    TimeIndex.Entry old = new TimeIndex.Entry(job.indexedDeadline, job.serial);
    store.delete(old.keyAfter(deadlinesKey(job.policy)));
    TimeIndex.Entry entry = index(job);
    if (entry.compareTo(keyQueue.earliest) < 0 || keyQueue.first == keyQueue.last) {
      keyQueue.earliest = entry;
    } else if (old.equals(keyQueue.earliest)) {
      findEarliest(job.policy, keyQueue);
    }
    write(job.policy, keyQueue, true);
  }

  private void link(KeyQueue keyQueue, long ahead, long behind) {
    if (ahead == StoredJob.NONE) {
      keyQueue.first = behind;
    } else {
      StoredJob job = jobs.get(ahead);
      job.next = behind;
      jobs.touch(job);
    }
    if (behind == StoredJob.NONE) {
      keyQueue.last = ahead;
    } else {
      StoredJob job = jobs.get(behind);
      job.previous = ahead;
      jobs.touch(job);
    }
  }

  private TimeIndex.Entry index(StoredJob job) {
    job.indexedDeadline = job.deadline;
    TimeIndex.Entry entry = new TimeIndex.Entry(job.deadline, job.serial);
    store.insert(entry.keyAfter(deadlinesKey(job.policy)), Table.present());
    return entry;
  }

  /**
   * Starts at the earliest entry so far, which was just deleted. A scan from the start would have
   * to skip the deletion markers of all the entries before it.
   */
  private void findEarliest(Policy policy, KeyQueue keyQueue) {
    byte[] start = deadlinesKey(policy);
    store.scan(
        keyQueue.earliest.keyAfter(start),
        Table.after(start),
        false,
        (key, value) -> {
          keyQueue.earliest = TimeIndex.Entry.atEndOf(key);
          return false;
        });
  }

  private KeyQueue keyQueueOf(StoredJob job) {
    return requireNonNull(read(job.policy), "the queue of a job's order key is not stored");
  }

  private @Nullable KeyQueue read(Policy policy) {
    byte[] value = store.get(key(Table.ORDER_KEY, policy));
    if (value == null) {
      return null;
    }
    Stored ends = Table.decode(value, Stored.class, V1Store::readOrderKeyQueue);
    return new KeyQueue(ends.first, ends.last, new TimeIndex.Entry(ends.earliestAt, ends.earliest));
  }

  private void write(Policy policy, KeyQueue keyQueue, boolean stored) {
    store.set(
        key(Table.ORDER_KEY, policy),
        Table.encode(
            new Stored(
                keyQueue.first, keyQueue.last, keyQueue.earliest.at(), keyQueue.earliest.serial())),
        stored);
    StoredJob first = jobs.get(keyQueue.first);
    if (first.earliestOfKey != keyQueue.earliest.at()
        || !first.indexEntries.equals(IndexEntries.of(first))) {
      first.earliestOfKey = keyQueue.earliest.at();
      jobs.save(first);
    }
  }

  private static byte[] deadlinesKey(Policy policy) {
    return key(Table.ORDER_KEY_DEADLINE, policy);
  }

  private static byte[] key(Table table, Policy policy) {
    return table.key().text(Scope.of(policy)).text(requireNonNull(policy.orderKey())).toBytes();
  }
}
