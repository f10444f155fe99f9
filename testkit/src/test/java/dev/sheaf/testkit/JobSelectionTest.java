package dev.sheaf.testkit;

import static dev.sheaf.testkit.Fixtures.KIND;
import static dev.sheaf.testkit.Fixtures.payloads;
import static dev.sheaf.testkit.Fixtures.submit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.client.InvalidEnqueueException;
import dev.sheaf.client.Job;
import dev.sheaf.client.JobEdit;
import dev.sheaf.client.JobInfo;
import dev.sheaf.client.JobSelection;
import dev.sheaf.client.JobStatus;
import dev.sheaf.client.SheafClient;
import dev.sheaf.client.SheafException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class JobSelectionTest {
  private final TestSheaf sheaf = TestSheaf.create();
  private final SheafClient client = sheaf.client();
  private final JobSelection all = client.jobs();

  @Test
  void itemIsFoundInItsBatchWhichIsMovedAndRun() {
    String held = "'batch':{'limit':3,'path':'.ids','max_delay':'1h'}";
    IntStream.range(0, 8).forEach(id -> submit(sheaf, "{'ids':[" + id + "]}", held));
    sheaf.handle(KIND, work -> {}).queues("urgent");

    Job found = all.contains("7").stream().findAny().orElseThrow();
    JobInfo moved =
        client.edit(found.id(), JobEdit.create().queue("urgent").readyNow()).orElseThrow();

    assertThat(found.status()).isEqualTo(JobStatus.SCHEDULED);
    assertThat(moved.queue()).isEqualTo("urgent");
    assertThat(payloads(sheaf.runReady())).containsExactly("{'ids':[6,7]}");
  }

  @Test
  void eachFilterNarrowsByItsOwnField() {
    Instant later = sheaf.clock().instant().plusSeconds(60);
    submit(sheaf, "{'ids':[0]}", "'queue':'failing'");
    sheaf
        .handleOthers(
            work -> {
              throw new IllegalStateException("no");
            })
        .runReady();
    submit(sheaf, "1", "'tenant':'x'");
    submit(sheaf, "2", "'order_key':'x'");
    submit(sheaf, "3", "'unique_key':'x'");
    submit(sheaf, "[4]", "'batch':{'limit':2,'key':'x'}");
    submit(sheaf, "'x'", "'run_at':'" + later + "'");

    assertThat(found(all.tenant("x"))).containsExactly("1");
    assertThat(found(all.orderKey("x"))).containsExactly("2");
    assertThat(found(all.uniqueKey("x"))).containsExactly("3");
    assertThat(found(all.batchKey("x"))).containsExactly("[4]");
    assertThat(found(all.contains("x"))).containsExactly("'x'");
    assertThat(found(all.readyAt(later, null))).containsExactly("'x'");
    assertThat(found(all.attempts(1, 9))).containsExactly("{'ids':[0]}");
    assertThat(found(all.filter(". == 2"))).containsExactly("2");
    assertThat(found(all.status(JobStatus.SCHEDULED).type("t").queue("default")))
        .containsExactly("'x'");
    assertThat(all.search("x").count()).isEqualTo(5);
    assertThat(all.type("other").count() + all.queue().count()).isZero();
  }

  @Test
  void streamGivesEachMatchOnceOverManySteps() {
    IntStream.range(0, 2_500).forEach(i -> submit(sheaf, "" + i, ""));

    assertThat(all.stream().map(Job::id).toList()).hasSize(2_500).doesNotHaveDuplicates();
  }

  @Test
  void bulkChangesCountTheJobsThatTookThem() {
    submit(sheaf, "1", "");
    String ordered = submit(sheaf, "2", "'order_key':'o'").id();
    JobEdit off = JobEdit.create().readyAt(sheaf.clock().instant().plusSeconds(60));

    assertThat(all.edit(off)).isOne();
    assertThatThrownBy(() -> client.edit(ordered, off)).hasMessageContaining("order_key");
    assertThat(all.status(JobStatus.SCHEDULED).retry()).isOne();
    assertThat(all.contains("2").delete()).isOne();
    assertThat(client.edit(ordered, off)).isEmpty();
    assertThat(found(all.status(JobStatus.READY))).containsExactly("1");
  }

  @Test
  void editSetsAndResetsEachSetting() {
    String id = submit(sheaf, "1", "").id();
    String before = client.job(id).orElseThrow().toJson();

    client.edit(
        id,
        JobEdit.create()
            .maxLatency(Duration.ofSeconds(5))
            .retryLimit(2)
            .backoff(Duration.ofMillis(3), 1, Duration.ofMillis(4))
            .retention(Duration.ofMillis(6), Duration.ofMillis(7)));

    assertThat(client.job(id).orElseThrow().toJson().replace('"', '\''))
        .contains(
            "'max_latency':'5s'",
            "'retry_limit':2",
            "'base_ms':3",
            "'jitter_ms':4",
            "'completed_ms':6",
            "'dead_ms':7");
    client.edit(
        id,
        JobEdit.fromJson(
            "{\"max_latency\":null,\"retry_limit\":null,\"backoff\":null,\"retention\":null}"));
    assertThat(client.job(id).orElseThrow().toJson()).isEqualTo(before);
  }

  @Test
  void mistakeNamesItsCauseAndChangesNothing() {
    submit(sheaf, "1", "");

    assertThatThrownBy(all.contains("")::delete)
        .isInstanceOf(SheafException.class)
        .hasMessageContaining("contains is empty");
    assertThatThrownBy(all.filter("nope(")::delete)
        .isInstanceOf(SheafException.class)
        .hasMessageContaining("filter");
    assertThatThrownBy(() -> JobEdit.create().retryLimit(-1))
        .isInstanceOf(InvalidEnqueueException.class)
        .hasMessageContaining("retry_limit");
    assertThat(all.count()).isOne();
  }

  private static List<String> found(JobSelection selection) {
    return payloads(selection.stream().toList());
  }
}
