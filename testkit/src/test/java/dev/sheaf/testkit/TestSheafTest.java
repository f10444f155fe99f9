package dev.sheaf.testkit;

import static dev.sheaf.testkit.Fixtures.KIND;
import static dev.sheaf.testkit.Fixtures.ids;
import static dev.sheaf.testkit.Fixtures.payloads;
import static dev.sheaf.testkit.Fixtures.submit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.client.Batching;
import dev.sheaf.client.Enqueue;
import dev.sheaf.client.InvalidEnqueueException;
import dev.sheaf.client.JobKind;
import dev.sheaf.client.Key;
import dev.sheaf.client.Receipt;
import dev.sheaf.client.UniqueWhile;
import dev.sheaf.testkit.Fixtures.Ids;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import org.junit.jupiter.api.Test;

/** The test kit's own rules, and the Java client as a user's test drives it. */
class TestSheafTest {
  private static final String NUMBERS = "[-0.0,-0,1e-06,1E+2,1e2,1.0,0.0000001]";

  private final TestSheaf sheaf = TestSheaf.create();

  @Test
  void anAssertionInAHandlerFailsTheTest() {
    sheaf.handleOthers(work -> assertThat(work.payload().asInt()).isEqualTo(2));
    submit(sheaf, "1", "");
    assertThatThrownBy(sheaf::runReady).isInstanceOf(AssertionError.class);
  }

  @Test
  void handlerThatMovesTheClockKeepsItsLease() {
    sheaf.handleOthers(work -> sheaf.advance(Duration.ofMinutes(5)));
    submit(sheaf, "1", "");
    sheaf.runNext();
    assertThat(sheaf.jobs()).isEmpty();
  }

  @Test
  void numbersReachTheHandlerAndTheDeadTopicAsWritten() {
    List<String> seen = new ArrayList<>();
    TestSheaf sheaf =
        TestSheaf.create()
            .handleOthers(
                work -> {
                  seen.add(work.payload().toString());
                  throw new IllegalStateException("no");
                });
    Receipt receipt = submit(sheaf, NUMBERS, "'retry_limit':0");
    assertThat(sheaf.client().job(receipt.id()).orElseThrow().toJson()).contains(NUMBERS);
    sheaf.runReady();
    assertThat(seen).containsExactly(NUMBERS);
    assertThat(sheaf.dead()).map(job -> job.get("payload").toString()).containsExactly(NUMBERS);
  }

  @Test
  void derivedUniqueKeysCarryTheTypeAndFollowTheirPaths() {
    BiPredicate<Key, Enqueue> collides =
        (key, other) -> {
          TestSheaf fresh = TestSheaf.create();
          submit(fresh, Enqueue.of("t", Map.of("a", 1, "b", 1)).unique(key, UniqueWhile.QUEUED));
          return submit(fresh, other.unique(key, UniqueWhile.QUEUED)).duplicate();
        };
    List<Key> keys = List.of(Key.of("k"), Key.wholePayload(), Key.only(".a"), Key.except(".a"));
    assertThat(keys)
        .map(key -> collides.test(key, Enqueue.of("t", Map.of("a", 1, "b", 2))))
        .containsExactly(true, false, true, false);
    assertThat(keys)
        .map(key -> collides.test(key, Enqueue.of("u", Map.of("a", 1, "b", 1))))
        .containsExactly(true, false, false, false);
  }

  @Test
  void directQueueIsReadFromItsTopic() {
    TestSheaf direct = TestSheaf.create(sheaf.clock().instant(), "out");
    submit(direct, NUMBERS, "'queue':'out'");
    assertThat(direct.direct("out"))
        .map(job -> job.get("payload").toString())
        .containsExactly(NUMBERS);
  }

  @Test
  void refusalByTheServiceFailsTheSubmitAndIsRecorded() {
    String batch = "'batch':{'key':'k','when':'true','fold':'$existing + $new'}";
    assertThatThrownBy(() -> submit(sheaf, "true", batch))
        .cause()
        .isInstanceOf(InvalidEnqueueException.class)
        .hasMessageContaining("batch.fold");
    assertThat(sheaf.rejected()).hasSize(1);
  }

  @Test
  void timesAndKeysSetInJavaReachTheJob() {
    Instant start = sheaf.clock().instant();
    Enqueue later =
        Enqueue.of("t", 1).runAt(start.plusSeconds(60)).maxLatency(Duration.ofSeconds(5));
    assertThat(submit(sheaf, later).deadline()).isEqualTo(start.plusSeconds(65));
    assertThat(submit(sheaf, Enqueue.of("t", 1).orderKey("k")).toJson())
        .contains("\"order_key\":\"k\"");
    for (UniqueWhile scope : UniqueWhile.values()) {
      assertThat(submit(sheaf, KIND.unique(Key.of(scope.name()), scope).job(ids(1))).toJson())
          .containsIgnoringCase("\"unique_while\":\"" + scope + "\"");
    }
  }

  @Test
  void batchingSetInJavaReachesTheBatch() {
    Batching batching = Batching.list(".", 5).dedup().bisect().maxDelay(Duration.ofSeconds(60));
    sheaf.handleOthers(work -> work.payload().required(9));
    submit(sheaf, Enqueue.of("t", List.of(2, 1)).batch(batching));
    Receipt second = submit(sheaf, Enqueue.of("t", List.of(1)).batch(batching));
    assertThat(second.folded()).isTrue();
    assertThat(second.items()).isEqualTo(2);
    assertThat(second.batch().orElseThrow().sealed()).isFalse();
    assertThat(sheaf.runReady()).isEmpty();
    sheaf.advance(Duration.ofSeconds(60));
    assertThat(payloads(sheaf.runReady())).containsExactly("[1,2]");
    assertThat(payloads(sheaf.jobs())).containsExactly("[1]", "[2]");
  }

  @Test
  void clientPausesAQueueAndCannotRetryACompletedJob() {
    JobKind<Ids> kind = KIND.retention(Duration.ofMinutes(1), Duration.ZERO);
    sheaf.handle(kind, work -> {});
    sheaf.client().pause("default");
    String id = submit(sheaf, kind.job(ids(1))).id();
    assertThat(sheaf.runReady()).isEmpty();
    sheaf.client().resume("default");
    assertThat(sheaf.runReady()).hasSize(1);
    assertThatThrownBy(() -> sheaf.client().retry(id)).hasMessageContaining("is completed");
  }
}
