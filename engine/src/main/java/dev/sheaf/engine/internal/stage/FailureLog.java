package dev.sheaf.engine.internal.stage;

import dev.sheaf.protocol.internal.wire.NewerFormatException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Counts every failure of one stage, and logs a few: a flood of them must not fill a disk. */
public final class FailureLog {
  private static final Logger LOG = LoggerFactory.getLogger(FailureLog.class);
  private static final long WINDOW_MS = 60_000;
  private static final int LINES_IN_WINDOW = 10;

  private final Events.StageKind stage;
  private final Events events;
  private long windowBegan;
  private int lines;

  public FailureLog(Events.StageKind stage, Events events) {
    this.stage = stage;
    this.events = events;
  }

  /** {@code consequence} is a sentence that says what the stage did about it. */
  public void report(String consequence, Throwable failure, long now) {
    events.failed(stage);
    if (Math.abs(now - windowBegan) > WINDOW_MS) {
      windowBegan = now;
      lines = 0;
    }
    if (lines++ < LINES_IN_WINDOW) {
      LOG.error(
          "{}: {}",
          consequence,
          Attempt.describe(failure),
          failure instanceof NewerFormatException ? null : failure);
    }
  }
}
