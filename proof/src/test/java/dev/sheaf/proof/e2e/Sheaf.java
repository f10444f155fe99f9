package dev.sheaf.proof.e2e;

import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.client.Connection;
import dev.sheaf.client.Enqueue;
import dev.sheaf.client.Receipt;
import dev.sheaf.client.SheafClient;
import dev.sheaf.client.internal.kafka.KafkaClients;
import dev.sheaf.client.internal.kafka.Threads;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.wire.Topics;
import dev.sheaf.streamapp.internal.http.routes.StatusRoutes;
import dev.sheaf.streamapp.internal.service.Service;
import dev.sheaf.streamapp.internal.service.ServiceSettings;
import dev.sheaf.worker.Worker;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;

/** A running service in a fresh namespace of the shared broker. Closing it closes all it made. */
public final class Sheaf implements AutoCloseable {
  /** How long a test waits for what must happen. Generous: it is never a measure of speed. */
  public static final Duration PATIENCE = Duration.ofSeconds(90);

  private static final AtomicInteger NAMESPACES = new AtomicInteger();

  /** One instance of the service. */
  public record Instance(Service service, PrometheusMeterRegistry meters) {
    /** It has no standbys, so it has caught up as soon as it is ready. */
    public StatusRoutes statusRoutes() {
      return new StatusRoutes(meters, service::whyNotReady, service::whyNotReady);
    }
  }

  private final Connection connection;
  private final KafkaClients kafka;
  private final int shards;
  private final Set<String> directQueues;
  private final List<Instance> instances = new CopyOnWriteArrayList<>();
  private final Deque<AutoCloseable> owned = new java.util.concurrent.ConcurrentLinkedDeque<>();
  private SheafClient client;
  private Producer<byte[], byte[]> producer;

  private Sheaf(Connection connection, int shards, Set<String> directQueues) {
    this.connection = connection.timeout(PATIENCE);
    this.kafka = new KafkaClients(this.connection);
    this.shards = shards;
    this.directQueues = directQueues;
  }

  /** With 4 shards. */
  public static Sheaf start() {
    return start(4);
  }

  public static Sheaf start(int shards, String... directQueues) {
    Sheaf sheaf = namespace(shards, directQueues);
    sheaf.addInstance();
    return sheaf;
  }

  /** For a program that cannot be given a namespace. Only one test may use it. */
  static Sheaf startInDefaultNamespace() {
    Sheaf sheaf = new Sheaf(Connection.to(Kafka.bootstrapServers()), 4, Set.of());
    sheaf.addInstance();
    return sheaf;
  }

  /** A fresh namespace with no instance yet. */
  public static Sheaf namespace(int shards, String... directQueues) {
    Connection fresh =
        Connection.to(Kafka.bootstrapServers()).namespace("test" + NAMESPACES.incrementAndGet());
    return new Sheaf(fresh, shards, Set.of(directQueues));
  }

  /** Starts one more instance, with empty local state, and waits until it is ready. */
  public Instance addInstance() {
    PrometheusMeterRegistry meters = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    Service service =
        own(
            Service.start(
                new ServiceSettings(
                    connection, Kafka.scratch("state"), shards, directQueues, true, 1, 0),
                meters));
    service.awaitReady(PATIENCE);
    instances.add(new Instance(service, meters));
    return instances.get(instances.size() - 1);
  }

  public Instance instance(int number) {
    return instances.get(number);
  }

  public Connection connection() {
    return connection;
  }

  /** The variables under which the command works in this namespace, and its JVM has these flags. */
  public Map<String, String> environment(String... jvmFlags) {
    return Map.of(
        "SHEAF_BOOTSTRAP_SERVER", connection.bootstrapServers(),
        "SHEAF_NAMESPACE", connection.namespace(),
        "SHEAF_JAVA_OPTS", String.join(" ", jvmFlags));
  }

  public KafkaClients kafka() {
    return kafka;
  }

  public Topics topics() {
    return kafka.topics();
  }

  public synchronized SheafClient client() {
    if (client == null) {
      client = own(SheafClient.connect(connection));
    }
    return client;
  }

  public Receipt submit(Enqueue enqueue) {
    return client().submit(enqueue).join();
  }

  /** Submits all at once and waits for every receipt. */
  public List<Receipt> submitAll(Stream<Enqueue> enqueues) {
    return enqueues.map(client()::submit).toList().stream().map(CompletableFuture::join).toList();
  }

  public Worker worker(UnaryOperator<Worker.Builder> settings) {
    return own(
        settings.apply(Worker.builder(connection).drainTimeout(Duration.ofSeconds(1))).start());
  }

  /** Writes one record as a plain producer would, and waits until Kafka has it. */
  public synchronized void produce(String topic, Integer partition, byte[] value) {
    if (producer == null) {
      producer = own(kafka.producer(PATIENCE));
    }
    kafka.await(producer.send(new ProducerRecord<>(topic, partition, null, value)));
  }

  public void produce(String enqueueRecord) {
    produce(topics().enqueue(), 0, enqueueRecord.getBytes(StandardCharsets.UTF_8));
  }

  /** Reads a topic of JSON from its start to its end, once it has {@code count} records. */
  public List<JsonNode> read(String topic, int count) {
    return read(topic, count, Json::read);
  }

  public <T> List<T> read(String topic, int count, Function<byte[], T> decode) {
    List<T> values = new ArrayList<>();
    try (KafkaConsumer<byte[], byte[]> consumer =
        kafka.consumer(Map.of("fetch.max.wait.ms", 50), Map.of())) {
      consumer.assign(
          consumer.partitionsFor(topic).stream()
              .map(part -> new TopicPartition(topic, part.partition()))
              .toList());
      await()
          .atMost(PATIENCE)
          .pollInSameThread()
          .pollInterval(Duration.ofMillis(1))
          .until(
              () -> {
                consumer
                    .poll(Duration.ofMillis(100))
                    .forEach(record -> values.add(decode.apply(record.value())));
                return values.size() >= count
                    && consumer.endOffsets(consumer.assignment()).entrySet().stream()
                        .allMatch(end -> consumer.position(end.getKey()) >= end.getValue());
              });
    }
    return values;
  }

  /** A metric, by its Micrometer name, summed over all instances and the series with these tags. */
  public double metric(String name, String... tags) {
    return instances.stream()
        .flatMap(instance -> instance.meters().find(name).tags(tags).meters().stream())
        .mapToDouble(meter -> meter.measure().iterator().next().getValue())
        .sum();
  }

  public <T extends AutoCloseable> T own(T resource) {
    owned.push(resource);
    return resource;
  }

  /** Waits for a condition, with the usual patience. */
  public static org.awaitility.core.ConditionFactory eventually() {
    return await().atMost(PATIENCE).pollInterval(Duration.ofMillis(20));
  }

  @Override
  public void close() {
    // Workers take a moment each to leave their group, so they go together.
    owned.stream()
        .filter(Worker.class::isInstance)
        .map(worker -> Threads.start("closing", ((Worker) worker)::close))
        .toList()
        .forEach(thread -> Threads.join(thread, PATIENCE));
    for (AutoCloseable resource = owned.poll(); resource != null; resource = owned.poll()) {
      try {
        resource.close();
      } catch (Exception e) {
        throw new AssertionError("could not close " + resource, e);
      }
    }
    try (Admin admin = kafka.admin()) {
      kafka.await(
          admin
              .deleteTopics(
                  kafka.await(admin.listTopics().names()).stream()
                      .filter(name -> name.startsWith(connection.namespace() + "."))
                      .toList())
              .all());
    }
  }
}
