package dev.sheaf.client;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.client.internal.send.Outgoing;
import dev.sheaf.protocol.internal.json.Json;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A kind's enqueues skip the parser. They must be sent, cut and refused as if they did not. */
class KindShortcutTest {
  private static final JobKind<JsonNode> PLAIN = JobKind.of("t", JsonNode.class);
  private static final Duration SOON = Duration.ofSeconds(1);
  private static final List<JobKind<JsonNode>> KINDS =
      List.of(
          PLAIN,
          PLAIN.tenantAt(".ids[0]").batch(Batching.list(".ids", 100)),
          PLAIN.tenantAt(".pad").unbatched(),
          PLAIN.unique(Key.only(".ids"), UniqueWhile.QUEUED),
          PLAIN.batch(Batching.list(".ids", 1)),
          PLAIN.batch(Batching.list(".ids", 100).key(Key.except(".pad")).maxBytes(50)),
          PLAIN.batch(Batching.list(".ids", 100).dedupBy(".id")),
          PLAIN.batch(Batching.list(".ids", 100).maxDelay(SOON).quiet(SOON).minInterval(SOON)),
          PLAIN.batch(Batching.custom(Key.of("k"), "true", "$new")));

  private static String payload(int items, int padding) {
    return "{\"ids\":"
        + Collections.nCopies(items, 1)
        + ",\"pad\":\""
        + "x".repeat(padding)
        + "\"}";
  }

  private static List<Object> fate(Enqueue enqueue) {
    try {
      Outgoing sent = enqueue.outgoing(1);
      return List.of(
          sent.parts().stream()
              .map(
                  part ->
                      part instanceof Outgoing.Inline inline
                          ? ByteBuffer.wrap(inline.json())
                          : part)
              .toList(),
          String.valueOf(sent.key().get()),
          String.valueOf(sent.orderKey()),
          sent.customFold());
    } catch (InvalidEnqueueException e) {
      return List.of(e.getMessage());
    }
  }

  @Test
  void everyPayloadFaresAsItDoesInTheParser() {
    List<JsonNode> payloads =
        Stream.of(
                "null",
                "{}",
                "{\"ids\":7}",
                "{\"ids\":[\"\\ud800\"],\"pad\":\"\\udc00\"}",
                "{\"ids\":[" + "9".repeat(1_001) + "]}",
                "{\"ids\":" + "[".repeat(100) + "]".repeat(100) + "}",
                "{\"ids\":[{\"id\":1},{\"id\":null}]}",
                "{\"ids\":[{\"id\":1},{\"di\":2}]}",
                payload(0, 0),
                payload(2, 895_000),
                payload(1_000, 0),
                payload(1_001, 0),
                payload(100, 100_000),
                payload(100, 200_000),
                payload(1, 899_000),
                payload(1, 900_000),
                payload(500_000, 0))
            .map(Json::read)
            .toList();
    int refused = 0;
    for (JobKind<JsonNode> kind : KINDS) {
      for (JsonNode payload : payloads) {
        Enqueue quick = kind.queue("q").job(payload);
        // Any setter gives up the shortcut.
        assertThat(fate(quick)).isEqualTo(fate(quick.queue("q")));
        Enqueue keyed = quick.idempotencyKey("k");
        assertThat(fate(keyed)).isEqualTo(fate(keyed.queue("q")));
        refused += fate(quick).size() == 1 ? 1 : 0;
      }
    }
    assertThat(refused).isStrictlyBetween(0, KINDS.size() * payloads.size());
  }

  @Test
  void nameTakesThePlaceOfAKindsPathToItsTenant() {
    Enqueue named = PLAIN.tenantAt(".account").job(Json.object()).tenant("acme");

    assertThat(Json.read(named.outgoing(1).inlineTexts().get(0)).get("tenant").asText())
        .isEqualTo("acme");
  }

  @Test
  void settingAddedToAKindsEnqueueIsChecked() {
    assertThat(fate(PLAIN.job(Json.object()).retryLimit(-1)).get(0))
        .asString()
        .contains("retry_limit");
    assertThat(PLAIN.job(Json.object()).orderKey("k").outgoing(1).orderKey()).isEqualTo("k");
  }
}
