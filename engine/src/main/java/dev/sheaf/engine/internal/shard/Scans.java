package dev.sheaf.engine.internal.shard;

import dev.sheaf.engine.internal.shard.state.QueueState;
import dev.sheaf.engine.internal.shard.state.StoredJob;
import dev.sheaf.protocol.internal.wire.Answer;
import dev.sheaf.protocol.internal.wire.Command;
import dev.sheaf.protocol.internal.wire.JobFilter;
import dev.sheaf.protocol.internal.wire.JobId;
import dev.sheaf.protocol.internal.wire.JobView;
import dev.sheaf.protocol.internal.wire.Status;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;
import java.util.function.Predicate;

/** Lists, counts, deletes and retries the jobs that match a filter, one slice for each command. */
final class Scans {
  private static final int PAGE_BYTES = 262_144;

  private Scans() {}

  static Answer.Page list(ShardContext shard, Command.ListJobs command, long now) {
    List<JobView> page = new ArrayList<>();
    Slice slice = Slice.ofCommand();
    int[] bytes = {0};
    long from = Math.max(0, command.from());
    long next =
        scan(
            shard,
            command.filter(),
            command.descending() ? 0 : from,
            command.descending() ? from : Long.MAX_VALUE,
            command.descending(),
            slice,
            job -> {
              if (page.size() >= Math.max(1, command.limit())) {
                return false;
              }
              JobView view = command.payloads() ? shard.view(job, now) : shard.view(job, null, now);
              bytes[0] += view.encodedSize();
              return (page.isEmpty() || bytes[0] <= PAGE_BYTES) && page.add(view);
            });
    return new Answer.Page(page, next);
  }

  static Answer.Tally sweep(ShardContext shard, Command.Sweep command, long now) {
    JobFilter filter = command.filter();
    long to = Math.min(command.to(), shard.counters.lastSerial());
    boolean counting = command.action() == Command.Sweep.Action.COUNT;
    if (counting
        && filter.ids() == null
        && filter.types() == null
        && command.from() <= 0
        && to == shard.counters.lastSerial()) {
      return new Answer.Tally(countByQueueAndStatus(shard, filter), Answer.FINISHED, to);
    }
    List<Long> matches = new ArrayList<>();
    Slice slice = Slice.ofCommand();
    long next =
        scan(
            shard,
            filter,
            Math.max(0, command.from()),
            to,
            false,
            slice,
            job -> {
              if (!counting) {
                slice.spend(job);
              }
              return matches.add(job.serial);
            });
    long count = 0;
    for (long serial : matches) {
      switch (command.action()) {
        case COUNT -> count++;
        case RETRY -> count += Repairs.retry(shard, shard.jobs.get(serial), now) ? 1 : 0;
        case DELETE -> {
          Repairs.delete(shard, shard.jobs.get(serial), now);
          count++;
        }
      }
      shard.jobs.trim();
    }
    return new Answer.Tally(count, next, to);
  }

  /** Offers each match to {@code taker}. Returns the first serial not taken or not reached. */
  private static long scan(
      ShardContext shard,
      JobFilter filter,
      long low,
      long high,
      boolean descending,
      Slice slice,
      Predicate<StoredJob> taker) {
    long[] next = {Answer.FINISHED};
    Predicate<StoredJob> visitor =
        job -> {
          boolean goOn =
              slice.hasRoom()
                  && (job.deleted
                      || !filter.matches(shard.id(job), job.policy, job.status)
                      || taker.test(job));
          slice.glance();
          next[0] = goOn ? Answer.FINISHED : job.serial;
          return goOn;
        };
    if (filter.ids() != null) {
      for (JobId id :
          descending ? new TreeSet<>(filter.ids()).descendingSet() : new TreeSet<>(filter.ids())) {
        StoredJob job =
            id.shard() == shard.number && id.serial() >= low && id.serial() <= high
                ? shard.jobs.find(id.serial())
                : null;
        if (job != null && !visitor.test(job)) {
          break;
        }
      }
    } else if (countByQueueAndStatus(shard, filter) > 0) {
      shard.jobs.scan(low, high, descending, visitor);
    }
    return next[0];
  }

  private static long countByQueueAndStatus(ShardContext shard, JobFilter filter) {
    long count = 0;
    for (QueueState queue : shard.queues.all()) {
      for (Status status : Status.values()) {
        count += filter.allows(queue.name, status) ? queue.jobs(status) : 0;
      }
    }
    return count;
  }
}
