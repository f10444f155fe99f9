package dev.sheaf.proof.e2e.spring;

import static dev.sheaf.proof.e2e.Sheaf.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.fasterxml.jackson.databind.JsonNode;
import com.zaxxer.hikari.HikariDataSource;
import dev.sheaf.client.Connection;
import dev.sheaf.client.Enqueue;
import dev.sheaf.client.InvalidEnqueueException;
import dev.sheaf.client.Tracing;
import dev.sheaf.client.internal.kafka.Threads;
import dev.sheaf.proof.e2e.Gate;
import dev.sheaf.proof.e2e.Sheaf;
import dev.sheaf.spring.SheafOutbox;
import dev.sheaf.spring.internal.health.Reporting.State;
import dev.sheaf.spring.internal.outbox.OutboxRelay;
import dev.sheaf.spring.internal.outbox.OutboxTable;
import dev.sheaf.spring.internal.outbox.TableOutbox;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

/** The outbox between a real PostgreSQL and a real broker. Each test has job types of its own. */
class OutboxIT {
  /** So long that only a commit in this process gets a row sent. */
  private static final Duration NEVER = Duration.ofHours(1);

  private static final Duration OFTEN = Duration.ofMillis(10);
  private static final Map<String, List<JsonNode>> RAN = new ConcurrentHashMap<>();

  private static Sheaf sheaf;
  private static Database database;
  private static HikariDataSource pool;

  private final List<OutboxRelay> relays = new ArrayList<>();
  private final MeterRegistry meters = new SimpleMeterRegistry();
  private final TransactionTemplate transaction =
      new TransactionTemplate(new DataSourceTransactionManager(pool));
  private final SheafOutbox outbox =
      new TableOutbox(
          new OutboxTable(pool, "sheaf_outbox"),
          Tracing.none(),
          () -> relays.forEach(OutboxRelay::wake));

  @BeforeAll
  static void start() throws Exception {
    database = Database.start();
    database.server().createOutbox();
    sheaf = Sheaf.start(2);
    pool = sheaf.own(new HikariDataSource());
    pool.setDataSource(database.source());
    // The relay must not rely on the pool's level.
    pool.setTransactionIsolation("TRANSACTION_REPEATABLE_READ");
    sheaf.worker(
        worker ->
            worker
                .queues("default")
                .handleOthers(work -> ran(work.job().type()).add(work.payload())));
  }

  @AfterAll
  static void stop() {
    try (Database server = database;
        Sheaf service = sheaf) {
      RAN.clear();
    }
  }

  @AfterEach
  void stopRelays() {
    relays.forEach(OutboxRelay::stop);
    database.sql().update("DELETE FROM sheaf_outbox");
  }

  @Test
  void commitWakesTheRelayAndARollbackRunsNothing() {
    relay(pool, sheaf.connection(), NEVER);
    commit(Enqueue.of("woken", "first"));
    awaitRan("woken", "first");
    transaction.executeWithoutResult(
        status -> {
          outbox.enqueue(Enqueue.of("woken", "undone").orderKey("k"));
          status.setRollbackOnly();
        });
    commit(Enqueue.of("woken", "'; Zoë \0 😀").orderKey("k"));
    awaitRan("woken", "first", "'; Zoë \0 😀");
    eventually().until(() -> meters.counter("sheaf.outbox.sent").count() == 2);
    assertThat(database.rows()).isZero();
  }

  @Test
  void callThatNoRollbackWouldUndoOrThatIsInvalidWritesNothing() {
    Enqueue enqueue = Enqueue.of("unwritten", 1);
    assertThatThrownBy(() -> outbox.enqueue(enqueue)).hasMessageContaining("needs a transaction");
    var onAnother = new TransactionTemplate(new DataSourceTransactionManager(database.source()));
    assertThatThrownBy(() -> onAnother.executeWithoutResult(status -> outbox.enqueue(enqueue)))
        .hasMessageContaining("needs a transaction");
    List<Throwable> late = new ArrayList<>();
    transaction.executeWithoutResult(
        status ->
            TransactionSynchronizationManager.registerSynchronization(
                new TransactionSynchronization() {
                  @Override
                  public void afterCompletion(int outcome) {
                    late.add(catchThrowable(() -> outbox.enqueue(enqueue)));
                  }
                }));
    assertThat(late.get(0)).hasMessageContaining("needs a transaction");
    assertThatThrownBy(() -> commit(enqueue.queue(""))).isInstanceOf(InvalidEnqueueException.class);
    assertThat(database.rows()).isZero();
  }

  @Test
  void severalRelaysSendEachRowOnceAndEachOrderKeyInOrder() {
    IntStream.range(0, 3).forEach(unused -> relay(pool, sheaf.connection(), OFTEN));
    List<String> keys = List.of("k1", "k2", "k3");
    keys.stream()
        .map(
            key ->
                Threads.start(
                    "writer",
                    () ->
                        IntStream.range(0, 200)
                            .forEach(n -> commit(Enqueue.of(key, n).orderKey(key).queue("idle")))))
        .toList()
        .forEach(writer -> Threads.join(writer, Sheaf.PATIENCE));
    eventually().until(() -> database.rows() == 0);
    List<JsonNode> sent =
        sheaf.read(sheaf.topics().enqueue(), 1).stream()
            .flatMap(record -> record.isArray() ? record.valueStream() : Stream.of(record))
            .toList();
    for (String key : keys) {
      assertThat(sent)
          .filteredOn(enqueue -> enqueue.get("type").asText().equals(key))
          .map(enqueue -> enqueue.get("payload").asInt())
          .isEqualTo(IntStream.range(0, 200).boxed().toList());
    }
  }

