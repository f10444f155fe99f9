package dev.sheaf.proof.input;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.client.internal.send.Outgoing;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.wire.Answer;
import dev.sheaf.protocol.internal.wire.JobFilter;
import dev.sheaf.protocol.internal.wire.Outcome;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Each limit, at its value and one past it. {@link SmallHeapTest} runs these. */
class LimitCases {
  private final OneShard service = new OneShard();

  static Stream<Arguments> limits() {
    return Stream.of(
        limit("bytes of text", 900_000, n -> padded(n, "{'type':'t','payload':'%s'}", "x")),
        limit(
            "bytes of tiny values",
            900_000,
            n -> filled(n, "{'type':'t','payload':[%s{}]}", "{},")),
        limit(
            "bytes of tiny items",
            900_000,
            n ->
                filled(
                    n,
                    "{'type':'t','batch':{'limit':100000,'sorted':true},'payload':[%s0]}",
                    "1,")),
        limit("enqueues in a record", 1_000, n -> list(n, i -> job("'payload':1"))),
        limit(
            "batches by count",
            1_000,
            n -> job("'batch':{'limit':1},'payload':" + list(n, i -> "1"))),
        limit(
            "batches by size",
            1_000,
            n -> job("'batch':{'limit':9,'max_bytes':1},'payload':" + list(n, i -> "1"))),
        limit("nested lists", 100, n -> job("'payload':" + "[".repeat(n) + "]".repeat(n))),
        limit(
            "nested objects", 100, n -> job("'payload':" + "{'a':".repeat(n) + 1 + "}".repeat(n))),
        limit(
            "batch.limit",
            100_000,
            n ->
                job(
                    "'batch':{'dedup':true,'limit':"
                        + n
                        + "},'payload':"
                        + list(n, Integer::toString))),
        limit(
            "limit in jq",
            100_000,
            n ->
                custom(
                    "(($existing | .) + ($new | .)) | length <= " + n,
                    "$existing | . += ($new | .)")),
        limit(
            "batch.max_bytes",
            900_000,
            n -> job("'payload':[],'batch':{'limit':1,'max_bytes':" + n + "}")),
        limit("type", 255, n -> "{'payload':1,'type':'" + name(n) + "'}"),
        limit("queue", 255, n -> job("'payload':1,'queue':'" + name(n) + "'")),
        limit("unique_key", 255, n -> job("'payload':1,'unique_key':'" + name(n) + "'")),
        limit("order_key", 255, n -> job("'payload':1,'order_key':'" + name(n) + "'")),
        limit(
            "batch.key", 255, n -> job("'payload':[],'batch':{'limit':1,'key':'" + name(n) + "'}")),
        limit("batch.when", 2_048, n -> custom("true#" + "😀".repeat(n - 5), "$new")),
        limit("batch.fold", 2_048, n -> custom("true", "$new#" + "😀".repeat(n - 5))));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("limits")
  void limitIsReachedAndNotPassed(String what, int limit, IntFunction<String> record) {
    assertThat(service.produce(json(record.apply(limit + 1))))
        .singleElement()
        .isInstanceOfSatisfying(
            Answer.Refused.class,
            refused ->
                assertThat(refused.refusal().getMessage())
                    .containsPattern("(is|to) " + limit + "\\b"));
    assertThat(service.cluster.drain(OneShard.TOPICS.rejected())).hasSize(1);
    assertThat(service.queries.count(JobFilter.ALL).join()).isZero();

    assertThat(service.produce(json(record.apply(limit))))
        .isNotEmpty()
        .hasOnlyElementsOfType(Answer.Accepted.class);
    service.assertStoreFitsRecords();
    assertThat(service.cluster.lease(List.of())).isNotNull();
  }

  @Test
  void shardHoldsJobsOfAThousandQueuesAndAdmitsAnotherOnceOneIsEmpty() {
    IntFunction<String> inQueue = i -> job("'payload':1,'queue':'q" + i + "'");
    assertThat(service.produce(json(list(1_000, inQueue))))
        .hasSize(1_000)
        .hasOnlyElementsOfType(Answer.Accepted.class);

    Answer.Refused refused = (Answer.Refused) service.produce(json(inQueue.apply(1_000))).get(0);
    assertThat(refused.refusal().getMessage()).contains("limit of 1000 queues");

    service.cluster.report(service.lease("q0"), Outcome.done());
    JsonNode rejected = Json.read(service.cluster.drain(OneShard.TOPICS.rejected()).get(0));
    assertThat(service.accept(rejected.get("enqueue").asText()).job().policy().queue())
        .isEqualTo("q1000");
  }

  @Test
  void clientSendsAListThatIsOneByteTooLongAsTwoEnqueues() {
    IntFunction<JsonNode> enqueue =
        n -> Json.read(json(padded(n, "{'type':'t','batch':{'limit':9},'payload':[1,'%s']}", "x")));
    assertThat(Outgoing.of(enqueue.apply(900_000), OneShard.START).parts()).hasSize(1);

    assertThat(Outgoing.of(enqueue.apply(900_001), OneShard.START).inlineTexts())
        .flatMap(service::produce)
        .hasSize(2)
        .hasOnlyElementsOfType(Answer.Accepted.class);
  }

  @Test
  void farDeeperNestingIsRefusedToo() {
    for (String record : List.of("[".repeat(900_000), job("'payload':" + "[".repeat(800_000)))) {
      Answer.Refused refused = (Answer.Refused) service.produce(json(record)).get(0);
      assertThat(refused.refusal().getMessage()).contains("the limit is 100 levels");
    }
  }

  private static Arguments limit(String what, int limit, IntFunction<String> record) {
    return Arguments.of(what, limit, record);
  }

  private static String job(String fields) {
    return "{'type':'t'," + fields + "}";
  }

  private static String custom(String when, String fold) {
    return job("'payload':[1],'batch':{'key':'k','when':'%s','fold':'%s'}".formatted(when, fold));
  }

  private static String list(int count, IntFunction<String> element) {
    return IntStream.range(0, count).mapToObj(element).collect(Collectors.joining(",", "[", "]"));
  }

  /** Mostly characters of two bytes, since the limit is in bytes. */
  private static String name(int bytes) {
    return "é".repeat(100) + "x".repeat(bytes - 200);
  }

  private static String padded(int bytes, String template, String character) {
    return template.formatted(character.repeat(bytes - template.length() + 2));
  }

  private static String filled(int bytes, String template, String element) {
    int room = bytes - template.length() + 2;
    return template.formatted(
        element.repeat(room / element.length()) + " ".repeat(room % element.length()));
  }

  /** Single quotes stand for double ones. */
  private static byte[] json(String text) {
    return OneShard.utf8(text.replace('\'', '"'));
  }
}
