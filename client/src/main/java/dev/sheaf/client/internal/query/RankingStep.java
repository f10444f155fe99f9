package dev.sheaf.client.internal.query;

import dev.sheaf.client.internal.send.Channel;
import dev.sheaf.protocol.internal.wire.Answer;
import dev.sheaf.protocol.internal.wire.Command;
import dev.sheaf.protocol.internal.wire.JobFilter;
import dev.sheaf.protocol.internal.wire.Rank;
import dev.sheaf.protocol.internal.wire.Ranking;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/**
 * One step of a {@link Ranking}: a slice in each of a few shards. Its caller keeps the first ranks
 * of all steps, and adds up their groups.
 *
 * @param groups an error may be there once for each shard
 * @param slices how many shards were asked
 */
public record RankingStep(
    List<Rank> ranks, List<Ranking.Group> groups, int slices, SearchCursor cursor) {

  static CompletableFuture<RankingStep> take(
      Channel channel, JobFilter filter, Ranking ranking, SearchCursor from) {
    CompletableFuture<RankingStep> step =
        CompletableFuture.completedFuture(new RankingStep(List.of(), List.of(), 0, from));
    for (int shard : from.nextShards(SearchStep.SHARDS_AT_ONCE)) {
      step =
          step.thenCombine(
              channel.call(shard, new Command.RankJobs(filter, ranking, from.places().get(shard))),
              (before, answer) ->
                  before.plus(shard, JobQueries.expect(Answer.Ranked.class, answer)));
    }
    return step;
  }

  private RankingStep plus(int shard, Answer.Ranked slice) {
    return new RankingStep(
        Stream.concat(ranks.stream(), slice.first().stream()).toList(),
        Stream.concat(groups.stream(), slice.groups().stream()).toList(),
        slices + 1,
        cursor.after(shard, slice.next(), slice.scanned()));
  }
}
