package dev.sheaf.cli.internal.work;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.protocol.internal.enqueue.EnqueueParser;
import dev.sheaf.protocol.internal.enqueue.Policy;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.wire.Failure;
import dev.sheaf.protocol.internal.wire.JobId;
import dev.sheaf.protocol.internal.wire.JobView;
import dev.sheaf.protocol.internal.wire.Outcome;
import dev.sheaf.protocol.internal.wire.Status;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OutcomeFileTest {
  private static final Outcome EXIT_3 = Outcome.failed(Failure.of("exit 3"));

  @TempDir Path directory;

  private Outcome apply(String text, Outcome own) throws IOException {
    return apply(text.getBytes(StandardCharsets.UTF_8), own);
  }

  private Outcome apply(byte[] content, Outcome own) throws IOException {
    JsonNode enqueue = Json.read("{\"type\":\"t\",\"payload\":[1,2,3],\"batch\":{\"limit\":3}}");
    Policy policy = EnqueueParser.parse(enqueue, 0).policy();
    JobView job =
        new JobView(
            new JobId(1, 0),
            policy,
            Status.IN_FLIGHT,
            0,
            0,
            3,
            true,
            null,
            null,
            List.of(),
            null,
            null);
    return OutcomeFile.apply(Files.write(directory.resolve("outcome"), content), job, own);
  }

  @Test
  void blankFileLeavesTheExitStatusInCharge() throws IOException {
    assertThat(apply(" \n", EXIT_3)).isEqualTo(EXIT_3);
    assertThat(apply("{}", Outcome.done())).isEqualTo(Outcome.done());
  }

  @Test
  void reasonsFollowTheOrderOfTheItems() throws IOException {
    Outcome outcome =
        apply(
            "{\"reject\":[{\"index\":2,\"reason\":\"gone\"},0],\"retry\":[1],\"message\":\"m\"}",
            Outcome.done());
    assertThat(outcome.kind()).isEqualTo(Outcome.Kind.DONE);
    assertThat(outcome.failure().message()).isEqualTo("m");
    assertThat(outcome.verdicts().retry().stream()).containsExactly(1);
    assertThat(outcome.verdicts().reject().stream()).containsExactly(0, 2);
    assertThat(outcome.verdicts().reasons()).containsExactly("m", "gone");
  }

  @ParameterizedTest
  @CsvSource({"UTF-8,é", "x-UTF-16LE-BOM,é", "UTF-16BE,é", "windows-1252,\uFFFD"})
  void verdictsHoldInAnyEncoding(String encoding, String reason) throws IOException {
    String text = "{\"reject\":[{\"index\":2,\"reason\":\"é\"}]}\r\n";
    Outcome outcome = apply(text.getBytes(Charset.forName(encoding)), Outcome.done());
    assertThat(outcome.verdicts().reject().stream()).containsExactly(2);
    assertThat(outcome.verdicts().reasons()).containsExactly(reason);
  }

  /** As shell scripts and numeric libraries write them. */
  @Test
  void indexMayBeQuotedOrHaveAPoint() throws IOException {
    Outcome outcome = apply("{\"retry\":[\"0\",2.0]}", Outcome.done());
    assertThat(outcome.verdicts().retry().stream()).containsExactly(0, 2);
  }

  @Test
  void throttleKeepsTheVerdicts() throws IOException {
    assertThat(apply("{\"throttle\":\"2s\",\"kill\":false}", EXIT_3))
        .isEqualTo(Outcome.throttled(2_000, false));
    Outcome outcome = apply("{\"throttle_tenant\":\"1m\",\"done\":[1]}", Outcome.done());
    assertThat(outcome.kind()).isEqualTo(Outcome.Kind.TENANT_THROTTLED);
    assertThat(outcome.time()).isEqualTo(60_000);
    assertThat(outcome.verdicts().done().stream()).containsExactly(1);
  }

  @Test
  void namedOutcomeBeatsTheExitStatus() throws IOException {
    assertThat(apply("{\"snooze\":\"2s\"}", EXIT_3)).isEqualTo(Outcome.snoozed(2_000));
    assertThat(apply("{\"kill\":true,\"message\":\"no\"}", EXIT_3))
        .isEqualTo(Outcome.killed(new Failure("no", null, "exit 3")));
    assertThat(apply("{\"retry_at\":1900000000000}", EXIT_3))
        .isEqualTo(Outcome.failed(EXIT_3.failure(), 1_900_000_000_000L));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {"retry":[0]                 | not one JSON object
          {"done":[0]} {"done":[1]}    | more follows the first value
          {"done":[0],"done":[1]}      | field "done" is repeated
          {"retry":[NaN]}              | 'NaN'
          [0]                          | must hold a JSON object
          {"retyr":[0]}                | did you mean "retry"
          {"retry":0}                  | must be a list
          {"retry":[3]}                | there is no item 3
          {"retry":[0.5]}              | holds 0.5
          {"retry":[-1]}               | holds -1
          {"retry":[2000000000]}       | holds 2000000000
          {"reject":[{"reason":"x"}]}  | not an item's index
          {"retry":[0],"done":[0]}     | two verdicts
          {"snooze":30}                | snooze
          {"throttle":30}              | throttle 30 is not a valid duration
          {"throttle":"1s","snooze":0} | only one of snooze and throttle
          {"throttle":"1s","throttle_tenant":"1s"} | only one of throttle and throttle_tenant
          {"snooze":"1s","kill":true}  | only one of
          """)
  void malformedFileFailsTheWholeJobWithItsCause(String text, String cause) throws IOException {
    Outcome outcome = apply(text, Outcome.done());
    assertThat(outcome.kind()).isEqualTo(Outcome.Kind.FAILED);
    assertThat(outcome.verdicts().isEmpty()).isTrue();
    assertThat(outcome.failure().message())
        .startsWith("$SHEAF_OUTCOME is malformed")
        .contains(cause)
        .doesNotContain("Feature");
  }
}
