package dev.sheaf.client.internal.send;

import dev.sheaf.client.SheafException;
import dev.sheaf.client.UnavailableException;
import dev.sheaf.client.internal.kafka.KafkaClients;
import dev.sheaf.client.internal.kafka.Threads;
import dev.sheaf.protocol.internal.enqueue.Durations;
import dev.sheaf.protocol.internal.wire.Answer;
import dev.sheaf.protocol.internal.wire.Caller;
import dev.sheaf.protocol.internal.wire.MalformedException;
import dev.sheaf.protocol.internal.wire.NewerFormatException;
import dev.sheaf.protocol.internal.wire.Reply;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.WakeupException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads one client's partition of the replies topic, and completes the calls that wait. */
final class Replies implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Replies.class);

  private static final byte[] EVERYONE = Caller.key(Caller.EVERYONE.client());

  /** The service repeats each second that it is behind. */
  private static final Duration NOTICE_HOLDS = Duration.ofSeconds(5);

  private record Waiting(CompletableFuture<Answer> answer, long deadlineNanos, String ifLate) {}

  private final long client = new SecureRandom().nextLong();
  private final byte[] key = Caller.key(client);
  private final KafkaClients kafka;
  private final Completions completions;
  private final int shards;
  private final KafkaConsumer<byte[], byte[]> consumer;
  private final Thread reader;

  /** In the order of their deadlines, since all calls have one timeout. Guarded by this. */
  private final Map<Long, Waiting> waiting = new LinkedHashMap<>();

  private long nextCall;
  private long intakeDelayMs;
  private long noticeAtNanos;
  private volatile @Nullable SheafException ended;

  /** Returns once the reader is in place, so that no later answer can be missed. */
  Replies(KafkaClients kafka, Completions completions) {
    this.kafka = kafka;
    this.completions = completions;
    shards = kafka.partitions(kafka.topics().replies());
    TopicPartition partition =
        new TopicPartition(kafka.topics().replies(), Caller.partition(client, shards));
    consumer = kafka.consumer(Map.of("max.poll.records", 5_000), Map.of());
    try {
      consumer.assign(List.of(partition));
      consumer.seekToEnd(List.of(partition));
      consumer.position(partition, kafka.connection().timeout());
    } catch (KafkaException e) {
      consumer.close();
      throw kafka.explain(e);
    }
    reader = Threads.start("replies", this::read);
  }

  int shards() {
    return shards;
  }

  boolean hasEnded() {
    return ended != null;
  }

  /** Reserves a call for each element, and returns the first. A null element wants no answer. */
  synchronized Caller expect(List<@Nullable CompletableFuture<Answer>> answers, String ifLate) {
    if (ended != null) {
      throw ended;
    }
    Caller first = new Caller(client, nextCall);
    long deadline = System.nanoTime() + kafka.connection().timeout().toNanos();
    for (CompletableFuture<Answer> answer : answers) {
      if (answer != null) {
        waiting.put(nextCall, new Waiting(answer, deadline, ifLate));
      }
      nextCall++;
    }
    return first;
  }

  /** Waits until each call so far has its answer or has timed out. */
  void drain() {
    CompletableFuture<?>[] answers;
    synchronized (this) {
      answers = waiting.values().stream().map(Waiting::answer).toArray(CompletableFuture<?>[]::new);
    }
    kafka.await(CompletableFuture.allOf(answers).handle((done, failure) -> true));
  }

  @Override
  public void close() {
    consumer.wakeup();
    Threads.join(reader, Duration.ofSeconds(5));
  }

  private void read() {
    try (consumer) {
      while (true) {
        List<Runnable> due = new ArrayList<>();
        consumer.poll(Duration.ofMillis(200)).forEach(record -> accept(record, due));
        expire(due);
        completions.run(due);
      }
    } catch (WakeupException closed) {
      end(new SheafException("the client was closed before the answer came"));
    } catch (RuntimeException e) {
      end(kafka.explain(e));
    } catch (Error e) {
      end(new SheafException("the client can no longer read answers: " + e, e));
      throw e;
    }
  }

  private synchronized void accept(ConsumerRecord<byte[], byte[]> record, List<Runnable> due) {
    boolean isNotice = Arrays.equals(record.key(), EVERYONE);
    if (!isNotice && !Arrays.equals(record.key(), key)) {
      return;
    }
    try {
      Reply reply = Reply.decode(record.value());
      if (reply.answer() instanceof Answer.Behind behind) {
        intakeDelayMs = behind.intakeDelayMs();
        noticeAtNanos = System.nanoTime();
      }
      Waiting call = isNotice ? null : waiting.remove(reply.caller().call());
      if (call != null) {
        due.add(() -> call.answer.complete(reply.answer()));
      }
    } catch (MalformedException e) {
      LOG.warn("Skipped offset {} of {}: {}", record.offset(), record.topic(), e.getMessage());
    } catch (NewerFormatException e) {
      if (!isNotice) {
        throw e;
      }
    }
  }

  private synchronized void expire(List<Runnable> due) {
    long now = System.nanoTime();
    for (Iterator<Waiting> calls = waiting.values().iterator(); calls.hasNext(); ) {
      Waiting call = calls.next();
      if (call.deadlineNanos - now > 0) {
        return;
      }
      calls.remove();
      String message = silence(now) + "; " + call.ifLate;
      due.add(() -> call.answer.completeExceptionally(new UnavailableException(message, null)));
    }
  }

  private String silence(long now) {
    String late =
        "the Sheaf service did not answer within "
            + Durations.format(kafka.connection().timeout().toMillis());
    return intakeDelayMs > 0 && now - noticeAtNanos < NOTICE_HOLDS.toNanos()
        ? late
            + ": it is running, but "
            + Durations.format(intakeDelayMs / 1_000 * 1_000)
            + " behind with its enqueues"
        : late + ", and has not said that it is behind: it, or one of its shards, may be down";
  }

  private synchronized void end(SheafException cause) {
    ended = cause;
    List<Runnable> due = new ArrayList<>();
    waiting.values().forEach(call -> due.add(() -> call.answer.completeExceptionally(cause)));
    waiting.clear();
    completions.run(due);
  }
}
