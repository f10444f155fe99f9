package dev.sheaf.protocol.internal.wire;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.protocol.internal.json.Utf8;
import org.junit.jupiter.api.Test;

class ErrorCauseTest {
  private static final String FRAME = "  File \"🌾.py\", line 3, in send\n";

  @Test
  void causeIsFoundInTheTracesOfSeveralLanguages() {
    assertThat(line("Traceback (most recent call last):\r\n" + FRAME + "KeyError: 'id'\r\n"))
        .isEqualTo("KeyError: 'id'");
    assertThat(line("Exception in thread main A\n\tat x\nCaused by: B: no\n\tat y\n\t... 3 more"))
        .isEqualTo("Caused by: B: no");
    assertThat(line("a.js:1\nthrow e\n^\n\nError: no\n    at x {\n  code: 1\n}\n\nNode.js v22.1.0"))
        .isEqualTo("Error: no");
    assertThat(line("  only this ")).isEqualTo("only this");
  }

  @Test
  void kindLeavesOutIdsButNotStatusCodes() {
    Failure failure =
        new Failure("503 for user 48213, 0b9e7c1a-77aa-4c1e: $1 \\", "HttpError", null);

    assertThat(ErrorCause.kind(failure)).isEqualTo("HttpError: 503 for user …, …: $1 \\");
    assertThat(ErrorCause.kind(Failure.of(""))).isEqualTo("(no message)");
  }

  @Test
  void longMessageAndBacktraceKeepBothEnds() {
    for (int shift = 0; shift < 8; shift++) {
      String trace =
          "Traceback:\n"
              + FRAME.repeat(400)
              + "🌾".repeat(2_000)
              + "\nKeyError"
              + "!".repeat(shift);
      Failure cut = new Failure(trace, "exit", trace);

      assertThat(new String[] {cut.message(), cut.backtrace()})
          .allSatisfy(
              text -> {
                assertThat(text)
                    .startsWith("Traceback:")
                    .contains(" ... ")
                    .endsWith(trace.substring(trace.lastIndexOf('\n')));
                assertThat(text.codePoints())
                    .noneMatch(point -> Character.getType(point) == Character.SURROGATE);
              });
      assertThat(Utf8.length(cut.message() + cut.errorType() + cut.backtrace()))
          .isBetween(4_090, Failure.MAX_BYTES);
      assertThat(new Failure(cut.message(), cut.errorType(), cut.backtrace()))
          .as("read again")
          .isEqualTo(cut);
    }
  }

  private static String line(String message) {
    return ErrorCause.line(Failure.of(message));
  }
}
