package dev.sheaf.engine.internal.shard;

import static dev.sheaf.engine.internal.memory.MemoryService.BACKOFF;
import static dev.sheaf.engine.internal.memory.MemoryService.START;
import static dev.sheaf.engine.internal.memory.MemoryService.TOPICS;
import static dev.sheaf.engine.internal.memory.MemoryService.payloads;
import static dev.sheaf.engine.internal.memory.MemoryService.utf8;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.engine.internal.memory.MemoryService;
import dev.sheaf.protocol.internal.enqueue.PayloadRef;
import dev.sheaf.protocol.internal.wire.Answer;
import dev.sheaf.protocol.internal.wire.Command;
import dev.sheaf.protocol.internal.wire.Failure;
import dev.sheaf.protocol.internal.wire.Mail;
import dev.sheaf.protocol.internal.wire.Outcome;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChunksTest {
  private static final String BATCH = "'batch':{'limit':9,'key':'k','bisect':true}";

  private final MemoryService service = new MemoryService();

  @Test
  void chunksOutliveDeathAndGoWithTheirJob() {
    service.accept(large("a", 1, "'retention':{'completed_ms':0,'dead_ms':5000}"));
    service.runReady(job -> Outcome.killed(Failure.of("no")));
    JsonNode dead = service.read(TOPICS.dead()).get(0);
    assertThat(dead.get("payload_bytes").asInt()).isEqualTo(1_000_000);
    assertThat(dead.has("payload")).isFalse();
    assertThat(tombstones()).isEmpty();
    assertThat(inUse("a", "b")).containsExactly("a");

    service.cluster.advance(5_000);
    assertThat(tombstones()).containsExactly("a/0", "a/1");
    assertThat(inUse("a")).isEmpty();
  }

  @Test
  void halvesShareThePayloadUntilTheLastHasGone() {
    service.accept(large("a", 4, BATCH + "," + BACKOFF));
    service.runReady(job -> Outcome.failed(Failure.of("no")));
    service.cluster.advance(11_000);
    Mail.Leased first = service.lease();
    service.cluster.report(first, Outcome.done());
    assertThat(tombstones()).isEmpty();

    assertThat(payloads(service.runReady())).containsExactly("[2,3]");
    assertThat(tombstones()).containsExactly("a/0", "a/1");
  }

  @Test
  void duplicateFreesItsOwnChunksAndNotTheFirstOnes() {
    String once = "'idempotency_key':'k'";
    service.accept(large("a", 1, once));
    assertThat(service.accept(large("a", 1, once)).duplicate()).isTrue();
    assertThat(service.accept(large("b", 1, once)).duplicate()).isTrue();

    assertThat(tombstones()).containsExactly("b/0", "b/1");
  }

  @Test
  void largeItemIsABatchOfOneBetweenItsNeighbours() {
    service.enqueue("[7]", BATCH);
    service.accept(large("a", 1, BATCH));
    service.enqueue("[8]", BATCH);

    assertThat(service.runReady())
        .map(job -> job.policy().large() != null ? "large" : payloads(List.of(job)).get(0))
        .containsExactly("[7]", "large", "[8]");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          'queue':'direct'                              | is direct, and takes no payload above 900000 bytes
          'batch':{'key':'k','when':'true','fold':'1'}  | cannot go with a custom fold
          'batch':{'limit':1}                           | batch.key must be given as a string
          'unique_key':{}                               | unique_key must be given as a string
          'payload':1                                   | give only one
          """)
  void refusalNamesTheCause(String field, String cause) {
    assertThat(refusalOf(large("a", 1, field))).contains(cause);
  }

  @Test
  void enqueueMustComeWithinAnHourOfItsChunks() {
    service.cluster.advance(3_600_000);
    service.accept(large("a", 1, BATCH));
    service.cluster.advance(1);

    assertThat(refusalOf(large("b", 1, BATCH))).contains("more than an hour");
  }

  @Test
  void oneRecordCannotClaimEndlessItems() {
    String one = large("a", 100_000, "'batch':{'limit':100000,'key':'k'}");
    List<Answer> answers =
        service.produce(utf8("[" + String.join(",", Collections.nCopies(1_000, one)) + "]"));

    assertThat(answers).hasSize(1_000).filteredOn(Answer.Accepted.class::isInstance).hasSize(10);
  }

  private String refusalOf(String enqueue) {
    return ((Answer.Refused) service.produce(utf8(enqueue)).get(0)).refusal().getMessage();
  }

  private List<String> tombstones() {
    return service.cluster.drain(TOPICS.chunks()).stream()
        .map(key -> new String(key, UTF_8))
        .toList();
  }

  private List<String> inUse(String... ids) {
    return IntStream.range(0, 4)
        .mapToObj(shard -> service.ask(shard, new Command.PayloadsInUse(List.of(ids))))
        .flatMap(answer -> ((Answer.PayloadsInUse) answer).ids().stream())
        .toList();
  }

  private static String large(String id, int items, String fields) {
    PayloadRef ref =
        new PayloadRef(id, 0, List.of(5L, 6L), 1_000_000, "0".repeat(64), START, items);
    return ("{'type':'t','payload_ref':" + ref.toJson() + "," + fields + "}").replace('\'', '"');
  }
}
