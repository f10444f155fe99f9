package dev.sheaf.client.internal.kafka;

import static java.util.Objects.requireNonNull;

import dev.sheaf.client.Connection;
import dev.sheaf.client.SheafException;
import dev.sheaf.client.UnavailableException;
import dev.sheaf.protocol.internal.wire.Topics;
import java.nio.file.FileSystemException;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.function.Supplier;
import javax.security.auth.login.LoginException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.errors.UnsupportedVersionException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes every Kafka client that Sheaf uses outside Streams. Settings apply in three layers: the
 * caller's defaults, the user's properties, and what correctness needs.
 */
public final class KafkaClients {
  private static final Logger LOG = LoggerFactory.getLogger(KafkaClients.class);
  private static final int ADMIN_TIMEOUT_MS = 8_000;

  /** Also Kafka's own default for a whole call. */
  private static final int PATIENT_TIMEOUT_MS = 60_000;

  /**
   * Dropped from the user's properties: they would put a client in another's group or transaction.
   */
  private static final List<String> NEVER_THE_USERS =
      List.of("group.id", "group.instance.id", "transactional.id");

  private final Connection connection;
  private final Topics topics;
  private final String kafka;
  private volatile boolean reached;

  public KafkaClients(Connection connection) {
    this.connection = connection;
    this.topics = new Topics(connection.namespace());
    this.kafka = "Kafka at " + connection.bootstrapServers();
  }

  public Connection connection() {
    return connection;
  }

  public Topics topics() {
    return topics;
  }

  /** For work that is repeated, or that a caller waits for: each call gives up within seconds. */
  public Admin admin() {
    // Kafka refuses a limit for the whole call that is shorter than that for one request.
    Object limit = connection.properties().getOrDefault("request.timeout.ms", ADMIN_TIMEOUT_MS);
    Map<String, Object> config =
        config(Map.of("default.api.timeout.ms", limit, "request.timeout.ms", limit), Map.of());
    return create(() -> Admin.create(config));
  }

  /**
   * For a program's start: a client that Kafka has answered, and whose calls wait a minute for a
   * slow broker. If no broker is there, it throws {@link SheafException} within seconds.
   */
  public Admin patientAdmin() {
    Object limit =
        connection.properties().getOrDefault("default.api.timeout.ms", PATIENT_TIMEOUT_MS);
    Map<String, Object> config = config(Map.of("request.timeout.ms", limit), Map.of());
    Admin admin = create(() -> Admin.create(config));
    try {
      awaitFirstAnswer(admin);
      reached = true;
      return admin;
    } catch (RuntimeException e) {
      admin.close(Duration.ZERO);
      throw e;
    }
  }

  /** A producer that gives up on a record after {@code timeout}. */
  public Producer<byte[], byte[]> producer(Duration timeout) {
    return producer(timeout, Map.of());
  }

  /** Likewise, with more defaults that the user's properties can override. */
  public Producer<byte[], byte[]> producer(Duration timeout, Map<String, Object> more) {
    return producer(timeout, more, Map.of());
  }

  /** A producer for transactions under this id, with the connection's timeout. */
  public Producer<byte[], byte[]> transactionalProducer(String id) {
    return producer(connection.timeout(), Map.of(), Map.of("transactional.id", id));
  }

  /** Likewise, with more defaults that the user's properties can override. */
  public Producer<byte[], byte[]> transactionalProducer(String id, Map<String, Object> more) {
    return producer(connection.timeout(), more, Map.of("transactional.id", id));
  }

