package dev.sheaf.oldest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sheaf.client.BatchKind;
import dev.sheaf.client.Connection;
import dev.sheaf.client.Enqueue;
import dev.sheaf.client.JobError;
import dev.sheaf.client.JobKind;
import dev.sheaf.client.JobStatus;
import dev.sheaf.client.SheafClient;
import dev.sheaf.worker.Worker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Clients and workers on the oldest libraries, against a {@code sheaf dev} on the newest. */
class BrokerIT {
  private static final Duration PATIENCE = Duration.ofSeconds(120);
  private static final Pattern READY = Pattern.compile("ready: Kafka at ([^,]+),");

  record Push(List<Integer> ids) {}

  @TempDir static Path directory;
  private static Process dev;
  private static Connection connection;
  private static SheafClient client;

  @BeforeAll
  static void start() throws IOException {
    Path log = directory.resolve("log");
    String sheaf = Path.of("../sheaf").toAbsolutePath().toString();
    ProcessBuilder builder =
        new ProcessBuilder(sheaf, "dev", "--kafka-port", "0", "--http-port", "0", "--shards", "2")
            .directory(directory.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    builder.environment().keySet().removeIf(name -> name.startsWith("SHEAF_"));
    builder.environment().put("SHEAF_JAVA_OPTS", "-XX:TieredStopAtLevel=1");
    dev = builder.start();
    eventually(() -> !dev.isAlive() || READY.matcher(Files.readString(log)).find());
    Matcher ready = READY.matcher(Files.readString(log));
    assertThat(ready.find()).as(Files.readString(log)).isTrue();
    connection = Connection.to(ready.group(1)).timeout(PATIENCE);
    client = SheafClient.connect(connection);
  }

  @AfterAll
  static void stop() {
    try {
      client.close();
    } finally {
      dev.destroyForcibly().onExit().join();
    }
  }

  @Test
  void batchIsFoldedJudgedAndRetried() {
    BatchKind<Push, Integer> push =
        JobKind.of("push", Push.class)
            .queue("push")
            .backoff(Duration.ZERO, 0, Duration.ZERO)
            .batch(".ids", Integer.class)
            .limit(100);
    IntStream.range(0, 2).forEach(id -> client.enqueue(push.job(new Push(List.of(id)))));
    Enqueue last = push.job(new Push(List.of(2))).idempotent();
    assertThat(client.submit(last).join().duplicate()).isFalse();
    assertThat(client.submit(last).join().duplicate()).isTrue();
    Queue<List<Integer>> calls = new ConcurrentLinkedQueue<>();

    try (Worker unused =
        worker("push")
            .handle(
                push,
                batch -> {
                  calls.add(batch.values());
                  if (batch.values().size() > 1) {
                    batch.items().get(1).retry("later");
                  }
                })
            .start()) {
      eventually(() -> calls.size() == 2);
    }

    assertThat(calls).containsExactly(List.of(0, 1, 2), List.of(1));
  }

  @Test
  void largePayloadArrivesAndItsDeadJobCanBeRead() {
    JobKind<String> large = JobKind.of("large", String.class).queue("large");
    String text = "é😀".repeat(400_000);
    String id = client.submit(large.job(text)).join().id();

    try (Worker unused =
        worker("large")
            .handle(large, work -> work.kill("equal: " + work.payload().equals(text)))
            .start()) {
      eventually(() -> client.job(id).orElseThrow().status() == JobStatus.DEAD);
    }

    assertThat(client.errors(id)).map(JobError::message).containsExactly("equal: true");
    assertThat(large.payloadOf(client.job(id).orElseThrow()).equals(text)).isTrue();
    assertThat(client.delete(id)).isTrue();
  }

  @Test
  void configurationGivesWhatAKindLeavesOut() {
    client.applyConfig("types: {mail: {queue: configured, retry_limit: 3}}");

    assertThat(client.submit(JobKind.of("mail", String.class).job("x")).join().queue())
        .isEqualTo("configured");
    assertThat(client.config()).contains("\"retry_limit\":3");
  }

  @Test
  void workersShareAPoolAndOneThatDrainsHandsItsJobBack() {
    JobKind<String> kind = JobKind.of("shared", String.class).queue("shared");
    CountDownLatch running = new CountDownLatch(1);
    Worker.Builder first = worker("shared").drainTimeout(Duration.ofMillis(100));
    first.handle(
        kind,
        work -> {
          running.countDown();
          new CountDownLatch(1).await();
        });
    Set<String> bySecond = ConcurrentHashMap.newKeySet();
    Worker.Builder second = worker("shared").handle(kind, work -> bySecond.add(work.payload()));

    try (Worker leaver = first.start()) {
      client.enqueue(kind.job("long"));
      eventually(() -> running.getCount() == 0);
      try (Worker stayer = second.start()) {
        client.enqueue(kind.job("short"));
        eventually(() -> bySecond.contains("short"));
        leaver.close();
        eventually(() -> bySecond.contains("long"));
        assertThat(stayer.failure()).isEmpty();
      }
      assertThat(leaver.failure()).isEmpty();
    }
  }

  private static Worker.Builder worker(String pool) {
    return Worker.builder(connection).pool(pool);
  }

  private static void eventually(Callable<Boolean> condition) {
    await().atMost(PATIENCE).until(condition);
  }
}
