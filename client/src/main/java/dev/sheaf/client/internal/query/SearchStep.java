package dev.sheaf.client.internal.query;

import dev.sheaf.client.internal.send.Channel;
import dev.sheaf.protocol.internal.wire.Answer;
import dev.sheaf.protocol.internal.wire.Command;
import dev.sheaf.protocol.internal.wire.JobFilter;
import dev.sheaf.protocol.internal.wire.JobView;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/**
 * One step of a search: a slice in each of a few shards. Unlike a listing, it gives matches as they
 * are found, and so in no order from one step to the next.
 *
 * @param jobs the matches of this step, newest first
 */
public record SearchStep(List<JobView> jobs, SearchCursor cursor) {
  /** Bounds a step's answer, and the time for which it keeps a stream thread from folding. */
  static final int SHARDS_AT_ONCE = 4;

  static CompletableFuture<SearchStep> take(
      Channel channel, JobFilter filter, SearchCursor from, int limit, boolean payloads) {
    List<Integer> shards =
        from.nextShards(limit == 0 ? SHARDS_AT_ONCE : Math.min(SHARDS_AT_ONCE, limit));
    Map<Integer, CompletableFuture<Answer>> slices = new HashMap<>();
    for (int shard : shards) {
      long place = from.places().get(shard);
      slices.put(
          shard,
          channel.call(
              shard, new Command.ListJobs(filter, place, true, limit / shards.size(), payloads)));
    }
    return CompletableFuture.allOf(slices.values().toArray(CompletableFuture<?>[]::new))
        .thenApply(answered -> joined(from, slices));
  }

  private static SearchStep joined(
      SearchCursor from, Map<Integer, CompletableFuture<Answer>> slices) {
    List<JobView> jobs = new ArrayList<>();
    SearchCursor cursor = from;
    for (Map.Entry<Integer, CompletableFuture<Answer>> slice : slices.entrySet()) {
      Answer.Page page = JobQueries.expect(Answer.Page.class, slice.getValue().join());
      jobs.addAll(page.jobs());
      cursor = cursor.after(slice.getKey(), page.next(), page.scanned());
    }
    jobs.sort(Comparator.comparing(JobView::id).reversed());
    return new SearchStep(jobs, cursor);
  }
}
