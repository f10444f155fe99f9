package dev.sheaf.engine.internal.shard.state;

import static java.util.Objects.requireNonNull;

import dev.sheaf.protocol.internal.enqueue.Policy;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The unfinished jobs of each order key, as a linked list. Only the first of a line can be taken,
 * and it competes with the earliest deadline in the line. Each method saves the other jobs that it
 * changes; the caller saves the one that it passed.
 */
public final class OrderKeyQueues {
  private static final class Line {
    long first;
    long last;
    TimeIndex.Entry earliest;

    Line(long first, long last, TimeIndex.Entry earliest) {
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

  /** The last job in the line that a job with this policy would join. */
  public @Nullable StoredJob last(Policy policy) {
    Line line = policy.orderKey() == null ? null : read(policy);
    return line == null ? null : jobs.get(line.last);
  }

  /** Puts the job in its line just behind {@code ahead}, which is null if the line is empty. */
  public void join(StoredJob job, @Nullable StoredJob ahead) {
    if (job.policy.orderKey() == null) {
      return;
    }
    job.inLine = true;
    TimeIndex.Entry entry = index(job);
    Line line = ahead == null ? new Line(job.serial, job.serial, entry) : lineOf(ahead);
    if (ahead != null) {
      link(line, job.serial, ahead.next);
      link(line, ahead.serial, job.serial);
    }
    line.earliest = Collections.min(List.of(line.earliest, entry));
    write(job.policy, line, ahead != null);
  }

  public void leave(StoredJob job) {
    if (!job.inLine) {
      return;
    }
    Line line = lineOf(job);
    link(line, job.previous, job.next);
    job.inLine = false;
    job.previous = StoredJob.NONE;
    job.next = StoredJob.NONE;
    TimeIndex.Entry entry = new TimeIndex.Entry(job.lineDeadline, job.serial);
    store.delete(entry.keyAfter(deadlinesKey(job.policy)));
    if (line.first == StoredJob.NONE) {
      store.delete(key(Table.LINE, job.policy));
    } else {
      if (entry.equals(line.earliest)) {
        findEarliest(job.policy, line);
      }
      write(job.policy, line, true);
    }
  }

  /** To be called when a job's deadline may have changed. */
  public void reorder(StoredJob job) {
    if (!job.inLine || job.lineDeadline == job.deadline) {
      return;
    }
    Line line = lineOf(job);
    TimeIndex.Entry old = new TimeIndex.Entry(job.lineDeadline, job.serial);
    store.delete(old.keyAfter(deadlinesKey(job.policy)));
    TimeIndex.Entry entry = index(job);
    if (entry.compareTo(line.earliest) < 0 || line.first == line.last) {
      line.earliest = entry;
    } else if (old.equals(line.earliest)) {
      findEarliest(job.policy, line);
    }
    write(job.policy, line, true);
  }

  private void link(Line line, long ahead, long behind) {
    if (ahead == StoredJob.NONE) {
      line.first = behind;
    } else {
      StoredJob job = jobs.get(ahead);
      job.next = behind;
      jobs.touch(job);
    }
    if (behind == StoredJob.NONE) {
      line.last = ahead;
    } else {
      StoredJob job = jobs.get(behind);
      job.previous = ahead;
      jobs.touch(job);
    }
  }

  private TimeIndex.Entry index(StoredJob job) {
    job.lineDeadline = job.deadline;
    TimeIndex.Entry entry = new TimeIndex.Entry(job.deadline, job.serial);
    store.insert(entry.keyAfter(deadlinesKey(job.policy)), Table.present());
    return entry;
  }

  /** Reads on from the earliest entry so far, which is gone, and so skips the older tombstones. */
  private void findEarliest(Policy policy, Line line) {
    byte[] start = deadlinesKey(policy);
    store.scan(
        line.earliest.keyAfter(start),
        Table.after(start),
        false,
        (key, value) -> {
          line.earliest = TimeIndex.Entry.atEndOf(key);
          return false;
        });
  }

  private Line lineOf(StoredJob job) {
    return requireNonNull(read(job.policy), "a job is in a line that is not stored");
  }

  private @Nullable Line read(Policy policy) {
    byte[] value = store.get(key(Table.LINE, policy));
    if (value == null) {
      return null;
    }
    Stored ends = Table.decode(value, Stored.class, V1Store::readOrderKeyQueue);
    return new Line(ends.first, ends.last, new TimeIndex.Entry(ends.earliestAt, ends.earliest));
  }

  private void write(Policy policy, Line line, boolean stored) {
    store.set(
        key(Table.LINE, policy),
        Table.encode(new Stored(line.first, line.last, line.earliest.at(), line.earliest.serial())),
        stored);
    StoredJob first = jobs.get(line.first);
    if (first.lineEarliest != line.earliest.at() || !first.filing.equals(IndexEntries.of(first))) {
      first.lineEarliest = line.earliest.at();
      jobs.save(first);
    }
  }

  private static byte[] deadlinesKey(Policy policy) {
    return key(Table.LINE_DEADLINE, policy);
  }

  private static byte[] key(Table table, Policy policy) {
    return table.key().text(policy.queue()).text(requireNonNull(policy.orderKey())).toBytes();
  }
}
