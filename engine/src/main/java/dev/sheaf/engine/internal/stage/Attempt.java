package dev.sheaf.engine.internal.stage;

import dev.sheaf.protocol.internal.json.Utf8;
import dev.sheaf.protocol.internal.wire.NewerFormatException;
import org.jspecify.annotations.Nullable;

/** Runs a step of a stage, and tells a failure that the step caused from one of the machine. */
public final class Attempt {
  private static final int CAUSE_BYTES = 500;

  private Attempt() {}

  /**
   * Returns the step's own failure, or null. It throws on what no step can mend: a failing disk or
   * broker, a store that a newer release wrote, a full heap or a broken installation.
   */
  public static @Nullable Throwable failureOf(Runnable step) {
    try {
      step.run();
      return null;
    } catch (InfrastructureException | NewerFormatException e) {
      throw e;
    } catch (RuntimeException | StackOverflowError | AssertionError e) {
      return e;
    }
  }

  /** One short line. An exception's message may quote a user's text. */
  public static String describe(Throwable failure) {
    boolean newer =
        failure instanceof NewerFormatException
            || failure.getCause() instanceof NewerFormatException;
    String text = newer ? String.valueOf(failure.getMessage()) : failure.toString();
    return Utf8.cut(text, CAUSE_BYTES).replaceAll("\\p{Cc}+", " ");
  }
}
