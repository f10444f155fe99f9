package dev.sheaf.client.internal.query;

import dev.sheaf.client.SheafException;
import dev.sheaf.client.internal.chunk.BrokenPayloadException;
import dev.sheaf.client.internal.send.Channel;
import dev.sheaf.protocol.internal.enqueue.JobPatch;
import dev.sheaf.protocol.internal.enqueue.Names;
import dev.sheaf.protocol.internal.wire.Answer;
import dev.sheaf.protocol.internal.wire.Command;
import dev.sheaf.protocol.internal.wire.ErrorView;
import dev.sheaf.protocol.internal.wire.JobFilter;
import dev.sheaf.protocol.internal.wire.JobId;
import dev.sheaf.protocol.internal.wire.JobView;
import dev.sheaf.protocol.internal.wire.QueueView;
import dev.sheaf.protocol.internal.wire.Ranking;
import dev.sheaf.protocol.internal.wire.TenantView;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads and repairs jobs and queues, by sending commands to the shards. A future fails with {@link
 * UnavailableException} if a shard that it needs does not answer, so no answer is ever partial; a
 * bulk change that fails may have changed some jobs. A shard does a long scan in slices, one for
 * each command, and the channel's timeout applies to each slice.
 */
public final class JobQueries {
  private final Channel channel;
  private final ScanWatcher watcher;

  public JobQueries(Channel channel) {
    this(channel, ScanWatcher.NONE);
  }

  private JobQueries(Channel channel, ScanWatcher watcher) {
    this.channel = channel;
    this.watcher = watcher;
  }

  /** The same queries, with a watcher for their listings, counts and bulk changes. */
  public JobQueries watchedBy(ScanWatcher other) {
    return new JobQueries(channel, other);
  }

  /**
   * The job with its payload. If that is large and proven to be lost, the job comes as {@link
   * #stored} gives it, so that it can still be looked at.
   */
  public CompletableFuture<Optional<JobView>> get(JobId id) {
    return stored(id)
        .thenCompose(
            job ->
                job.isEmpty()
                    ? CompletableFuture.completedFuture(job)
                    : withPayload(job.get())
                        .thenApply(Optional::of)
                        .exceptionallyCompose(
                            failure ->
                                failure.getCause() instanceof BrokenPayloadException
                                    ? CompletableFuture.completedFuture(job)
                                    : CompletableFuture.failedFuture(failure)));
  }

  /** The job as its shard has it, and as listings show it: without a payload that is large. */
  public CompletableFuture<Optional<JobView>> stored(JobId id) {
    return channel.call(id.shard(), new Command.Get(id.serial())).thenApply(JobQueries::found);
  }

  /** Fails with {@link BrokenPayloadException} if a large payload is proven to be lost. */
  public CompletableFuture<JobView> withPayload(JobView job) {
    return channel.withPayload(job);
  }

  /** The job's last errors, oldest first. Empty if there is no such job. */
  public CompletableFuture<Optional<List<ErrorView>>> errors(JobId id) {
    return channel
        .call(id.shard(), new Command.Errors(id.serial()))
        .thenApply(answer -> ifThere(Answer.History.class, answer).map(Answer.History::errors));
  }

  /** Fails with {@link ConflictException} if the job is in flight or completed. */
  public CompletableFuture<Optional<JobView>> retry(JobId id) {
    return channel.call(id.shard(), new Command.Retry(id.serial())).thenApply(JobQueries::found);
  }

  /**
   * The job as it is then, without its payload. Fails with {@link ConflictException} if the job
   * cannot take the patch.
   */
  public CompletableFuture<Optional<JobView>> patch(JobId id, JobPatch patch) {
    return channel
        .call(id.shard(), new Command.Patch(id.serial(), patch))
        .thenApply(JobQueries::found);
  }

  /** Whether there was such a job. */
  public CompletableFuture<Boolean> delete(JobId id) {
    return channel
        .call(id.shard(), new Command.Delete(id.serial()))
        .thenApply(answer -> ifThere(Answer.Done.class, answer).isPresent());
  }

  /**
   * Up to {@code limit} matches in id order, fewer if they are large. Following {@link
   * Listing#next} shows exactly once each job that matches all the while.
   *
   * @param after the page starts behind this id, which need not exist; null for the first page
   */
  public CompletableFuture<Listing> list(
      JobFilter filter, @Nullable JobId after, boolean descending, int limit, boolean payloads) {
    if (limit < 1 || limit == Integer.MAX_VALUE) {
      throw new IllegalArgumentException("a page cannot have a limit of " + limit);
    }
    return new PageMerge(channel, watcher, filter, descending, limit, payloads)
        .read(shards(filter), after);
  }

