package dev.sheaf.protocol.internal.wire;

import dev.sheaf.protocol.internal.json.Utf8;
import java.util.regex.Pattern;

/** The one line of a failure that says what went wrong. */
public final class ErrorCause {
  private static final int LINE_BYTES = 300;

  /** What runtimes print after the cause. */
  private static final Pattern TRAILER =
      Pattern.compile("Node\\.js v\\d.*|exit status \\d+|[}\\]]");

  private static final Pattern WORD = Pattern.compile("[\\p{Alnum}_-]{4,}+");

  private ErrorCause() {}

  /**
   * The message's last line that is not indented. A Python traceback ends with its cause, and a
   * Java one with the indented frames of its root cause.
   */
  public static String line(Failure failure) {
    String line =
        failure
            .message()
            .lines()
            .filter(each -> !each.isBlank() && !Character.isWhitespace(each.charAt(0)))
            .filter(each -> !TRAILER.matcher(each).matches())
            .reduce((earlier, later) -> later)
            .orElse(failure.message());
    return Utf8.shorten(line.strip(), LINE_BYTES);
  }

  /**
   * What the failures of one kind share, and never empty: the type and the line, less the words
   * that look like ids. A number as short as a status code stays.
   */
  public static String kind(Failure failure) {
    String line =
        WORD.matcher(line(failure))
            .replaceAll(word -> word.group().chars().anyMatch(Character::isDigit) ? "…" : "$0");
    String kind = failure.errorType() == null ? line : failure.errorType() + ": " + line;
    return kind.isEmpty() ? "(no message)" : kind;
  }
}
