package dev.sheaf.client.internal.send;

import dev.sheaf.client.SheafException;
import dev.sheaf.client.Tracing;
import dev.sheaf.client.internal.kafka.KafkaClients;
import dev.sheaf.protocol.internal.enqueue.Refusal;
import dev.sheaf.protocol.internal.wire.Answer;
import dev.sheaf.protocol.internal.wire.Command;
import dev.sheaf.protocol.internal.wire.JobView;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** How enqueues and commands reach a service: through Kafka, or in memory for the test kit. */
public interface Channel extends AutoCloseable {
  /** The time by which {@code run_at} is judged, in epoch milliseconds. */
  long now();

  /** Completes when the enqueue cannot be lost any more. May block, as back-pressure. */
  CompletableFuture<Void> enqueue(Outgoing enqueue);

  /** Completes with the receipt; for a list sent in parts, with that of the last. */
  CompletableFuture<Answer.Accepted> submit(Outgoing enqueue);

  /** Asks one shard. A shard that does not exist has no jobs, so its answer is "not found". */
  CompletableFuture<Answer> call(int shard, Command command);

  int shards();

  /** Null if there is no Kafka behind it. */
  default @Nullable KafkaClients kafka() {
    return null;
  }

  /**
   * The job with its large payload, if it has one. Never blocks. A channel that wraps another must
   * pass this on, or its jobs show only {@code payload_bytes}.
   */
  default CompletableFuture<JobView> withPayload(JobView job) {
    return CompletableFuture.completedFuture(job);
  }

  /** Waits until every enqueue so far is safe. Throws if one since the last flush failed. */
  void flush();

  /** Sends what is left and waits for the answers that are due. */
  @Override
  void close();

  /** Asks every shard. The answers are in the shards' order; if one is missing, the call fails. */
  default CompletableFuture<List<Answer>> callAll(Command command) {
    List<CompletableFuture<Answer>> calls =
        IntStream.range(0, shards()).mapToObj(shard -> call(shard, command)).toList();
    return CompletableFuture.allOf(calls.toArray(CompletableFuture<?>[]::new))
        .thenApply(all -> calls.stream().map(CompletableFuture::join).toList());
  }

  /**
   * The receipt of an enqueue that was sent in these parts: the last, unless one was refused. It is
   * a duplicate only if all were.
   */
  static CompletableFuture<Answer.Accepted> receipt(List<CompletableFuture<Answer>> parts) {
    return parts.stream()
        .map(part -> part.thenApply(Channel::accepted))
        .reduce((earlier, later) -> earlier.thenCombine(later, Channel::joined))
        .orElseThrow();
  }

  private static Answer.Accepted joined(Answer.Accepted earlier, Answer.Accepted last) {
    return new Answer.Accepted(last.job(), last.folded(), earlier.duplicate() && last.duplicate());
  }

  private static Answer.Accepted accepted(Answer answer) {
    if (answer instanceof Answer.Refused refused) {
      throw refused.refusal();
    }
    return (Answer.Accepted) answer;
  }

  /** Waits for one of a channel's futures, which all have a timeout, and rethrows its failure. */
  static <T> T await(Future<T> answer) {
    try {
      return answer.get();
    } catch (ExecutionException e) {
      throw e.getCause() instanceof RuntimeException cause
          ? cause
          : new SheafException(String.valueOf(e.getMessage()), e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new SheafException("interrupted while waiting for the Sheaf service", e);
    }
  }

  /** Like {@link #await}, for the public API, which throws a refusal as its own exception. */
  static <T> T ask(Supplier<CompletableFuture<T>> call) {
    try {
      return await(call.get());
    } catch (Refusal refusal) {
      throw new SheafException(refusal.getMessage(), refusal);
    }
  }

  /** Where the contexts of enqueues come from. */
  default Tracing tracing() {
    return Tracing.none();
  }
}