  private Producer<byte[], byte[]> producer(
      Duration timeout, Map<String, Object> more, Map<String, Object> required) {
    int millis = (int) timeout.toMillis();
    Map<String, Object> fixed = new HashMap<>(required);
    fixed.put("acks", "all");
    fixed.put("enable.idempotence", true);
    fixed.put("linger.ms", 0);
    fixed.put("delivery.timeout.ms", millis);
    fixed.put("request.timeout.ms", millis / 2);
    Map<String, Object> defaults = new HashMap<>(more);
    defaults.putAll(Map.of("batch.size", 65_536, "retry.backoff.ms", 20, "max.block.ms", millis));
    Map<String, Object> config = config(defaults, fixed);
    return create(
        () -> new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer()));
  }

  /** A consumer of committed records, in no group unless {@code required} names one. */
  public KafkaConsumer<byte[], byte[]> consumer(
      Map<String, Object> defaults, Map<String, Object> required) {
    Map<String, Object> fixed = new HashMap<>();
    fixed.put("isolation.level", "read_committed");
    fixed.put("allow.auto.create.topics", false);
    fixed.put("enable.auto.commit", false);
    fixed.put("auto.offset.reset", "earliest");
    fixed.putAll(required);
    Map<String, Object> config = config(defaults, fixed);
    return create(
        () ->
            new KafkaConsumer<>(config, new ByteArrayDeserializer(), new ByteArrayDeserializer()));
  }

  /** Closes a consumer within {@code limit}. */
  @SuppressWarnings("deprecation") // Its successor came with kafka-clients 4.1.
  public static void close(KafkaConsumer<?, ?> consumer, Duration limit) {
    consumer.close(limit);
  }

  /** The user's properties over {@code defaults}, and {@code required} over both. */
  public Map<String, Object> config(Map<String, Object> defaults, Map<String, Object> required) {
    Map<String, Object> config = new HashMap<>(defaults);
    config.putIfAbsent("enable.metrics.push", false);
    config.putAll(connection.properties());
    NEVER_THE_USERS.forEach(config::remove);
    config.putAll(required);
    config.put("bootstrap.servers", connection.bootstrapServers());
    return config;
  }

  /**
   * How many partitions one of the service's topics has. Fails within seconds, with the cause; only
   * the first contact with Kafka waits longer, for a broker that is slow.
   */
  public int partitions(String topic) {
    Admin admin = reached ? admin() : patientAdmin();
    try {
      return requireNonNull(
              await(admin.describeTopics(List.of(topic)).allTopicNames(), topic).get(topic))
          .partitions()
          .size();
    } catch (SheafException e) {
      if (e.getCause() instanceof UnknownTopicOrPartitionException) {
        throw new SheafException(
            "%s has no topic %s; start the Sheaf service first, or check the namespace"
                .formatted(kafka, topic),
            e);
      }
      throw e;
    } finally {
      admin.close(Duration.ZERO);
    }
  }

  /** Sends a record. {@code then} gets null once the broker has it, or else the failure. */
  @SuppressWarnings("FutureReturnValueIgnored") // The callback has the result.
  public void send(
      Producer<byte[], byte[]> producer,
      ProducerRecord<byte[], byte[]> record,
      Consumer<@Nullable SheafException> then) {
    try {
      producer.send(
          record, (metadata, error) -> then.accept(error == null ? null : explain(error)));
    } catch (KafkaException | IllegalStateException e) {
      then.accept(explain(e));
    }
  }

  /**
   * Starts one timeout for several calls that together read {@code what}. The supplier gives the
   * time that is left, and throws {@link UnavailableException} once there is none.
   */
  public Supplier<Duration> countdown(String what) {
    long deadline = System.nanoTime() + connection.timeout().toNanos();
    return () -> {
      long nanos = deadline - System.nanoTime();
      if (nanos <= 0) {
        throw new UnavailableException("Kafka did not give the " + what + " in time", null);
      }
      return Duration.ofNanos(nanos);
    };
  }

  /** Waits for a call that has its own timeout. */
  public <T> T await(Future<T> call) {
    try {
      return call.get();
    } catch (ExecutionException e) {
      throw explain(e);
    } catch (InterruptedException e) {
      throw interrupted(e);
    }
  }

  /** Like {@link #await(Future)}, for a call about one topic, which Kafka's denials do not name. */
  public <T> T await(Future<T> call, String topic) {
    try {
      return await(call);
    } catch (SheafException e) {
      if (e.getCause() instanceof AuthorizationException denial) {
        throw denied("topic " + topic, denial);
      }
      throw e;
    }
  }

  /**
   * Turns a Kafka client's failure into one line that names the cause and, if known, the remedy.
   */
  public SheafException explain(Throwable failure) {
    Throwable cause = failure;
    while (!(cause instanceof SheafException)
        && !(cause instanceof org.apache.kafka.common.errors.ApiException)
        && cause.getCause() != null) {
      cause = cause.getCause();
    }
    if (cause instanceof SheafException explained) {
      return explained;
    }
    if (Arrays.stream(cause.getStackTrace())
        .anyMatch(frame -> frame.getClassName().endsWith(".JaasConfig"))) {
      // Kafka's message quotes the text at fault, which may be a part of the password.
      return new SheafException(
          "sasl.jaas.config is malformed; put each value in quotes, and end it with a semicolon");
    }
    String detail = String.valueOf(cause.getMessage()).replaceAll("\\s+", " ");
    if (cause instanceof org.apache.kafka.common.errors.TimeoutException) {
      return new UnavailableException(
          "cannot reach " + kafka + " in time; it is down, cut off or overloaded", cause);
    }
    if (cause instanceof FileSystemException file) {
      return new SheafException(
          "cannot read %s, which the Kafka properties name: %s"
              .formatted(file.getFile(), file.getClass().getSimpleName()),
          cause);
    }
    if (cause instanceof ClassNotFoundException
        || detail.matches("No LoginModule found .*|.* Class \\S+ could not be found.*")) {
      return new SheafException(
          "a class that the Kafka properties need is missing; put its jar on the class path,"
              + " which for the sheaf command is SHEAF_CLASSPATH: "
              + detail,
          cause);
    }
    if (cause instanceof LoginException) {
      // No broker has been asked yet. Java may have put a whole stack trace in the message.
      return new SheafException(
          "the SASL login that the Kafka properties describe failed: "
              + String.valueOf(cause.getMessage()).lines().findFirst().orElse(""),
          cause);
    }
    if (cause instanceof AuthenticationException) {
      return new SheafException("cannot authenticate with " + kafka + ": " + detail, cause);
    }
    if (cause instanceof UnsupportedVersionException) {
      return new SheafException(kafka + " is too old; Sheaf needs 2.5 or newer: " + detail, cause);
    }
    if (cause instanceof AuthorizationException) {
      return denied(detail, cause);
    }
    return cause instanceof org.apache.kafka.common.errors.RetriableException
        ? new UnavailableException(kafka + " is not ready: " + detail, cause)
        : new SheafException("cannot use " + kafka + ": " + detail, cause);
  }

  private void awaitFirstAnswer(Admin admin) {
    Future<?> call = admin.describeCluster().nodes();
    FirstContact contact;
    try {
      contact = FirstContact.of(admin, call, Duration.ofMillis(ADMIN_TIMEOUT_MS));
    } catch (InterruptedException e) {
      throw interrupted(e);
    }
    if (contact == FirstContact.ABSENT) {
      throw new UnavailableException(
          "cannot reach "
              + kafka
              + "; check that it is running, and the address and security settings",
          null);
    }
    if (contact == FirstContact.SLOW) {
      LOG.warn("{} has accepted a connection but is slow to answer; waiting for it", kafka);
    }
    await(call);
  }

  private static SheafException interrupted(InterruptedException e) {
    Thread.currentThread().interrupt();
    return new SheafException("interrupted while waiting for Kafka", e);
  }

  private SheafException denied(String what, Throwable cause) {
    return new SheafException(
        kafka + " denies a right that sheaf topics plan lists: " + what, cause);
  }

  private <T> T create(Supplier<T> constructor) {
    try {
      return constructor.get();
    } catch (KafkaException e) {
      throw explain(e);
    }
  }
}
