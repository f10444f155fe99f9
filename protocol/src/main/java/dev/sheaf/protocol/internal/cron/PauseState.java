package dev.sheaf.protocol.internal.cron;

import org.jspecify.annotations.Nullable;

/** Whether a group or an entry is paused, and when that last began and ended; 0 for never. */
public record PauseState(boolean paused, long pausedAt, long resumedAt) {
  public static final PauseState NEVER_PAUSED = new PauseState(false, 0, 0);

  /** Null leaves it as it is. */
  public PauseState set(@Nullable Boolean wanted, long now) {
    if (wanted == null || wanted == paused) {
      return this;
    }
    return wanted ? new PauseState(true, now, resumedAt) : new PauseState(false, pausedAt, now);
  }
}
