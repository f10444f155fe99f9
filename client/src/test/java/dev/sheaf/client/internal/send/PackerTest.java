package dev.sheaf.client.internal.send;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.protocol.internal.json.Json;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.StreamSupport;
import org.junit.jupiter.api.Test;

class PackerTest {
  private record Sent(int partition, JsonNode enqueues) {}

  private final List<Sent> sent = new CopyOnWriteArrayList<>();
  private final Packer.Sink sink =
      (partition, record, entries) -> sent.add(new Sent(partition, Json.read(record)));

  private static List<Packer.Entry> entry(String json, boolean customFold) {
    return List.of(
        new Packer.Entry(
            json.getBytes(StandardCharsets.UTF_8), customFold, new CompletableFuture<>(), null));
  }

  @Test
  void recordsAreBoundedByCountAndKeepEachPartitionsOrder() {
    try (Packer packer = new Packer(sink, Duration.ofDays(1))) {
      IntStream.range(0, 2_400).forEach(i -> packer.add(i % 2, entry(String.valueOf(i), false)));
      assertThat(sent).extracting(record -> record.enqueues.size()).containsExactly(1_000, 1_000);
    }
    assertThat(
            sent.stream()
                .filter(record -> record.partition == 1)
                .flatMap(record -> StreamSupport.stream(record.enqueues.spliterator(), false))
                .map(JsonNode::asInt))
        .isEqualTo(IntStream.range(0, 1_200).map(i -> 2 * i + 1).boxed().toList());
  }

  @Test
  void recordsAreBoundedByBytesAndByCustomFolds() {
    try (Packer packer = new Packer(sink, Duration.ofDays(1))) {
      IntStream.range(0, 3)
          .forEach(
              i ->
                  packer.add(0, entry('"' + "x".repeat(Packer.RECORD_BYTES / 2 - 9) + '"', false)));
      packer.flush();
      IntStream.range(0, 9).forEach(i -> packer.add(0, entry("1", true)));
    }
    assertThat(sent).extracting(record -> record.enqueues.size()).containsExactly(2, 1, 8, 1);
  }

  @Test
  void entriesThatFitOneRecordAreNotCutAtTheEndOfAnother() {
    try (Packer packer = new Packer(sink, Duration.ofDays(1))) {
      for (int count : List.of(600, 300, 200)) {
        packer.add(0, Collections.nCopies(count, entry("1", false).get(0)));
      }
    }
    assertThat(sent).extracting(record -> record.enqueues.size()).containsExactly(900, 200);
  }

  @Test
  void aLoneEnqueueLeavesAfterTheDelay() {
    try (Packer packer = new Packer(sink, Duration.ofMillis(2))) {
      packer.add(0, entry("1", false));
      await().atMost(Duration.ofMinutes(1)).until(() -> sent.size() == 1);
    }
  }

  @Test
  void aSlowKafkaHoldsCallersUp() {
    Semaphore kafka = new Semaphore(0);
    AtomicInteger added = new AtomicInteger();
    try (Packer packer =
        new Packer(
            (partition, record, entries) -> kafka.acquireUninterruptibly(), Duration.ofDays(1))) {
      CompletableFuture<Void> caller =
          CompletableFuture.runAsync(
              () ->
                  IntStream.range(0, 5_000)
                      .forEach(
                          i -> {
                            packer.add(0, entry("1", false));
                            added.incrementAndGet();
                          }));
      await().atMost(Duration.ofMinutes(1)).until(kafka::hasQueuedThreads);
      assertThat(added).hasValue(999);
      kafka.release(5);
      caller.join();
    }
  }
}
