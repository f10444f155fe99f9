package dev.sheaf.proof.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sheaf.client.Job;
import dev.sheaf.client.JobKind;
import dev.sheaf.client.JobStatus;
import dev.sheaf.client.Receipt;
import dev.sheaf.protocol.internal.json.Json;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** What happens to jobs when a worker's process is told to stop, or dies. */
class WorkerProcessIT {
  private static Sheaf sheaf;

  @BeforeAll
  static void start() {
    sheaf = Sheaf.start(1);
  }

  @AfterAll
  static void stop() {
    sheaf.close();
  }

  /** Quick jobs teach the worker to ask ahead, so that the next four come in one delivery. */
  private static List<Receipt> prefetch(ScriptedWorker worker, String queue, String first) {
    JobKind<String> kind =
        JobKind.of("t", String.class)
            .queue(queue)
            .retryLimit(0)
            .retention(Duration.ofHours(1), Duration.ofHours(1));
    sheaf.submitAll(Stream.generate(() -> kind.job("warm")).limit(64));
    Sheaf.eventually()
        .until(() -> sheaf.metric("sheaf.results", "queue", queue, "outcome", "completed") == 64);
    sheaf.client().pause(queue);
    List<Receipt> receipts = sheaf.submitAll(Stream.of(first, "a", "b", "c").map(kind::job));
    worker.started().clear();
    sheaf.client().resume(queue);
    return receipts;
  }

  private static Job job(String id) {
    return sheaf.client().job(id).orElseThrow();
  }

  private static boolean wasLeased(Receipt receipt) {
    return Json.read(job(receipt.id()).toJson()).has("dequeued_at");
  }

  @Test
  void sigtermFinishesTheRunningJobAndHandsBackThePrefetchedInTheirPlace() throws Exception {
    List<Receipt> receipts;
    try (ScriptedWorker worker = new ScriptedWorker(sheaf, "term")) {
      receipts = prefetch(worker, "term", "hold");
      await()
          .atMost(Sheaf.PATIENCE)
          .pollInterval(Duration.ofMillis(2))
          .until(() -> worker.started().contains("hold"));
      worker.sigterm();
      Sheaf.eventually()
          .until(
              () ->
                  sheaf.metric("sheaf.workers", "pool", "term") == 0
                      && receipts.stream()
                          .skip(1)
                          .allMatch(receipt -> job(receipt.id()).status() == JobStatus.READY));
      assertThat(worker.isAlive()).isTrue();
      worker.release();
      Sheaf.eventually().until(() -> !worker.isAlive());
      assertThat(worker.started()).containsExactly("hold");
    }
    Sheaf.eventually().until(() -> job(receipts.get(0).id()).status() == JobStatus.COMPLETED);
    for (Receipt receipt : receipts.subList(1, 4)) {
      assertThat(wasLeased(receipt)).isTrue();
      assertThat(job(receipt.id()))
          .extracting(Job::status, Job::attempts, Job::deadline)
          .containsExactly(JobStatus.READY, 0, receipt.deadline());
    }
  }

  @Test
  void jobThatKillsItsWorkerEveryTimeEndsDeadAndItsNeighboursComplete() throws Exception {
    ScriptedWorker worker = new ScriptedWorker(sheaf, "poison");
    try {
      List<Receipt> receipts = prefetch(worker, "poison", "halt");
      long giveUp = System.nanoTime() + Duration.ofMinutes(5).toNanos();
      Predicate<Receipt> finished =
          receipt ->
              Set.of(JobStatus.COMPLETED, JobStatus.DEAD).contains(job(receipt.id()).status());
      while (!receipts.stream().allMatch(finished) && System.nanoTime() < giveUp) {
        ScriptedWorker current = worker;
        Sheaf.eventually()
            .pollInterval(Duration.ofMillis(250))
            .until(() -> !current.isAlive() || receipts.stream().allMatch(finished));
        if (!worker.isAlive()) {
          worker = new ScriptedWorker(sheaf, "poison");
        }
      }
      assertThat(receipts)
          .map(receipt -> job(receipt.id()).status())
          .containsExactly(
              JobStatus.DEAD, JobStatus.COMPLETED, JobStatus.COMPLETED, JobStatus.COMPLETED);
      assertThat(receipts).allMatch(WorkerProcessIT::wasLeased);
      assertThat(sheaf.client().errors(receipts.get(0).id()))
          .hasSize(5)
          .allMatch(error -> error.errorType().equals(Optional.of("stalled")));
    } finally {
      worker.close();
    }
  }
}
