package dev.sheaf.proof.input;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.sheaf.protocol.internal.enqueue.Durations;
import dev.sheaf.protocol.internal.enqueue.EnqueueParser;
import dev.sheaf.protocol.internal.enqueue.Fields;
import dev.sheaf.protocol.internal.enqueue.Limits;
import dev.sheaf.protocol.internal.enqueue.Refusal;
import dev.sheaf.protocol.internal.enqueue.Times;
import dev.sheaf.protocol.internal.json.Json;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.Stream;

/** Any text or JSON value is refused as a duration and as a time, or lies within their ranges. */
public final class TimeTarget {
  private TimeTarget() {}

  public static void fuzzerTestOneInput(byte[] input) {
    Fields fields = new Fields("", Json.object().set("at", value(input)), List.of("at"));
    try {
      long millis = fields.duration("at", 0);
      assertThat(millis).isBetween(0L, Limits.DURATION_MS);
      assertThat(Durations.parse(Durations.format(millis))).isEqualTo(millis);
    } catch (Refusal refusal) {
      assertThat(refusal.getMessage()).contains("is not a valid duration: ");
    }
    try {
      assertThat(fields.time("at", 0)).isBetween(0L, Times.LAST_MS);
    } catch (Refusal refusal) {
      assertThat(refusal.getMessage()).contains("is not a valid time: ");
    }
  }

  static List<byte[]> seeds() {
    return Stream.of(
            "0",
            "250ms",
            "1h30m",
            "36525d",
            "1.5 s",
            "P2DT3.000000001S",
            "1798180000000",
            "1.79818e12",
            "2030-01-31T09:00:00Z",
            "1970-01-01 01:00:00.5+01:00",
            "9999-12-31T23:59:59.9999Z")
        .map(OneShard::utf8)
        .toList();
  }

  private static JsonNode value(byte[] input) {
    try {
      return EnqueueParser.tree(input, 0, input.length);
    } catch (Refusal notJson) {
      return TextNode.valueOf(new String(input, StandardCharsets.UTF_8));
    }
  }
}
