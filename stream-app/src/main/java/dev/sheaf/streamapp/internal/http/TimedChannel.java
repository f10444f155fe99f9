package dev.sheaf.streamapp.internal.http;

import dev.sheaf.client.UnavailableException;
import dev.sheaf.client.internal.kafka.Threads;
import dev.sheaf.client.internal.send.Channel;
import dev.sheaf.client.internal.send.Outgoing;
import dev.sheaf.protocol.internal.wire.Answer;
import dev.sheaf.protocol.internal.wire.Command;
import dev.sheaf.protocol.internal.wire.JobView;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;

/**
 * Wraps a channel so that no call blocks an HTTP thread, and each completes within a time limit. A
 * send can block while Kafka is away, so one thread of its own does them all, in order, and skips
 * those that have timed out meanwhile.
 */
final class TimedChannel implements Channel {
  /** Added for chunks, which wait behind others. Each chunk has a timeout of its own too. */
  private static final long UPLOAD_MS = 120_000;

  private final Channel channel;
  private final long limitMs;
  private final int shards;
  private final ExecutorService sender =
      Executors.newSingleThreadExecutor(Threads.named("http-send"));

  TimedChannel(Channel channel, Duration limit) {
    this.channel = channel;
    this.limitMs = limit.toMillis();
    this.shards = channel.shards();
  }

  @Override
  public long now() {
    return channel.now();
  }

  @Override
  public int shards() {
    return shards;
  }

  @Override
  public CompletableFuture<Void> enqueue(Outgoing enqueue) {
    return send(() -> channel.enqueue(enqueue), limitMs(enqueue));
  }

  @Override
  public CompletableFuture<Answer.Accepted> submit(Outgoing enqueue) {
    return send(() -> channel.submit(enqueue), limitMs(enqueue));
  }

  @Override
  public CompletableFuture<Answer> call(int shard, Command command) {
    return send(() -> channel.call(shard, command), limitMs);
  }

  /** It does not block, and each chunk has a timeout of its own. */
  @Override
  public CompletableFuture<JobView> withPayload(JobView job) {
    return channel.withPayload(job);
  }

  @Override
  public void flush() {
    Channel.await(sender.submit(channel::flush));
  }

  @Override
  public void close() {
    sender.shutdown();
    channel.close();
  }

  private long limitMs(Outgoing enqueue) {
    return enqueue.hasChunks() ? limitMs + UPLOAD_MS : limitMs;
  }

  private <T> CompletableFuture<T> send(Supplier<CompletableFuture<T>> call, long withinMs) {
    CompletableFuture<Void> turn = new CompletableFuture<>();
    CompletableFuture<T> answer =
        turn.thenCompose(unused -> call.get()).orTimeout(withinMs, TimeUnit.MILLISECONDS);
    try {
      sender.execute(
          () -> {
            if (!answer.isDone()) {
              turn.complete(null);
            }
          });
    } catch (RejectedExecutionException e) {
      answer.completeExceptionally(new UnavailableException("this instance is stopping", e));
    }
    return answer.exceptionallyCompose(
        failure ->
            CompletableFuture.failedFuture(
                failure instanceof TimeoutException
                    ? new UnavailableException("Kafka did not take the request in time", failure)
                    : failure));
  }
}
