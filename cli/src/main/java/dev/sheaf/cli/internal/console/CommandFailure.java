package dev.sheaf.cli.internal.console;

import org.jspecify.annotations.Nullable;

/** A failure that the user can mend. It is shown as {@code sheaf: message}, with exit status 1. */
public final class CommandFailure extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public CommandFailure(String message) {
    super(message);
  }

  public CommandFailure(String message, @Nullable Throwable cause) {
    super(message, cause);
  }

  /** For an exception whose message is already fit for the user. */
  public CommandFailure(Exception cause) {
    super(cause.getMessage(), cause);
  }
}
