package dev.sheaf.testkit;

import static dev.sheaf.testkit.Fixtures.BACKOFF;
import static dev.sheaf.testkit.Fixtures.KIND;
import static dev.sheaf.testkit.Fixtures.batched;
import static dev.sheaf.testkit.Fixtures.ids;
import static dev.sheaf.testkit.Fixtures.submit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.sheaf.client.BatchKind;
import dev.sheaf.client.Job;
import dev.sheaf.client.JobError;
import dev.sheaf.client.JobKind;
import dev.sheaf.client.JobStatus;
import dev.sheaf.testkit.Fixtures.Ids;
import dev.sheaf.worker.Batch;
import dev.sheaf.worker.Handler;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What a handler does with its job reaches the shard as the outcome that it means. */
class HandlerOutcomesTest {
  private final TestSheaf sheaf = TestSheaf.create();
  private final List<List<Integer>> runs = new ArrayList<>();

  private void handle(BatchKind<Ids, Integer> kind, Handler<Batch<Ids, Integer>> handler) {
    sheaf.handle(
        kind,
        batch -> {
          runs.add(batch.values());
          handler.handle(batch);
        });
  }

  private void runThroughRetries() {
    while (!sheaf.runReady().isEmpty()) {
      sheaf.advance(BACKOFF);
    }
  }

  private List<String> deadPayloads() {
    return sheaf.dead().stream().map(job -> job.get("payload").get("ids").toString()).toList();
  }

  @Test
  void eachVerdictOnAnItemReachesTheShardWithItsReason() {
    BatchKind<Ids, Integer> kind = batched(KIND.retryLimit(0), 10).sorted();
    handle(
        kind,
        batch -> {
          batch.items().get(0).done();
          batch.items().get(1).reject("invalid");
          batch.items().get(2).retry("throttled");
        });
    String id = submit(sheaf, kind.job(ids(4, 3, 2, 1))).id();
    sheaf.runReady();
    assertThat(deadPayloads()).containsExactly("[2]", "[3]");
    assertThat(sheaf.dead().get(1).get("error").get("message").asText()).isEqualTo("throttled");
    Job rejected = sheaf.jobs().get(1);
    assertThat(rejected.parentId()).contains(id);
    assertThat(rejected.reasons()).containsExactly("invalid");
  }

  @Test
  void verdictsGivenBeforeAnExceptionStand() {
    BatchKind<Ids, Integer> kind = batched(KIND.retryLimit(1), 10);
    handle(
        kind,
        batch -> {
          batch.items().get(0).done();
          throw new IOException("down");
        });
    submit(sheaf, kind.job(ids(1, 2, 3)));
    runThroughRetries();
    assertThat(runs).containsExactly(List.of(1, 2, 3), List.of(2, 3));
    assertThat(deadPayloads()).containsExactly("[3]");
  }

  @Test
  void verdictsGivenBeforeAKillStand() {
    BatchKind<Ids, Integer> kind = batched(KIND, 10);
    handle(
        kind,
        batch -> {
          batch.items().get(0).done();
          batch.items().get(1).retry("later");
          batch.kill("hopeless");
        });
    String id = submit(sheaf, kind.job(ids(1, 2, 3))).id();
    sheaf.runReady();
    assertThat(deadPayloads()).containsExactly("[3]");
    assertThat(kind.itemsOf(sheaf.client().job(id).orElseThrow())).containsExactly(2);
  }

  @Test
  void itemThatDoesNotFitItsClassFailsAlone() {
    BatchKind<Ids, Integer> kind = batched(KIND, 10);
    handle(
        kind,
        batch -> {
          assertThat(batch.payload()).isEqualTo(ids(1, 2, 3));
          batch.items().get(1).reject("no");
        });
    String id =
        submit(
                sheaf,
                "{'ids':['one',1,2,{},3]}",
                "'batch':{'limit':9,'path':'.ids'},'retry_limit':1")
            .id();
    sheaf.runReady();
    sheaf.advance(Duration.ofMinutes(1));
    sheaf.runReady();
    assertThat(runs).containsExactly(List.of(1, 2, 3));
    assertThat(deadPayloads()).containsExactly("[2]", "[\"one\",{}]");
    assertThat(sheaf.client().errors(id))
        .hasSize(2)
        .allMatch(error -> error.message().startsWith("cannot read \"one\" as Integer"));
  }

  @Test
  void snoozeAndRetryAtSetWhenTheJobRunsAgain() {
    Instant start = sheaf.clock().instant();
    sheaf.handleOthers(
        work -> {
          if (work.payload().asInt() == 1) {
            work.snooze(Duration.ofMinutes(1));
          } else {
            work.retryAt(start.plusSeconds(120), "closed");
          }
        });
    List<String> ids = List.of(submit(sheaf, "1", "").id(), submit(sheaf, "2", "").id());
    sheaf.runReady();
    assertThat(ids)
        .map(id -> sheaf.client().job(id).orElseThrow())
        .extracting(Job::attempts, Job::readyAt)
        .containsExactly(tuple(0, start.plusSeconds(60)), tuple(1, start.plusSeconds(120)));
  }

  @Test
  void exceptionIsKeptWithItsClassAndCutShort() {
    sheaf.handleOthers(
        work -> {
          throw new IOException("x".repeat(10_000));
        });
    String id = submit(sheaf, "1", "").id();
    sheaf.runReady();
    JobError error = sheaf.client().errors(id).get(0);
    assertThat(error.errorType()).contains("java.io.IOException");
    assertThat(error.message().length() + error.backtrace().orElseThrow().length())
        .isBetween(4_000, 4_096);
  }

  @Test
  void unknownTypeIsAFailureAndADeadJobCanBeRetriedByHand() {
    sheaf.handle(JobKind.of("other", Ids.class), work -> {});
    String id = submit(sheaf, KIND.retryLimit(0).job(ids(1))).id();
    sheaf.runReady();
    assertThat(sheaf.client().errors(id).get(0).message()).contains("no handler for type \"t\"");
    assertThat(sheaf.client().retry(id).orElseThrow())
        .extracting(Job::status, Job::attempts)
        .containsExactly(JobStatus.READY, 0);
    assertThat(sheaf.client().delete(id)).isTrue();
    assertThat(sheaf.client().delete(id)).isFalse();
    assertThat(sheaf.client().retry("not an id")).isEmpty();
    assertThat(sheaf.runReady()).isEmpty();
  }
}
