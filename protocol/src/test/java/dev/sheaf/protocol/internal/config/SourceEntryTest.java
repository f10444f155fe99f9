package dev.sheaf.protocol.internal.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.protocol.internal.config.SourceEntry.RecordFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SourceEntryTest {
  @Test
  void timeNeedsNoQuotesAndTheRestHaveDefaults() {
    assertThat(read("topic: a.b, start: 1970-01-01T01:00:01+01:00, enqueue: ."))
        .isEqualTo(
            new SourceEntry(
                "s",
                "a.b",
                new SourceEntry.At(1_000),
                ".",
                RecordFormat.JSON,
                RecordFormat.TEXT,
                false,
                false));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          topic: t, enqueue: .                                 | start is required
          topic: t, enqueue: ., start: beginning               | earliest, latest, or a time
          topic: t, enqueue: ., start: 2026-01-31              | start
          topic: "a,b", enqueue: ., start: latest              | must name one topic
          topic: t, start: latest, enqueue: {type: t}          | is jq, so it must be a string
          topic: t, start: latest, enqueue: ., format: avro    | Avro is read with registry
          topic: t, start: latest, enqueue: ., tombstones: kep | did you mean "keep"
          """)
  void mistakeIsNamed(String fields, String cause) {
    assertThatThrownBy(() -> read(fields))
        .isInstanceOf(ConfigFault.class)
        .hasMessageContaining(cause);
  }

  private static SourceEntry read(String fields) {
    byte[] yaml = ("sources: {s: {" + fields + "}}").getBytes(UTF_8);
    return Configuration.of(ConfigDocument.parse(yaml)).sources().get("s");
  }
}
