package dev.sheaf.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.databind.annotation.JsonSerialize;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import dev.sheaf.protocol.internal.json.Json;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class JobKindTest {
  record Push(String platform, List<String> deviceIds, Map<String, long[]> more) {}

  private static final JobKind<Push> PUSH = JobKind.of("push", Push.class);

  @Test
  void aKindWritesTheEnqueueThatAPlainProducerWould() {
    Enqueue enqueue =
        PUSH.queue("q")
            .maxLatency(Duration.ofSeconds(30))
            .batch(".deviceIds", String.class)
            .limit(100)
            .dedup()
            .job(new Push("apple", List.of("a"), null));
    assertThat(Json.read(enqueue.toJson()))
        .isEqualTo(
            Json.read(
                """
                {"type":"push","queue":"q","max_latency":"PT30S",
                 "payload":{"platform":"apple","deviceIds":["a"],"more":null},
                 "batch":{"path":".deviceIds","limit":100,"dedup":true}}"""));
    assertThat(PUSH.batch(".more[\"any\"]", Long.class).limit(5).path()).isEqualTo(".more.any");
  }

  @Test
  void aBadConfigurationThrowsWhereTheKindIsDeclared() {
    assertThatThrownBy(() -> PUSH.batch(".device_ids", String.class))
        .isInstanceOf(InvalidEnqueueException.class)
        .hasMessageContainingAll(".device_ids", "deviceIds");
    assertThatThrownBy(() -> PUSH.batch(".platform", String.class))
        .hasMessageContaining("not a list");
    assertThatThrownBy(() -> PUSH.batch(".deviceIds", Integer.class))
        .hasMessageContaining("list of String");
    assertThatThrownBy(() -> PUSH.batch(Batching.list(".nope", 5)))
        .hasMessageContaining("matches nothing");
    assertThatThrownBy(() -> PUSH.batch(".deviceIds", String.class).limit(0))
        .hasMessageContaining("batch.limit");
    assertThatThrownBy(() -> PUSH.queue("a*")).hasMessageContaining("queue");
    assertThatThrownBy(
            () ->
                PUSH.unique(Key.wholePayload(), UniqueWhile.QUEUED)
                    .batch(".deviceIds", String.class)
                    .limit(5))
        .hasMessageContaining("unique_key");
  }

  /** Skipped, such a path would give every payload one key, and all but one would be duplicates. */
  @Test
  void aKeyPathThatThePayloadClassLacksThrowsWhereTheKindIsDeclared() {
    assertThatThrownBy(() -> PUSH.unique(Key.only(".platform", ".device_ids"), UniqueWhile.QUEUED))
        .isInstanceOf(InvalidEnqueueException.class)
        .hasMessage(
            "unique_key.only \".device_ids\" matches nothing in Push; did you mean \"deviceIds\"?");
    assertThatThrownBy(
            () -> PUSH.batch(".deviceIds", String.class).limit(5).key(Key.except(".platfrom")))
        .hasMessageContainingAll("batch.key.except", "\"platform\"");
    assertThatThrownBy(
            () -> PUSH.batch(Batching.custom(Key.only(".platform.name"), "true", "$new")))
        .hasMessageContaining("batch.key.only");
  }

  @Test
  void mistakesInDedupByAndQuietThrowWhereTheKindIsDeclared() {
    BatchKind<Push[], Push> pushes = JobKind.of("t", Push[].class).batch(".", Push.class).limit(5);

    assertThat(pushes.dedupBy(".platform").dedupBy(".more.any").dedupBy(".").type()).isEqualTo("t");
    assertThatThrownBy(() -> pushes.dedupBy(".platfrom"))
        .isInstanceOf(InvalidEnqueueException.class)
        .hasMessage(
            "batch.dedup_by \".platfrom\" matches nothing in Push; did you mean \"platform\"?");
    assertThatThrownBy(() -> pushes.quiet(Duration.ofSeconds(1)))
        .hasMessageContaining("call maxDelay(...) before quiet(...)");
  }

  @Test
  void pathsThatOnlyJacksonCanJudgePass() {
    record Flat(@JsonUnwrapped Push push) {}
    @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
    record Tagged(int id) {}
    record Custom(@JsonSerialize(using = ToStringSerializer.class) Push push) {}

    assertThat(
            List.of(
                PUSH.unique(Key.only(".", ".deviceIds[0]", ".more.any"), UniqueWhile.QUEUED).type(),
                JobKind.of("flat", Flat.class).batch(".deviceIds", String.class).limit(5).type(),
                JobKind.of("tagged", Tagged.class)
                    .unique(Key.only(".kind"), UniqueWhile.QUEUED)
                    .type(),
                JobKind.of("custom", Custom.class)
                    .unique(Key.only(".push.any"), UniqueWhile.QUEUED)
                    .type()))
        .containsExactly("push", "flat", "tagged", "custom");
  }

  @Test
  void textThatUtf8CannotHoldIsRefusedAndNotReplaced() {
    assertThatThrownBy(
            () -> Enqueue.fromJson("{\"type\":\"t\",\"payload\":\"" + (char) 0xD800 + "\"}"))
        .isInstanceOf(InvalidEnqueueException.class)
        .hasMessageContaining("surrogate");
  }
}
