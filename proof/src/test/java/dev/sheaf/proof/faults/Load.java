package dev.sheaf.proof.faults;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sheaf.client.Connection;
import dev.sheaf.client.internal.kafka.KafkaClients;
import dev.sheaf.proof.check.History;
import dev.sheaf.protocol.internal.json.Json;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * Produces numbered items at a steady rate, to every partition of the enqueue topic. The producer
 * is idempotent and outwaits every fault, so each enqueue is in the topic once.
 */
final class Load implements AutoCloseable {
  static final String LIST = "list";
  static final int LIMIT = 100;
  static final int SHARDS = 8;

  /** After this many items the load eases, so that a slow run's history still fits the heap. */
  static final long BULK = 1_000_000;

  private static final long TICK_MS = 100;
  private static final int CONTRIBUTION = 10;
  private static final int KEYS = 37;
  private static final String PADDING = "x".repeat(250_000);

  /**
   * The payload of every job. Its handler works for {@code workMs}, and while the file {@code gate}
   * exists. {@code padding} only takes up space.
   */
  public record Body(int key, List<Long> ids, long workMs, String gate, String padding) {}

  /** A job that is due at once. Its start shows that a router and a shard are at work. */
  record Probe(int partition, long sentAt) {}

  private final KafkaClients kafka;
  private final Producer<byte[], byte[]> producer;
  private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
  private final Map<Long, Probe> probes = new ConcurrentHashMap<>();
  private final History history;
  private final Setup setup;
  private final Queue<RuntimeException> failures = new ConcurrentLinkedQueue<>();
  private Future<?> ticking;
  private long ticks;
  private long contributions;
  private volatile long items;

  Load(Connection connection, History history, Setup setup) {
    this.setup = setup;
    this.history = history;
    kafka = new KafkaClients(connection);
    producer = kafka.producer(Duration.ofMinutes(3));
  }

  static boolean isPoison(long item) {
    return item % 5_003 == 0;
  }

  static boolean failsOnce(long firstItem) {
    return firstItem % 53 == 0;
  }

  /** Does nothing if it runs already, as when one test of a class is run alone. */
  void start() {
    if (ticking == null || ticking.isCancelled()) {
      ticking = timer.scheduleAtFixedRate(this::tick, 0, TICK_MS, TimeUnit.MILLISECONDS);
    }
  }

  /** Returns once Kafka has every enqueue. */
  void stop() throws InterruptedException, ExecutionException {
    if (!ticking.cancel(false)) {
      ticking.get();
    }
    timer.submit(producer::flush).get();
    assertThat(failures).as("enqueues that Kafka did not confirm").isEmpty();
  }

  /** Sends a job whose handler works until the file is gone, and returns its item. */
  long sendJobHeldBy(Path gate) throws InterruptedException, ExecutionException {
    return timer
        .submit(
            () -> {
              send(0, List.of(enqueue("held", new Body(0, next(1), 0, gate.toString(), null))));
              return items;
            })
        .get();
  }

  /** Sends a large job to each partition of the enqueue topic. */
  void sendLargeJobs() throws InterruptedException, ExecutionException {
    timer
        .submit(
            () -> {
              for (int partition = 0; partition < SHARDS; partition++) {
                send(partition, List.of(enqueue("large", new Body(0, next(1), 0, null, PADDING))));
              }
            })
        .get();
  }

  /** Jobs of one item each, which count as sent. The caller must see to that. */
  List<ObjectNode> reserve(int jobs) throws InterruptedException, ExecutionException {
    return timer
        .submit(() -> Stream.generate(() -> enqueue("tick", body(0, 1))).limit(jobs).toList())
        .get();
  }

  /** Sends the items of reserved jobs that the caller has not sent, as batches. */
  void sendReserved(List<Long> unsent) {
    if (!unsent.isEmpty()) {
      ObjectNode enqueue = enqueue(LIST, new Body(KEYS, unsent, 0, null, null));
      enqueue.putObject("batch").put("path", ".ids").put("limit", LIMIT);
      send(0, List.of(enqueue));
    }
  }

  /** The items sent so far. They are numbered from 1. */
  long items() {
    return items;
  }

  /** Null if the item is no probe. */
  Probe probe(long item) {
    return probes.get(item);
  }

  @Override
  public void close() {
    timer.shutdownNow();
    producer.close(Duration.ZERO);
  }

  private void tick() {
    ticks++;
    for (int partition = 0; partition < SHARDS; partition++) {
      List<ObjectNode> record = new ArrayList<>();
      if (ticks % 2 == 0) {
        record.add(enqueue("probe", body(0, 1)).put("max_latency", 0));
        probes.put(items, new Probe(partition, System.currentTimeMillis()));
      }
      for (int i = 0; i < (items < BULK || !setup.keepsHistory() ? setup.lists() : 1); i++) {
        record.add(list((int) (contributions++ % KEYS)));
      }
      if (ticks % SHARDS == partition) {
        record.add(list(partition).put("queue", "ordered").put("order_key", "line-" + partition));
        record.add(custom((int) (ticks % 3)));
      }
      if (ticks % (2 * SHARDS) == 2L * partition) {
        record.add(enqueue("slow", new Body(0, next(1), 1_000, null, null)));
      }
      send(partition, record);
    }
  }

  /** Held open for a while, so that a crash finds batches that several commits have added to. */
  private ObjectNode list(int key) {
    ObjectNode enqueue = enqueue(LIST, body(key, CONTRIBUTION));
    enqueue.putObject("batch").put("path", ".ids").put("limit", LIMIT).put("max_delay", "1s");
    return enqueue;
  }

  private ObjectNode custom(int key) {
    ObjectNode enqueue = enqueue("custom", body(key, 1));
    enqueue
        .putObject("batch")
        .put("key", "custom-" + key)
        .put("when", "($existing.ids | length) < 20")
        .put("fold", "$existing | .ids = .ids + $new.ids")
        .put("max_delay", "1s");
    return enqueue;
  }

  /** Finished jobs are kept, so that at the end every item can be found in the stored state. */
  private ObjectNode enqueue(String type, Body body) {
    ObjectNode enqueue = Json.object().put("type", type).put("queue", type);
    if (setup.keepsHistory()) {
      enqueue.putObject("retention").put("completed_ms", Duration.ofDays(1).toMillis());
    }
    return enqueue.set("payload", Json.MAPPER.valueToTree(body));
  }

  private Body body(int key, int count) {
    return new Body(key, next(count), 0, null, null);
  }

  private List<Long> next(int count) {
    long first = items + 1;
    items = first + count - 1;
    return LongStream.range(first, first + count).boxed().toList();
  }

  private void send(int partition, List<ObjectNode> enqueues) {
    byte[] value = Json.bytes(Json.array().addAll(enqueues));
    kafka.send(
        producer,
        new ProducerRecord<>(kafka.topics().enqueue(), partition, null, value),
        failure -> {
          if (failure != null) {
            failures.add(failure);
          } else if (setup.keepsHistory()) {
            enqueues.forEach(history::accepted);
          }
        });
  }
}
