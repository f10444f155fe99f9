package dev.sheaf.protocol.internal.wire;

import dev.sheaf.protocol.internal.enqueue.Limits;
import dev.sheaf.protocol.internal.json.Utf8;
import org.jspecify.annotations.Nullable;

/**
 * What went wrong in one run of a job. The three parts together are cut to 4 KB. A long message or
 * backtrace loses its middle, since languages differ in which end has the cause.
 */
public record Failure(String message, @Nullable String errorType, @Nullable String backtrace) {
  public static final int MAX_BYTES = 4_096;

  public Failure {
    errorType = errorType == null ? null : Utf8.cut(errorType, Limits.NAME_BYTES);
    int left = MAX_BYTES - (errorType == null ? 0 : Utf8.length(errorType));
    message = Utf8.cutMiddle(message, backtrace == null ? left : left / 2);
    backtrace = backtrace == null ? null : Utf8.cutMiddle(backtrace, left - Utf8.length(message));
  }

  public static Failure of(String message) {
    return new Failure(message, null, null);
  }
}
