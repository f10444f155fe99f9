package dev.sheaf.engine.internal.shard;

import dev.sheaf.engine.internal.shard.state.StoredJob;
import dev.sheaf.protocol.internal.enqueue.Refusal;
import dev.sheaf.protocol.internal.wire.Answer;
import dev.sheaf.protocol.internal.wire.Command;
import dev.sheaf.protocol.internal.wire.JobFilter;
import dev.sheaf.protocol.internal.wire.JobView;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;

/** Lists, counts and changes the jobs that match a filter, one {@link JobScan} for each command. */
final class Scans {
  private static final int PAGE_BYTES = 262_144;

  private Scans() {}

  /** Refuses a filter that cannot run. */
  static Answer with(ShardContext shard, JobFilter filter, Function<JobScan, Answer> action) {
    JobScan scan;
    try {
      scan = new JobScan(shard, filter);
    } catch (Refusal refusal) {
      return Answer.Refused.of(refusal);
    }
    return action.apply(scan);
  }

  static Answer.Page list(ShardContext shard, JobScan scan, Command.ListJobs command, long now) {
    List<JobView> page = new ArrayList<>();
    int[] bytes = {0};
    long from = Math.max(0, command.from());
    long next =
        scan.run(
            command.descending() ? 0 : from,
            command.descending() ? from : Long.MAX_VALUE,
            command.descending(),
            job -> {
              if (page.size() >= command.limit()) {
                return page.isEmpty();
              }
              JobView view = command.payloads() ? shard.view(job, now) : shard.view(job, null, now);
              bytes[0] += view.encodedSize();
              return (page.isEmpty() || bytes[0] <= PAGE_BYTES) && page.add(view);
            });
    return new Answer.Page(page, next, scan.scanned());
  }

  static Answer.Tally sweep(ShardContext shard, JobScan scan, Command.Sweep command, long now) {
    return switch (command.action()) {
      case COUNT -> count(shard, scan, command);
      case RETRY ->
          change(shard, scan, command.from(), command.to(), job -> Repairs.retry(shard, job, now));
      case DELETE ->
          change(
              shard,
              scan,
              command.from(),
              command.to(),
              job -> {
                Repairs.delete(shard, job, now);
                return true;
              });
    };
  }

  static Answer.Tally patch(ShardContext shard, JobScan scan, Command.PatchAll command, long now) {
    return change(
        shard,
        scan,
        command.from(),
        command.to(),
        job -> Edits.apply(shard, job, command.patch(), now) == null);
  }

  /**
   * Applies a change to each match, and counts those for which it says true. A change keeps the
   * job's serial, so no job is met twice, whatever it has come to match.
   */
  private static Answer.Tally change(
      ShardContext shard, JobScan scan, long from, long to, Predicate<StoredJob> change) {
    long last = Math.min(to, shard.counters.lastSerial());
    List<Long> matches = new ArrayList<>();
    long next =
        scan.run(
            Math.max(0, from),
            last,
            false,
            job -> {
              scan.slice.spend(job);
              return matches.add(job.serial);
            });
    long count = 0;
    for (long serial : matches) {
      count += change.test(shard.jobs.get(serial)) ? 1 : 0;
      shard.jobs.trim();
    }
    return new Answer.Tally(count, next, last, scan.scanned());
  }

  private static Answer.Tally count(ShardContext shard, JobScan scan, Command.Sweep command) {
    JobFilter filter = command.filter();
    long last = Math.min(command.to(), shard.counters.lastSerial());
    if (filter.ids() == null
        && filter.types() == null
        && filter.criteria() == null
        && command.from() <= 0
        && last == shard.counters.lastSerial()) {
      return new Answer.Tally(scan.countByQueueAndStatus(), Answer.FINISHED, last, null);
    }
    long next = scan.run(Math.max(0, command.from()), last, false, job -> true);
    return new Answer.Tally(scan.scanned().matched(), next, last, scan.scanned());
  }
}
