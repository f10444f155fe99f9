package dev.sheaf.testkit;

import static dev.sheaf.testkit.Fixtures.submit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.client.BatchKind;
import dev.sheaf.client.InvalidEnqueueException;
import dev.sheaf.client.Job;
import dev.sheaf.client.JobKind;
import dev.sheaf.worker.Batch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ConfiguredSheafTest {
  record Push(String account, List<String> devices) {}

  private static final JobKind<Push> PLAIN = JobKind.of("push", Push.class);
  private static final BatchKind<Push, String> PUSH =
      PLAIN.batch(".devices", String.class).configured();
  private static final String BIG = "x".repeat(1_000_000);
  private static final String FILE =
      """
      types:
        push:
          queue: push
          tenant: {path: .account}
          batch: {limit: 3, path: .devices}
      """;

  private final TestSheaf sheaf = TestSheaf.create();
  private final List<String> ran = new ArrayList<>();

  private static Push push(String account, String... devices) {
    return new Push(account, List.of(devices));
  }

  private void record(Batch<Push, String> batch) {
    ran.add(batch.job().tenant().orElse("-") + batch.values());
  }

  @Test
  void kindSendsOnlyWhatWasSetAndTheConfigurationSuppliesTheRest(@TempDir Path directory)
      throws IOException {
    sheaf.configure(Files.writeString(directory.resolve("sheaf.yaml"), FILE));
    sheaf.handle(PUSH, this::record).queues("push");

    for (Push push : List.of(push("a", "1"), push("b", "2"), push("a", "3"))) {
      submit(sheaf, PUSH.job(push));
    }
    submit(sheaf, PUSH.job(push("a", "4")).unbatched());
    submit(sheaf, PUSH.tenant("c").job(push("a", "5")));
    sheaf.runReady();

    assertThat(PUSH.job(push("a")).toJson())
        .isEqualTo("{\"type\":\"push\",\"payload\":{\"account\":\"a\",\"devices\":[]}}");
    assertThat(ran).containsExactlyInAnyOrder("a[1, 3]", "b[2]", "a[4]", "c[5]");
  }

  @Test
  void laterEnqueueGetsTheNewEntryAndAMistakeChangesNothing() {
    sheaf.configure(FILE);
    submit(sheaf, PUSH.job(push("a", "1")));
    sheaf.configure(FILE.replace("queue: push", "queue: other"));
    assertThatThrownBy(() -> sheaf.configure(FILE.replace("limit", "limt")))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageStartingWith("line 5, in types.push: unknown field \"batch.limt\"");
    submit(sheaf, PUSH.job(push("a", "2")));

    assertThat(sheaf.jobs()).map(Job::queue).containsExactlyInAnyOrder("push", "other");
  }

  @Test
  void clientLeavesToTheServiceWhatADefaultMayComplete() {
    assertThatThrownBy(() -> submit(sheaf, "1", "'unique_while':'active'"))
        .hasMessageContaining("needs a unique_key");
    assertThat(sheaf.rejected()).hasSize(1);
    assertThatThrownBy(() -> submit(sheaf, "1", "'unique_while':'ever'"))
        .isInstanceOf(InvalidEnqueueException.class);

    sheaf.configure("types: {t: {unique_key: {}}}");

    assertThat(submit(sheaf, "1", "'unique_while':'active'").duplicate()).isFalse();
    assertThat(submit(sheaf, "1", "'unique_while':'active'").duplicate()).isTrue();
  }

  @Test
  void refusalNamesTheDefaultThatCausedIt() {
    sheaf.configure(FILE);

    assertThatThrownBy(() -> submit(sheaf, PUSH.job(push(null, "1"))))
        .hasMessageContaining("tenant is a default of type \"push\"");
    assertThatThrownBy(() -> submit(sheaf, PUSH.job(push("a", BIG))))
        .hasMessageContaining("must state its own batch");
  }

  @Test
  void everyPartOfALongListHasTheTenantOfTheWhole() {
    BatchKind<Push, String> kind =
        PLAIN.batch(".devices", String.class).limit(3).tenantAt(".devices[0]");
    sheaf.configure(FILE);

    submit(sheaf, kind.job(push("a", "first", BIG, "last")));

    assertThat(sheaf.jobs())
        .map(job -> job.tenant().orElseThrow())
        .hasSize(3)
        .containsOnly("first");
  }

  @Test
  void largePayloadHasTheTenantAtItsPath() {
    assertThat(submit(sheaf, "{'of':7.0,'text':'" + BIG + "'}", "'tenant':{'path':'.of'}").tenant())
        .contains("7");
    assertThatThrownBy(() -> submit(sheaf, PLAIN.tenantAt(".account").job(push(BIG))))
        .hasMessageContaining("a tenant may have 255");
  }

  @Test
  void kindIsCheckedWhereItIsDeclared() {
    assertThatThrownBy(() -> PUSH.tenantAt(".acount"))
        .hasMessageContaining("did you mean \"account\"");
    assertThatThrownBy(() -> PLAIN.tenantAt(".devices"))
        .hasMessageContaining("not text or a number");
    assertThatThrownBy(() -> PLAIN.tenant("")).hasMessage("tenant is empty");
    assertThatThrownBy(PUSH::dedup).hasMessageContaining("comes whole from the configuration");
  }

  @Test
  void rateGoesByTheTestsClockAndCanBeLifted() {
    sheaf.configure("queues: {default: {rate: {jobs: 5, per: 1s}}}").handle(PLAIN, work -> {});
    for (int i = 0; i < 100; i++) {
      submit(sheaf, PLAIN.job(push("a")));
    }

    int started = 0;
    for (int step = 0; step < 200; step++) {
      started += sheaf.runReady().size();
      sheaf.advance(Duration.ofMillis(50));
    }

    assertThat(started).isBetween(45, 52);
    assertThat(sheaf.configure("{}").runReady()).hasSize(100 - started);
  }

  @Test
  void quietTenantIsNotKeptBehindABusyOne() {
    sheaf.handle(PUSH, this::record);
    for (int i = 0; i < 200; i++) {
      submit(sheaf, PUSH.tenantAt(".account").job(push("busy")));
    }
    sheaf.advance(Duration.ofSeconds(1));
    submit(sheaf, PUSH.job(push("")).tenant("quiet"));

    sheaf.runReady();

    assertThat(ran.indexOf("quiet[]")).isBetween(0, 10);
  }

  @Test
  void throttleHoldsTheQueueAndSpendsNoAttempt() {
    sheaf.handle(
        PLAIN,
        work -> {
          ran.add(work.payload().account());
          if (ran.size() == 1) {
            work.throttle(Duration.ofSeconds(30));
          }
        });
    submit(sheaf, PLAIN.retryLimit(0).job(push("a")));
    submit(sheaf, PLAIN.retryLimit(0).job(push("b")));

    assertThat(sheaf.runReady()).hasSize(1);
    sheaf.advance(Duration.ofSeconds(29));
    assertThat(sheaf.runReady()).isEmpty();
    sheaf.advance(Duration.ofSeconds(1));
    assertThat(sheaf.runReady()).hasSize(2);
    assertThat(sheaf.dead()).isEmpty();
  }

  @Test
  void directQueueTakesNoLimits() {
    TestSheaf direct = TestSheaf.create(sheaf.clock().instant(), "raw");

    assertThatThrownBy(() -> direct.configure("queues: {raw: {concurrency: 1}}"))
        .hasMessage("queue \"raw\" is direct, and takes no limits");
  }
}
