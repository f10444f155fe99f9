package dev.sheaf.client.internal.send;

import static java.util.Objects.requireNonNull;

import dev.sheaf.client.Connection;
import dev.sheaf.client.SheafException;
import dev.sheaf.client.Tracing;
import dev.sheaf.client.internal.chunk.ChunkReader;
import dev.sheaf.client.internal.kafka.KafkaClients;
import dev.sheaf.client.internal.kafka.Threads;
import dev.sheaf.protocol.internal.wire.Answer;
import dev.sheaf.protocol.internal.wire.Caller;
import dev.sheaf.protocol.internal.wire.Command;
import dev.sheaf.protocol.internal.wire.JobView;
import dev.sheaf.protocol.internal.wire.Request;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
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
  private final Uploader uploader;
  private final UploadLines lines;
  private final ChunkReader chunks;

  /** Each holds a whole payload, so they are few. They start when they are first needed. */
  private final ExecutorService fetchers = Executors.newFixedThreadPool(2, Threads.named("fetch"));

  /** The last failure to send, which the next flush throws. */
  private final AtomicReference<@Nullable SheafException> unreported = new AtomicReference<>();

  private volatile @Nullable Replies replies;
  private volatile boolean closed;

  /**
   * Fails within seconds if Kafka is unreachable or has never seen the service. No call waits for
   * an upload, so the caller must bound the bytes of the enqueues that it has under way.
   */
  public Gateway(Connection connection) {
    this(connection, Long.MAX_VALUE);
  }

  /** Likewise, but a caller blocks while its enqueue and others hold more than this for uploads. */
  public Gateway(Connection connection, long uploadBytes) {
    kafka = new KafkaClients(connection);
    partitions = kafka.partitions(kafka.topics().enqueue());
    home = ThreadLocalRandom.current().nextInt(partitions);
    producer = kafka.producer(connection.timeout());
    uploader = new Uploader(kafka);
    chunks = new ChunkReader(kafka);
    lines = new UploadLines(uploader::upload, uploadBytes);
  }

  @Override
  public Tracing tracing() {
    return kafka.connection().tracing();
  }

  @Override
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

  /** Like {@link #submit}, but tells of each part, and also of when Kafka has it. */
  public List<SentPart> submitParts(Outgoing enqueue) {
    replies();
    return add(enqueue, true).stream()
        .map(entry -> new SentPart(entry.stored(), requireNonNull(entry.receipt())))
        .toList();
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
  public CompletableFuture<JobView> withPayload(JobView job) {
    return job.policy().large() == null
        ? CompletableFuture.completedFuture(job)
        : CompletableFuture.supplyAsync(() -> chunks.withPayload(job), fetchers);
  }

  @Override
  public void flush() {
    lines.flush();
    packer.flush();
    producer.flush();
    SheafException failure = unreported.getAndSet(null);
    if (failure != null) {
      throw failure;
    }
  }

  @Override
  public void close() {
    lines.close();
    uploader.close();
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
    chunks.close();
    fetchers.shutdown();
  }

  /** Gives an entry for each part. That of a part with chunks gets its text after the upload. */
  private List<Packer.Entry> add(Outgoing enqueue, boolean receipts) {
    List<Packer.Entry> entries = new ArrayList<>(enqueue.parts().size());
    for (Outgoing.Part part : enqueue.parts()) {
      entries.add(
          new Packer.Entry(
              part instanceof Outgoing.Inline inline ? inline.json() : new byte[0],
              enqueue.customFold(),
              new CompletableFuture<>(),
              receipts ? new CompletableFuture<>() : null));
    }
    int partition = partition(enqueue.orderKey());
    if (lines.isFree(enqueue)) {
      packer.add(partition, entries);
    } else {
      lines.hold(
          enqueue,
          texts ->
              packer.add(
                  partition,
                  IntStream.range(0, texts.size())
                      .mapToObj(i -> entries.get(i).with(texts.get(i)))
                      .toList()),
          failure -> settle(entries, kafka.explain(failure)));
    }
    return entries;
  }

  /** The partition that a plain producer picks when it uses the order key as its record key. */
  private int partition(@Nullable String orderKey) {
    return orderKey == null
        ? home
        : Utils.toPositive(Utils.murmur2(orderKey.getBytes(StandardCharsets.UTF_8))) % partitions;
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
        CompletableFuture<Answer> receipt = entry.receipt();
        due.add(() -> entry.stored().completeExceptionally(failure));
        if (receipt != null) {
          due.add(() -> receipt.completeExceptionally(failure));
        }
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
