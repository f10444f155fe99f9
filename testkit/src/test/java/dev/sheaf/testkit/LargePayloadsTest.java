package dev.sheaf.testkit;

import static dev.sheaf.testkit.Fixtures.submit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sheaf.client.BatchKind;
import dev.sheaf.client.Enqueue;
import dev.sheaf.client.InvalidEnqueueException;
import dev.sheaf.client.JobKind;
import dev.sheaf.client.JobStatus;
import dev.sheaf.client.Key;
import dev.sheaf.client.UniqueWhile;
import dev.sheaf.protocol.internal.enqueue.PayloadRef;
import dev.sheaf.protocol.internal.json.Json;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class LargePayloadsTest {
  record Page(String text, List<String> ids) {}

  private static final String BIG = "é😀\n".repeat(300_000);
  private static final JobKind<Page> PAGE = JobKind.of("page", Page.class);
  private static final BatchKind<Page, String> PAGES = PAGE.batch(".ids", String.class).limit(3);

  private final TestSheaf sheaf = TestSheaf.create();
  private final List<List<String>> batches = new ArrayList<>();

  @Test
  void payloadCanBeReadThroughDeathAndRunsAfterARetry() {
    Page page = new Page(BIG, List.of());
    List<Page> seen = new ArrayList<>();
    sheaf.handle(
        PAGE,
        work -> {
          seen.add(work.payload());
          if (seen.size() == 1) {
            throw new IllegalStateException("no");
          }
        });
    String id = submit(sheaf, PAGE.job(page).retryLimit(0)).id();
    sheaf.runReady();

    assertThat(sheaf.dead().get(0).has("payload")).isFalse();
    assertThat(sheaf.dead().get(0).get("payload_bytes").asInt()).isGreaterThan(2_400_000);
    assertThat(sheaf.client().job(id).orElseThrow().payload(Page.class)).isEqualTo(page);
    assertThat(sheaf.jobs()).map(PAGE::payloadOf).containsExactly(page);
    assertThatThrownBy(sheaf.client().retry(id).orElseThrow()::payload)
        .hasMessageContaining("was not fetched");
    assertThat(sheaf.runReady()).map(PAGE::payloadOf).containsExactly(page);
    assertThat(seen).containsExactly(page, page);
  }

  @Test
  void largeItemIsABatchOfOneBetweenItsNeighbours() {
    sheaf.handle(PAGES, batch -> batches.add(batch.values()));
    submit(sheaf, PAGES.job(new Page("", List.of("a"))));
    submit(sheaf, PAGES.job(new Page("", List.of("b", BIG, "c"))));
    submit(sheaf, PAGES.job(new Page("", List.of("d"))));
    sheaf.runReady();

    assertThat(batches).containsExactly(List.of("a", "b"), List.of(BIG), List.of("c", "d"));
  }

  @Test
  void listInALargePayloadKeepsItsLimitAndItsVerdicts() {
    sheaf.handle(
        PAGES,
        batch -> {
          assertThat(batch.payload().text()).isEqualTo(BIG);
          batches.add(batch.values());
          if (batches.size() == 1) {
            batch.items().get(1).retry("later");
          }
        });
    submit(sheaf, PAGES.dedupBy(".").job(new Page(BIG, List.of("e", "a", "b", "c", "d", "e"))));
    sheaf.runReady();
    sheaf.advance(Duration.ofHours(2));
    sheaf.runReady();

    assertThat(batches).containsExactly(List.of("a", "b", "c"), List.of("d", "e"), List.of("b"));
  }

  @Test
  void derivedUniqueKeyIsSharedWithSmallPayloads() {
    JobKind<Page> unique = PAGE.unique(Key.only(".ids"), UniqueWhile.QUEUED);

    assertThat(submit(sheaf, unique.job(new Page(BIG, List.of("a")))).duplicate()).isFalse();
    assertThat(submit(sheaf, unique.job(new Page("", List.of("a")))).duplicate()).isTrue();
    assertThat(submit(sheaf, unique.job(new Page(BIG, List.of("b")))).duplicate()).isFalse();
  }

  @Test
  void resendSuppliesOnlyThePartsThatAreMissing() {
    sheaf.handle(PAGES, batch -> batches.add(batch.values()));
    Enqueue whole = PAGES.job(new Page("", List.of("a", BIG, "b"))).idempotencyKey("k");
    // What is left of a send that failed after two parts.
    submit(sheaf, PAGES.job(new Page("", List.of("a", BIG))).idempotencyKey("k"));

    assertThat(submit(sheaf, whole).duplicate()).isFalse();
    assertThat(submit(sheaf, whole).duplicate()).isTrue();
    sheaf.runReady();
    assertThat(batches).containsExactly(List.of("a"), List.of(BIG), List.of("b"));
  }

  @Test
  void directQueueRefusesIt() {
    TestSheaf direct = TestSheaf.create(sheaf.clock().instant(), "out");

    assertThatThrownBy(() -> submit(direct, Enqueue.of("t", BIG).queue("out")))
        .cause()
        .isInstanceOf(InvalidEnqueueException.class)
        .hasMessageContaining("direct");
  }

  @Test
  void jobWhoseChunksAreMissingDiesAndCanStillBeLookedAt() {
    long now = sheaf.clock().millis();
    ObjectNode json = Json.object().put("type", "t");
    json.set(
        PayloadRef.FIELD, new PayloadRef("p", 0, List.of(7L), 9, "0".repeat(64), now, 1).toJson());
    String id = submit(sheaf, Enqueue.fromJson(json.toString())).id();

    sheaf.handleOthers(work -> {}).runReady();

    assertThat(sheaf.client().job(id).orElseThrow().status()).isEqualTo(JobStatus.DEAD);
    assertThat(sheaf.client().errors(id).get(0).message()).contains("p is missing");
  }
}
