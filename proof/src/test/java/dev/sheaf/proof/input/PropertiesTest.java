package dev.sheaf.proof.input;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.sheaf.protocol.internal.enqueue.Durations;
import dev.sheaf.protocol.internal.enqueue.EnqueueParser;
import dev.sheaf.protocol.internal.enqueue.Limits;
import dev.sheaf.protocol.internal.enqueue.RecordSplitter;
import dev.sheaf.protocol.internal.enqueue.Times;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.json.JsonOrder;
import dev.sheaf.protocol.internal.json.JsonPath;
import dev.sheaf.protocol.internal.wire.Failure;
import dev.sheaf.protocol.internal.wire.Mail;
import dev.sheaf.protocol.internal.wire.Outcome;
import dev.sheaf.protocol.internal.wire.Status;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** What must hold for all well-formed input, on inputs drawn from fixed seeds. */
class PropertiesTest {
  private static final int SEEDS = 300;

  @Test
  void payloadReachesTheWorkerAndTheDeadTopicWithEqualValues() {
    forEachSeed(
        random -> {
          String payload = new RandomJson(random).value(3);
          OneShard service = new OneShard();
          service.accept("{\"type\":\"t\",\"payload\":" + payload + "}");
          Mail.Leased leased = service.lease("default");
          service.cluster.report(leased, Outcome.killed(Failure.of("no")));
          JsonNode dead = Json.read(service.cluster.drain(OneShard.TOPICS.dead()).get(0));

          assertThat(Json.read(leased.job().payload())).isEqualTo(Json.read(payload));
          assertThat(dead.get("payload")).isEqualTo(Json.read(payload));
        });
  }

  @Test
  void batchesHoldEveryItemOnceInOrderAndWithinTheLimit() {
    forEachSeed(
        random -> {
          RandomJson json = new RandomJson(random);
          int limit = 1 + random.nextInt(8);
          OneShard service = new OneShard();
          List<JsonNode> sent = new ArrayList<>();
          for (int i = 0; i < 5; i++) {
            String list = json.array(1);
            Json.read(list).forEach(sent::add);
            service.accept(
                """
                {"type":"t","payload":{"a":[0,%s]},"batch":{"path":".a[1]","limit":%d,"max_bytes":%d}}"""
                    .formatted(list, limit, 1 + random.nextInt(200)));
          }
          List<JsonNode> delivered = new ArrayList<>();
          for (var job = service.lease("default"); job != null; job = service.lease("default")) {
            JsonNode items = Json.read(job.job().payload()).at("/a/1");
            assertThat(items.size()).isEqualTo(job.job().items()).isLessThanOrEqualTo(limit);
            items.forEach(delivered::add);
          }

          assertThat(delivered).isEqualTo(sent);
        });
  }

  @Test
  void dedupKeepsExactlyOneOfEachItemThatCompareEqual() {
    forEachSeed(
        random -> {
          RandomJson json = new RandomJson(random);
          OneShard service = new OneShard();
          Set<JsonNode> distinct = new TreeSet<>(JsonOrder::compare);
          for (int i = 0; i < 10; i++) {
            String list = json.array(random.nextInt(2));
            Json.read(list).forEach(distinct::add);
            service.accept(
                "{\"type\":\"t\",\"batch\":{\"limit\":100,\"dedup\":true},\"payload\":"
                    + list
                    + "}");
          }

          assertThat(Json.read(service.lease("default").job().payload()).valueStream())
              .containsExactlyElementsOf(distinct);
        });
  }

  @Test
  void recordSplitsIntoExactlyItsElements() {
    forEachSeed(
        random -> {
          byte[] record = OneShard.utf8(" \n" + new RandomJson(random).array(2));

          assertThat(RecordSplitter.split(record))
              .map(span -> EnqueueParser.tree(record, span.offset(), span.length()))
              .containsExactlyElementsOf(Json.read(record));
        });
  }

  @Test
  void pathReadsBackFromItsSpelling() {
    forEachSeed(
        random -> {
          JsonPath path = JsonPath.ROOT;
          for (int left = random.nextInt(5); left > 0; left--) {
            path =
                path.then(
                    random.nextBoolean()
                        ? new JsonPath.Step(null, random.nextInt(1_000_000_000))
                        : new JsonPath.Step(
                            Json.read(new RandomJson(random).text("")).asText(), 0));
          }

          assertThat(JsonPath.parse(path.toString())).isEqualTo(path);
        });
  }

  @Test
  void durationsAndTimesMeanWhatJavaMeansByThem() {
    forEachSeed(
        random -> {
          long millis = random.nextLong(Limits.DURATION_MS) >> random.nextInt(42);
          Instant time = Instant.ofEpochMilli(random.nextLong(Times.LAST_MS - 86_400_000));
          ZoneOffset offset = ZoneOffset.ofTotalSeconds(900 * random.nextInt(-48, 57));
          String written = DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(time.atOffset(offset));

          assertThat(Durations.parse(Duration.ofMillis(millis).toString())).isEqualTo(millis);
          assertThat(Durations.parse(Durations.format(millis))).isEqualTo(millis);
          assertThat(Times.parse(TextNode.valueOf(written))).isEqualTo(time.toEpochMilli());
        });
  }

  @Test
  void foldThatTurnsValuesIntoNamesTakesEveryEnqueue() {
    forEachSeed(
        random -> {
          OneShard service = new OneShard();
          for (String text : List.of("\"a\"", new RandomJson(random).text(""), "\"b\"")) {
            service.accept(
                """
                {"type":"t","payload":{"first":%b,"tag":%s},"batch":{"key":"k","when":"true",\
                "fold":"if $existing.first then $existing | .[$new.tag] = 1 else $new end"}}"""
                    .formatted(text.equals("\"a\""), text));
          }

          assertThat(service.queries.queues().join().get(0).items(Status.READY)).isEqualTo(3);
        });
  }

  private static void forEachSeed(Consumer<Random> property) {
    for (int seed = 0; seed < SEEDS; seed++) {
      try {
        property.accept(new Random(new SplittableRandom(seed).nextLong()));
      } catch (AssertionError | RuntimeException e) {
        throw new AssertionError("seed " + seed + ": " + e.getMessage(), e);
      }
    }
  }
}