  @Test
  void badRowStaysWithItsCauseAndHoldsUpNothing() {
    String insert = "INSERT INTO sheaf_outbox (enqueue) VALUES (?)";
    database.sql().update(insert, "{\"type\": \"bad\", \"paylod\": \"mended\"}");
    database.sql().update(insert, "not JSON");
    database.sql().update(insert, "[]");
    database.sql().update("INSERT INTO sheaf_outbox (enqueue) VALUES (repeat('x', 35000000))");
    database.sql().update(insert, "{\"type\": \"bad\", \"payload\": \"by hand\"}");
    OutboxRelay relay = relay(pool, sheaf.connection(), OFTEN);
    awaitRan("bad", "by hand");
    eventually().until(() -> meters.get("sheaf.outbox.refused").gauge().value() == 4);
    assertThat(relay.report().details()).containsEntry("outboxRefused", 4L);
    assertThat(
            database.sql().queryForList("SELECT error FROM sheaf_outbox ORDER BY id", String.class))
        .satisfiesExactly(
            error -> assertThat(error).contains("paylod"),
            error -> assertThat(error).contains("JSON"),
            error -> assertThat(error).contains("object"),
            error -> assertThat(error).contains("more than"));

    database
        .sql()
        .update(
            "UPDATE sheaf_outbox SET enqueue = replace(enqueue, 'paylod', 'payload'), error = NULL"
                + " WHERE error LIKE '%paylod%'");
    awaitRan("bad", "by hand", "mended");
  }

  @Test
  void largePayloadKeepsItsPlace() {
    String large = "x".repeat(5_000_000);
    commit(
        Stream.of("before", large, "after")
            .map(text -> Enqueue.of("large", text).orderKey("l"))
            .toArray(Enqueue[]::new));
    relay(pool, sheaf.connection(), NEVER);
    eventually().until(() -> ran("large").size() == 3);
    assertThat(ran("large")).map(text -> text.asText().length()).containsExactly(6, 5_000_000, 5);
  }

  @Test
  void rowsWaitForKafkaAndTheirAgeShows() throws Exception {
    try (Gate gate = new Gate()) {
      OutboxRelay relay =
          relay(
              pool, Connection.to(gate.address()).namespace(sheaf.connection().namespace()), NEVER);
      commit(Enqueue.of("late", "kept"));
      eventually().until(() -> relay.report().state() == State.DOWN);
      assertThat(meters.get("sheaf.outbox.oldest").gauge().value()).isPositive();
      gate.open();
      awaitRan("late", "kept");
      eventually().until(() -> relay.report().state() == State.UP);
      eventually().until(() -> meters.get("sheaf.outbox.oldest").gauge().value() == 0);
    }
  }

  @Test
  void relayThatFreezesAfterItsSendLosesItsTurnAndTheRowRunsOnce() {
    CompletableFuture<Void> frozen = new CompletableFuture<>();
    CompletableFuture<Void> thawed = new CompletableFuture<>();
    Runnable freeze =
        () -> {
          frozen.complete(null);
          thawed.join();
        };
    try {
      commit(Enqueue.of("frozen", "once").orderKey("f"));
      relay(beforeDelete(freeze), sheaf.connection().timeout(Duration.ofSeconds(2)), NEVER);
      eventually().until(frozen::isDone);
      relay(pool, sheaf.connection(), OFTEN);
      eventually().until(() -> database.rows() == 0);
    } finally {
      thawed.complete(null);
    }
    commit(Enqueue.of("frozen", "next").orderKey("f"));
    awaitRan("frozen", "once", "next");
  }

  private static DataSource beforeDelete(Runnable step) {
    return new DelegatingDataSource(database.source()) {
      @Override
      public java.sql.Connection getConnection() throws SQLException {
        java.sql.Connection real = super.getConnection();
        return (java.sql.Connection)
            Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {java.sql.Connection.class},
                (proxy, method, arguments) -> {
                  if (arguments != null && String.valueOf(arguments[0]).startsWith("DELETE")) {
                    step.run();
                  }
                  try {
                    return method.invoke(real, arguments);
                  } catch (InvocationTargetException e) {
                    throw e.getCause();
                  }
                });
      }
    };
  }

  private OutboxRelay relay(DataSource source, Connection connection, Duration poll) {
    OutboxRelay relay =
        new OutboxRelay(new OutboxTable(source, "public.sheaf_outbox"), connection, poll, meters);
    relays.add(relay);
    relay.start();
    return relay;
  }

  private void commit(Enqueue... enqueues) {
    transaction.executeWithoutResult(status -> Stream.of(enqueues).forEach(outbox::enqueue));
  }

  private static List<JsonNode> ran(String type) {
    return RAN.computeIfAbsent(type, unused -> new CopyOnWriteArrayList<>());
  }

  private static void awaitRan(String type, String... payloads) {
    eventually().until(() -> ran(type).size() >= payloads.length);
    assertThat(ran(type)).map(JsonNode::asText).containsExactly(payloads);
  }
}
