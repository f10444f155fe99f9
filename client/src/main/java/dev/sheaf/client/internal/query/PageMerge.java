package dev.sheaf.client.internal.query;

import dev.sheaf.client.internal.send.Channel;
import dev.sheaf.protocol.internal.wire.Answer;
import dev.sheaf.protocol.internal.wire.Command;
import dev.sheaf.protocol.internal.wire.JobFilter;
import dev.sheaf.protocol.internal.wire.JobId;
import dev.sheaf.protocol.internal.wire.JobView;
import dev.sheaf.protocol.internal.wire.Scanned;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.PriorityQueue;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Builds one page of a listing by merging the shards' own lists, each in id order. A job joins the
 * page only once no shard can still return an earlier one, so the next page can start from this
 * page's last id, with no cursor for each shard.
 */
final class PageMerge {
  private final Channel channel;
  private final ScanWatcher watcher;
  private final JobFilter filter;
  private final boolean descending;
  private final int limit;
  private final boolean payloads;
  private final PriorityQueue<Source> sources;
  private final List<JobView> page = new ArrayList<>();
  private final SliceTurns turns = new SliceTurns();
  private long bytes;

  PageMerge(
      Channel channel,
      ScanWatcher watcher,
      JobFilter filter,
      boolean descending,
      int limit,
      boolean payloads) {
    this.channel = channel;
    this.watcher = watcher;
    this.filter = filter;
    this.descending = descending;
    this.limit = limit;
    this.payloads = payloads;
    Comparator<Source> ascending = Comparator.comparing(Source::front);
    this.sources = new PriorityQueue<>(descending ? ascending.reversed() : ascending);
  }

  CompletableFuture<Listing> read(List<Integer> shards, @Nullable JobId after) {
    for (int shard : shards) {
      Source source = new Source(shard, firstSerial(shard, after));
      if (!source.isSpent()) {
        sources.add(source);
      }
    }
    // Jobs are mostly spread evenly, so twice a shard's share usually makes one round enough.
    return refill(Math.min(limit + 1, 16 + 2 * limit / Math.max(1, shards.size())));
  }

  /** Ids sort by serial and then by shard, so some shards start at the serial of {@code after}. */
  private long firstSerial(int shard, @Nullable JobId after) {
    if (after == null) {
      return descending ? Long.MAX_VALUE : 0;
    }
    return descending
        ? after.serial() - (shard < after.shard() ? 0 : 1)
        : after.serial() + (shard > after.shard() ? 0 : 1);
  }

  private CompletableFuture<Listing> refill(int jobs) {
    List<Source> all = List.copyOf(sources);
    sources.clear();
    return CompletableFuture.allOf(
            all.stream()
                .filter(source -> source.unplaced.isEmpty())
                .map(source -> source.fetch(jobs))
                .toArray(CompletableFuture<?>[]::new))
        .thenCompose(
            fetched -> {
              all.stream().filter(source -> !source.isSpent()).forEach(sources::add);
              return place();
            });
  }

  private CompletableFuture<Listing> place() {
    while (!sources.isEmpty()) {
      if (sources.element().unplaced.isEmpty()) {
        watcher.checkWanted();
        return refill(limit - page.size() + 1);
      }
      Source first = sources.remove();
      JobView job = first.unplaced.remove();
      bytes += job.encodedSize();
      if (page.size() == limit || (bytes > Listing.MAX_BYTES && !page.isEmpty())) {
        return CompletableFuture.completedFuture(new Listing(page, page.get(page.size() - 1).id()));
      }
      page.add(job);
      if (!first.isSpent()) {
        sources.add(first);
      }
    }
    return CompletableFuture.completedFuture(new Listing(page, null));
  }

  /** One shard's part of the listing. */
  private final class Source {
    private final int shard;
    private final Deque<JobView> unplaced = new ArrayDeque<>();
    private long next;
    private boolean asked;

    Source(int shard, long next) {
      this.shard = shard;
      this.next = next;
    }

    /** The earliest id that this shard can still add. */
    JobId front() {
      return unplaced.isEmpty() ? new JobId(next, shard) : unplaced.element().id();
    }

    boolean isSpent() {
      return unplaced.isEmpty() && next == Answer.FINISHED;
    }

    CompletableFuture<Void> fetch(int jobs) {
      Command command = new Command.ListJobs(filter, next, descending, jobs, payloads);
      CompletableFuture<Answer> sent =
          asked ? turns.inTurn(() -> channel.call(shard, command)) : channel.call(shard, command);
      asked = true;
      return sent.thenAccept(
          answer -> {
            Answer.Page slice = JobQueries.expect(Answer.Page.class, answer);
            unplaced.addAll(slice.jobs());
            next = slice.next();
            watcher.scanned(Scanned.NOTHING.plus(slice.scanned()));
          });
    }
  }
}