  /**
   * The next step of a search, with up to {@code limit} matches. With a limit of 0 it only counts
   * them. The steps show exactly once each job that matches all the while.
   *
   * @param cursor that of the step before, or null for the first
   */
  public CompletableFuture<SearchStep> search(
      JobFilter filter, @Nullable SearchCursor cursor, int limit, boolean payloads) {
    return place(filter, cursor)
        .thenCompose(from -> SearchStep.take(channel, filter, from, limit, payloads));
  }

  /**
   * The next step of a ranking. {@code cursor} is that of the step before, or null for the first.
   */
  public CompletableFuture<RankingStep> rank(
      JobFilter filter, Ranking ranking, @Nullable SearchCursor cursor) {
    return place(filter, cursor)
        .thenCompose(from -> RankingStep.take(channel, filter, ranking, from));
  }

  private CompletableFuture<SearchCursor> place(JobFilter filter, @Nullable SearchCursor cursor) {
    if (cursor != null && cursor.places().size() != channel.shards()) {
      throw SearchCursor.foreign();
    }
    return cursor != null
        ? CompletableFuture.completedFuture(cursor)
        : count(JobFilter.ALL)
            .thenApply(total -> SearchCursor.start(total, channel.shards(), shards(filter)));
  }

  public CompletableFuture<Long> count(JobFilter filter) {
    return sweep(Command.Sweep.Action.COUNT, filter);
  }

  /** How many jobs were deleted. */
  public CompletableFuture<Long> deleteAll(JobFilter filter) {
    return sweep(Command.Sweep.Action.DELETE, filter);
  }

  /** How many jobs were retried. Those in flight or completed are passed over. */
  public CompletableFuture<Long> retryAll(JobFilter filter) {
    return sweep(Command.Sweep.Action.RETRY, filter);
  }

  /** How many jobs were patched. Those that cannot take the patch are passed over. */
  public CompletableFuture<Long> patchAll(JobFilter filter, JobPatch patch) {
    return sweep(filter, (from, to) -> new Command.PatchAll(filter, patch, from, to));
  }

  /** The queues by name, each summed over the shards. One counts as paused if any shard says so. */
  public CompletableFuture<List<QueueView>> queues() {
    return queuesByShard().thenApply(QueueTotals::of);
  }

  /** Each shard's own view of its queues, in the order of the shards. */
  public CompletableFuture<List<Answer.Queues>> queuesByShard() {
    return channel
        .callAll(new Command.Overview())
        .thenApply(
            answers ->
                answers.stream().map(answer -> expect(Answer.Queues.class, answer)).toList());
  }

  /**
   * The queue's largest backlogs, the largest first. Throws {@link Refusal} at once for a name that
   * no queue can have.
   */
  public CompletableFuture<List<TenantView>> tenants(String queue) {
    return channel
        .callAll(new Command.Tenants(Names.name("queue", queue)))
        .thenApply(
            answers ->
                TenantListing.of(
                    answers.stream().map(answer -> expect(Answer.Tenants.class, answer)).toList()));
  }

  /**
   * Pauses a queue, or resumes it and lifts its throttles. Throws {@link Refusal} at once for a
   * name that no queue can have, and fails with {@link ConflictException} if too many are paused.
   */
  public CompletableFuture<Void> setPaused(String queue, boolean paused) {
    return channel
        .callAll(new Command.Pause(Names.name("queue", queue), paused))
        .thenAccept(answers -> answers.forEach(answer -> expect(Answer.Done.class, answer)));
  }

  static <A extends Answer> A expect(Class<A> kind, Answer answer) {
    if (answer instanceof Answer.Conflict conflict) {
      throw new ConflictException(conflict.message());
    }
    if (answer instanceof Answer.Refused refused) {
      throw refused.refusal();
    }
    if (!kind.isInstance(answer)) {
      throw new SheafException(
          "a shard answered "
              + answer.getClass().getSimpleName()
              + ", not "
              + kind.getSimpleName());
    }
    return kind.cast(answer);
  }

  static <A extends Answer> Optional<A> ifThere(Class<A> kind, Answer answer) {
    return answer instanceof Answer.NotFound ? Optional.empty() : Optional.of(expect(kind, answer));
  }

  private static Optional<JobView> found(Answer answer) {
    return ifThere(Answer.Found.class, answer).map(Answer.Found::job);
  }

  /** The shards that can hold a match. */
  private List<Integer> shards(JobFilter filter) {
    Set<JobId> ids = filter.ids();
    return IntStream.range(0, channel.shards())
        .filter(shard -> ids == null || ids.stream().anyMatch(id -> id.shard() == shard))
        .boxed()
        .toList();
  }

  private CompletableFuture<Long> sweep(Command.Sweep.Action action, JobFilter filter) {
    return sweep(filter, (from, to) -> new Command.Sweep(action, filter, from, to));
  }

  /** {@code slices} gives the command for the serials from one to another. */
  private CompletableFuture<Long> sweep(JobFilter filter, BiFunction<Long, Long, Command> slices) {
    return new Sweep(channel, watcher, slices).over(shards(filter));
  }
}
