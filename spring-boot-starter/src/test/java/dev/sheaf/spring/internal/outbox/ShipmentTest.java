package dev.sheaf.spring.internal.outbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.client.Connection;
import dev.sheaf.client.Enqueue;
import dev.sheaf.client.SheafException;
import dev.sheaf.client.UnavailableException;
import dev.sheaf.client.internal.kafka.KafkaClients;
import dev.sheaf.client.internal.send.Channel;
import dev.sheaf.client.internal.send.Outgoing;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.spring.internal.outbox.OutboxTable.Row;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.errors.ClusterAuthorizationException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.errors.UnknownServerException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.junit.jupiter.api.Test;

/** What a page's rows come to when Kafka takes some of its records and fails others. */
class ShipmentTest {
  /** It never connects. */
  private static final KafkaClients KAFKA = new KafkaClients(Connection.to("127.0.0.1:0"));

  private final List<Row> table = new ArrayList<>();

  /** The idempotency keys that Kafka has taken. */
  private final List<String> taken = new ArrayList<>();

  private final Map<String, SheafException> failing = new HashMap<>();

  @Test
  void rowIsNotSentWhileAnEarlierOneOfItsOrderKeyHasFailed() {
    for (int row = 1; row <= 4; row++) {
      add(Enqueue.of("t", "x".repeat(50_000)).orderKey("k"));
    }
    add(Enqueue.of("t", 0).orderKey("other"));
    add(Enqueue.of("t", 0));
    failing.put("key1", new UnavailableException("no leader", null));

    assertThat(ship().failure()).hasMessage("no leader");
    assertThat(taken).containsExactly("key5", "key6");

    failing.clear();
    shipAll();
    assertThat(taken).containsExactly("key5", "key6", "key1", "key2", "key3", "key4");
  }

  @Test
  void largeRowThatKafkaWillNotTakeIsRefusedAndItsOrderKeyGoesOn() {
    add(Enqueue.of("t", "x".repeat(200_000)).orderKey("k"));
    add(Enqueue.of("t", 0).orderKey("k"));
    failing.put("key1", new SheafException("too large", new RecordTooLargeException()));
    assertThat(ship().refused()).isEqualTo(Map.of(1L, "too large"));
    shipAll();
    assertThat(taken).containsExactly("key2");
  }

  @Test
  void outageOrDenialRefusesNoOrdinaryRow() {
    add(Enqueue.of("t", "x".repeat(200_000)));
    add(Enqueue.of("t", 0));
    failing.put("key1", new UnavailableException("down", null));
    failing.put("key2", new SheafException("denied"));
    assertThat(ship().refused()).isEmpty();
    assertThat(table).hasSize(2);
  }

  @Test
  void largeRowKeepsItsPlaceThroughAFailureThatAnyRowWouldMeet() {
    for (int bytes : List.of(200_000, 1_000_000)) {
      table.clear();
      add(Enqueue.of("t", "x".repeat(bytes)).orderKey("k"));
      add(Enqueue.of("t", 0).orderKey("k"));
      for (Exception cause :
          List.of(
              new TopicAuthorizationException(Set.of(KAFKA.topics().enqueue())),
              new ClusterAuthorizationException("denied"),
              new UnknownTopicOrPartitionException(),
              new UnknownServerException())) {
        failing.put("key1", KAFKA.explain(cause));
        assertThat(ship().failure()).as("%s", cause).hasCause(cause);
        assertThat(table).hasSize(2);
      }
    }
  }

  @Test
  void rowIsRefusedIfTheTopicForItsChunksIsMissingOrDenied() {
    for (SheafException failure :
        List.of(
            new SheafException("missing", KAFKA.explain(new UnknownTopicOrPartitionException())),
            KAFKA.explain(new TopicAuthorizationException("as the admin client, naming none")),
            KAFKA.explain(new TopicAuthorizationException(Set.of(KAFKA.topics().chunks()))))) {
      add(Enqueue.of("t", "x".repeat(1_000_000)));
      failing.put("key1", failure);
      assertThat(ship().refused()).isEqualTo(Map.of(1L, failure.getMessage()));
    }
  }

  @Test
  void enqueueKeepsItsOwnIdempotencyKey() {
    add(Enqueue.of("t", 0).idempotencyKey("own"));
    shipAll();
    assertThat(taken).containsExactly("own");
  }

  private void add(Enqueue enqueue) {
    table.add(new Row(table.size() + 1, "key" + (table.size() + 1), enqueue.toJson()));
  }

  private void shipAll() {
    while (!table.isEmpty()) {
      assertThat(ship().failure()).isNull();
    }
  }

  private Shipment ship() {
    Channel kafka =
        (Channel)
            Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {Channel.class},
                (proxy, method, arguments) ->
                    switch (method.getName()) {
                      case "now" -> System.currentTimeMillis();
                      case "kafka" -> KAFKA;
                      default -> record((Outgoing) arguments[0]);
                    });
    Shipment shipment = Shipment.send(table, kafka);
    table.removeIf(
        row -> shipment.sent().contains(row.id()) || shipment.refused().containsKey(row.id()));
    return shipment;
  }

  private CompletableFuture<Void> record(Outgoing enqueues) {
    // These tests give chunks only to the first row.
    List<String> keys =
        enqueues.hasChunks()
            ? List.of("key1")
            : enqueues.inlineTexts().stream()
                .map(text -> Json.read(text).get("idempotency_key").asText())
                .toList();
    if (failing.containsKey(keys.get(0))) {
      return CompletableFuture.failedFuture(failing.get(keys.get(0)));
    }
    taken.addAll(keys);
    return CompletableFuture.completedFuture(null);
  }
}
