package dev.sheaf.proof.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.client.BatchKind;
import dev.sheaf.client.Batching;
import dev.sheaf.client.JobKind;
import dev.sheaf.client.JobStatus;
import dev.sheaf.client.Key;
import dev.sheaf.client.Receipt;
import dev.sheaf.protocol.internal.wire.JobId;
import dev.sheaf.worker.Worker;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The order of work, across shards, on a real broker. */
class DeadlineIT {
  private static final int JOB_MS = 200;

  private static Sheaf sheaf;

  @BeforeAll
  static void start() {
    sheaf = Sheaf.start(8);
  }

  @AfterAll
  static void stop() {
    sheaf.close();
  }

  @Test
  void singleSlotRunsABacklogFromAllShardsInDeadlineOrder() throws InterruptedException {
    JobKind<Integer> kind = JobKind.of("minutes", Integer.class).queue("order");
    List<Integer> minutes = new ArrayList<>(IntStream.rangeClosed(1, 40).boxed().toList());
    Collections.shuffle(minutes, new Random(1));
    // A batch key of its own for each job fixes its shard.
    List<Receipt> receipts =
        sheaf.submitAll(
            minutes.stream()
                .map(
                    n ->
                        kind.job(n)
                            .maxLatency(Duration.ofMinutes(n))
                            .batch(Batching.custom(Key.of("key" + n), "false", "$new"))));
    assertThat(receipts.stream().map(receipt -> JobId.parse(receipt.id()).shard()).distinct())
        .hasSize(8);

    List<Integer> ran = new CopyOnWriteArrayList<>();
    JobKind<Integer> probe = JobKind.of("probe", Integer.class).queue("probe");
    Semaphore probed = new Semaphore(0);
    long slowestMs = 0;
    try (Worker prober =
        sheaf.worker(w -> w.pool("probes").handle(probe, work -> probed.release()))) {
      timeToStart(probe, probed);
      try (Worker worker =
          sheaf.worker(
              w ->
                  w.handle(
                      kind,
                      work -> {
                        ran.add(work.payload());
                        // The job's own work, not a wait of the test's.
                        Thread.sleep(JOB_MS);
                      }))) {
        for (long end = System.nanoTime() + TimeUnit.MINUTES.toNanos(2);
            ran.size() < minutes.size() && System.nanoTime() < end; ) {
          slowestMs = Math.max(slowestMs, timeToStart(probe, probed));
        }
      }
    }

    // The promise: the order is exact but for the job in the slot, and for two round trips' worth
    // or
    // 100 ms. A probe's way to its handler takes longer than a round trip, pauses of the machine
    // included. ScenarioTest has no such pauses, and requires the very order.
    int onItsWay = 1 + (int) Math.ceil(Math.max(100.0, 2 * slowestMs) / JOB_MS);
    assertThat(ran).startsWith(1).containsExactlyInAnyOrderElementsOf(minutes);
    for (int place = 0; place < ran.size(); place++) {
      int started = ran.get(place);
      assertThat(ran.subList(place, ran.size()))
          .filteredOn(later -> later < started)
          .as("jobs that %d overtook in %s", started, ran)
          .hasSizeLessThanOrEqualTo(onItsWay);
    }
  }

  /** The example of a job due at minute 10 and one due at minute 11, in seconds. */
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void earlierStartWinsWhenIdleAndEarlierDeadlineWhenBusy(boolean busy) throws Exception {
    JobKind<String> kind = JobKind.of("example", String.class).queue("example-" + busy);
    List<String> ran = new CopyOnWriteArrayList<>();
    CountDownLatch free = new CountDownLatch(busy ? 1 : 0);
    try (Worker worker =
        sheaf.worker(
            w ->
                w.handle(
                    kind,
                    work -> {
                      ran.add(work.payload());
                      free.await();
                    }))) {
      sheaf.submit(kind.job("first"));
      Sheaf.eventually().until(() -> ran.size() == 1);
      Instant now = Instant.now();
      sheaf.submit(kind.job("ten").runAt(now.plusSeconds(1)).maxLatency(Duration.ofMinutes(5)));
      String eleven =
          sheaf.submit(kind.job("eleven").runAt(now.plusSeconds(6)).maxLatency(Duration.ZERO)).id();
      if (busy) {
        Sheaf.eventually()
            .until(
                () ->
                    sheaf.client().job(eleven).orElseThrow().status() == JobStatus.READY
                        && sheaf.metric("sheaf.overdue.seconds", "queue", kind.queue()) > 0);
        free.countDown();
      }
      Sheaf.eventually().until(() -> ran.size() == 3);
    }
    assertThat(ran)
        .isEqualTo(busy ? List.of("first", "eleven", "ten") : List.of("first", "ten", "eleven"));
  }

  @Test
  void nothingStartsBeforeItsRunAtEvenWithTheSameKey() {
    BatchKind<String[], String> kind =
        JobKind.of("later", String[].class).queue("later").batch(".", String.class).limit(9);
    Map<List<String>, Instant> started = new ConcurrentHashMap<>();
    try (Worker worker =
        sheaf.worker(w -> w.handle(kind, batch -> started.put(batch.values(), Instant.now())))) {
      Instant runAt = Instant.now().plusSeconds(6);
      sheaf.submitAll(
          Stream.of(kind.job(new String[] {"later"}).runAt(runAt), kind.job(new String[] {"now"})));
      Sheaf.eventually().until(() -> started.size() == 2);
      assertThat(started).containsOnlyKeys(List.of("now"), List.of("later"));
      assertThat(started.get(List.of("later"))).isAfterOrEqualTo(runAt);
    }
  }

  private static long timeToStart(JobKind<Integer> probe, Semaphore started)
      throws InterruptedException {
    long sent = System.nanoTime();
    sheaf.submit(probe.job(0));
    assertThat(started.tryAcquire(2, TimeUnit.MINUTES)).as("a probe has started").isTrue();
    return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - sent);
  }
}
