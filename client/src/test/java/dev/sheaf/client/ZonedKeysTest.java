package dev.sheaf.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.protocol.internal.enqueue.EnqueueParser;
import dev.sheaf.protocol.internal.enqueue.Policy;
import dev.sheaf.protocol.internal.json.Json;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A time's zone is sent by name, and keys stay those of a client that sends only its offset. */
class ZonedKeysTest {
  private static final String OFFSET = "2031-01-05T10:00:00+01:00";
  private static final String NAMED = OFFSET + "[Europe/Paris]";
  private static final ZonedDateTime PARIS = ZonedDateTime.parse(NAMED);

  record Meeting(ZonedDateTime at, List<String> ids) {}

  static Stream<UnaryOperator<Enqueue>> keys() {
    return Stream.of(
        enqueue -> enqueue.unique(Key.only(".at"), UniqueWhile.QUEUED),
        enqueue -> enqueue.unique(Key.except(".ids"), UniqueWhile.ACTIVE).queue("other"),
        enqueue -> enqueue.batch(Batching.list(".ids", 10)),
        enqueue -> enqueue.batch(Batching.list(".ids", 10).key(Key.only(".at"))));
  }

  @ParameterizedTest
  @MethodSource("keys")
  void keyGoesByTheOffset(UnaryOperator<Enqueue> keyed) {
    Enqueue zoned = keyed.apply(meetingAt(PARIS));

    assertThat(policy(zoned)).isEqualTo(policy(keyed.apply(meetingAt(OFFSET))));
    assertThat(Json.read(zoned.toJson()).at("/payload/at").asText()).isEqualTo(NAMED);
    assertThat(policy(keyed.apply(meetingAt(Map.of(PARIS, 1)))))
        .isEqualTo(policy(keyed.apply(meetingAt(Map.of(OFFSET, 1)))));
  }

  @ParameterizedTest
  @MethodSource("keys")
  void textThatLooksLikeATimeCountsInFull(UnaryOperator<Enqueue> keyed) {
    assertThat(policy(keyed.apply(meetingAt(NAMED))))
        .isNotEqualTo(policy(keyed.apply(meetingAt(OFFSET))));
  }

  @ParameterizedTest
  @MethodSource("keys")
  void keyOfALargePayloadGoesByTheOffsetToo(UnaryOperator<Enqueue> keyed) {
    Enqueue large = Enqueue.of("t", new Meeting(PARIS, List.of("x".repeat(1_000_000))));

    assertThat(keyed.apply(large).outgoing(0).key().get())
        .isEqualTo(keyed.apply(meetingAt(OFFSET)).outgoing(0).key().get());
  }

  @Test
  void kindSendsTheSameKey() {
    Enqueue zoned =
        JobKind.of("t", Meeting.class)
            .batch(".ids", String.class)
            .limit(10)
            .job(new Meeting(PARIS, List.of("a")));

    assertThat(policy(zoned)).isEqualTo(policy(meetingAt(OFFSET).batch(Batching.list(".ids", 10))));
  }

  @Test
  void longestTypeIsStillAccepted() {
    Enqueue zoned =
        Enqueue.of("t".repeat(255), PARIS).unique(Key.wholePayload(), UniqueWhile.QUEUED);

    assertThat(policy(zoned).unique()).isNotNull();
  }

  @Test
  void invalidEnqueueIsPrintedAndRefused() {
    Enqueue zoned = meetingAt(PARIS).batch(Batching.list(".none", 10));

    assertThat(zoned.toString()).contains(NAMED);
    assertThatThrownBy(() -> zoned.outgoing(0))
        .isInstanceOf(InvalidEnqueueException.class)
        .hasMessageContaining(".none");
  }

  private static Enqueue meetingAt(Object at) {
    return Enqueue.of("t", Map.of("at", at, "ids", List.of("a")));
  }

  /** What the service makes of the bytes that are sent. */
  private static Policy policy(Enqueue enqueue) {
    byte[] sent = enqueue.outgoing(0).inlineTexts().get(0);
    return EnqueueParser.parse(sent, 0, sent.length, 0).policy();
  }
}
