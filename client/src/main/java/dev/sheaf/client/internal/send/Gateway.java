package dev.sheaf.client.internal.send;

import static java.util.Objects.requireNonNull;

import dev.sheaf.client.Connection;
import dev.sheaf.client.SheafException;
import dev.sheaf.client.internal.kafka.KafkaClients;
import dev.sheaf.protocol.internal.wire.Answer;
import dev.sheaf.protocol.internal.wire.Caller;
import dev.sheaf.protocol.internal.wire.Command;
import dev.sheaf.protocol.internal.wire.Request;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The {@link Channel} through Kafka, for the Java client, the command and HTTP. Thread-safe.
 * Futures fail with a {@link SheafException} or a {@link Refusal}, and complete on pooled threads
 * that are not Kafka's, so a callback may block or call the gateway again.
 */
public final class Gateway implements Channel {
  private static final Logger LOG = LoggerFactory.getLogger(Gateway.class);
  private static final Duration LINGER = Duration.ofMillis(2);
  private static final Duration LAST_ACTIONS = Duration.ofSeconds(5);

  private final KafkaClients kafka;
  private final int partitions;

  /** The partition for all enqueues with no order key, so that they too keep their order. */
  private final int home;

  private final Producer<byte[], byte[]> producer;
  private final Packer packer = new Packer(this::send, LINGER);
  private final Completions completions = new Completions();

  /** The last failure to send, which the next flush throws. */
  private final AtomicReference<@Nullable SheafException> unreported = new AtomicReference<>();

  private volatile @Nullable Replies replies;
  private volatile boolean closed;

  /** Fails within seconds if Kafka is unreachable or has never seen the service. */
  public Gateway(Connection connection) {
    kafka = new KafkaClients(connection);
    partitions = kafka.partitions(kafka.topics().enqueue());
    home = ThreadLocalRandom.current().nextInt(partitions);
    producer = kafka.producer(connection.timeout());
  }

  public KafkaClients kafka() {
    return kafka;
  }

  @Override
  public long now() {
    return System.currentTimeMillis();
  }

  @Override
  public int shards() {
    return replies().shards();
  }

  @Override
  public CompletableFuture<Void> enqueue(Outgoing enqueue) {
    List<Packer.Entry> entries = add(enqueue, false);
    return entries.size() == 1
        ? entries.get(0).stored()
        : CompletableFuture.allOf(
            entries.stream().map(Packer.Entry::stored).toArray(CompletableFuture<?>[]::new));
  }

  @Override
  public CompletableFuture<Answer.Accepted> submit(Outgoing enqueue) {
    replies();
    return Channel.receipt(
        add(enqueue, true).stream().map(entry -> requireNonNull(entry.receipt())).toList());
  }

  @Override
  public CompletableFuture<Answer> call(int shard, Command command) {
    if (shard >= shards()) {
      return CompletableFuture.completedFuture(new Answer.NotFound());
    }
    CompletableFuture<Answer> answer = new CompletableFuture<>();
    Caller caller = replies().expect(Collections.singletonList(answer), "is it running?");
    byte[] request = new Request(caller, kafka.connection().timeout().toMillis(), command).encode();
    kafka.send(
        producer,
        new ProducerRecord<>(kafka.topics().commands(), shard, null, request),
        failure -> {
          if (failure != null) {
            completions.run(List.<Runnable>of(() -> answer.completeExceptionally(failure)));
          }
        });
    return answer;
  }

  @Override
  public void flush() {
    packer.flush();
    producer.flush();
    SheafException failure = unreported.getAndSet(null);
    if (failure != null) {
      throw failure;
    }
  }

  @Override
  public void close() {
    packer.close();
    producer.close();
    Replies reader;
    synchronized (this) {
      closed = true;
      reader = replies;
    }
    if (reader != null) {
      try (reader) {
        reader.drain();
      }
    }
    completions.await(LAST_ACTIONS);
  }

  private List<Packer.Entry> add(Outgoing enqueue, boolean receipts) {
    List<Packer.Entry> entries = new ArrayList<>(enqueue.parts().size());
    for (byte[] part : enqueue.parts()) {
      entries.add(
          new Packer.Entry(
              part,
              enqueue.customFold(),
              new CompletableFuture<>(),
              receipts ? new CompletableFuture<>() : null));
    }
    String orderKey = enqueue.orderKey();
    // The partition that a plain producer picks when it uses the order key as its record key.
    packer.add(
        orderKey == null
            ? home
            : Utils.toPositive(Utils.murmur2(orderKey.getBytes(StandardCharsets.UTF_8)))
                % partitions,
        entries);
    return entries;
  }

  private void send(int partition, byte[] value, List<Packer.Entry> entries) {
    ProducerRecord<byte[], byte[]> record =
        new ProducerRecord<>(kafka.topics().enqueue(), partition, null, value);
    if (entries.stream().anyMatch(entry -> entry.receipt() != null)) {
      try {
        Caller first =
            replies()
                .expect(
                    entries.stream().map(Packer.Entry::receipt).toList(),
                    "an enqueue that Kafka has taken is folded once the service runs");
        record.headers().add(Caller.HEADER, first.toHeader());
      } catch (SheafException e) {
        settle(entries, e);
        return;
      }
    }
    kafka.send(producer, record, failure -> settle(entries, failure));
  }

  private void settle(List<Packer.Entry> entries, @Nullable SheafException failure) {
    List<Runnable> due = new ArrayList<>(entries.size());
    if (failure == null) {
      entries.forEach(entry -> due.add(() -> entry.stored().complete(null)));
    } else {
      unreported.set(failure);
      LOG.warn("{} enqueues were not confirmed: {}", entries.size(), failure.getMessage());
      for (Packer.Entry entry : entries) {
        CompletableFuture<?> waitedFor = entry.receipt() != null ? entry.receipt() : entry.stored();
        due.add(() -> waitedFor.completeExceptionally(failure));
      }
    }
    completions.run(due);
  }

  /** Starts the reader of replies at its first use, and again if it has failed since. */
  private Replies replies() {
    Replies reader = replies;
    return reader != null && !reader.hasEnded() ? reader : startReplies();
  }

  private synchronized Replies startReplies() {
    if (closed) {
      throw new IllegalStateException("the client is closed");
    }
    Replies reader = replies;
    if (reader == null || reader.hasEnded()) {
      reader = new Replies(kafka, completions);
      replies = reader;
    }
    return reader;
  }
}
