package dev.sheaf.engine.internal.shard;

import dev.sheaf.engine.internal.shard.state.StoredJob;
import dev.sheaf.protocol.internal.wire.Answer;
import dev.sheaf.protocol.internal.wire.Command;
import dev.sheaf.protocol.internal.wire.ErrorCause;
import dev.sheaf.protocol.internal.wire.ErrorView;
import dev.sheaf.protocol.internal.wire.Failure;
import dev.sheaf.protocol.internal.wire.Rank;
import dev.sheaf.protocol.internal.wire.Ranking;
import dev.sheaf.protocol.internal.wire.Scanned;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;

/**
 * Ranks and groups the matches of one slice. The slice ends early rather than leave a group out, so
 * its caller can add up the slices of any number of jobs exactly.
 */
final class Rankings {
  /** Keeps an answer well within a record. */
  static final int MOST_GROUPS = 500;

  private final ShardContext shard;
  private final Slice slice;
  private final Ranking ranking;
  private final TreeSet<Rank> first;
  private final Map<String, Ranking.Group> groups = new LinkedHashMap<>();
  private long matched;

  private Rankings(ShardContext shard, Slice slice, Ranking ranking) {
    this.shard = shard;
    this.slice = slice;
    this.ranking = ranking;
    this.first = new TreeSet<>(ranking.order());
  }

  static Answer.Ranked of(ShardContext shard, JobScan scan, Command.RankJobs command) {
    Rankings found = new Rankings(shard, scan.slice, command.ranking());
    long next = scan.run(0, command.from(), true, found::take);
    Scanned all = scan.scanned();
    return new Answer.Ranked(
        List.copyOf(found.first),
        List.copyOf(found.groups.values()),
        next,
        new Scanned(all.jobs(), found.matched, all.large(), all.failed()));
  }

  private boolean take(StoredJob job) {
    if (ranking.grouped() || ranking.error() != null) {
      String error = lastError(job);
      if (ranking.error() != null && !ranking.error().equals(error)) {
        return true;
      }
      if (groups.size() == MOST_GROUPS && !groups.containsKey(error)) {
        return false;
      }
      groups.merge(error, new Ranking.Group(error, 1, job.failedAt), Ranking.Group::plus);
    }
    matched++;
    Rank rank = new Rank(ranking.byDeath() ? job.failedAt : 0, shard.id(job));
    if (ranking.after() == null || ranking.order().compare(rank, ranking.after()) > 0) {
      first.add(rank);
      if (first.size() > ranking.limit()) {
        first.pollLast();
      }
    }
    return true;
  }

  private String lastError(StoredJob job) {
    ErrorView last = shard.errors.last(job);
    slice.read(Failure.MAX_BYTES);
    return ErrorCause.kind(last == null ? Failure.of("") : last.failure());
  }
}
