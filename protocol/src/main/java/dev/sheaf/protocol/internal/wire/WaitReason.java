package dev.sheaf.protocol.internal.wire;

import java.util.Locale;

/** What a job waits for, or what holds a queue or a tenant. */
public enum WaitReason {
  RUN_AT,
  MAX_DELAY,
  QUIET,
  MIN_INTERVAL,
  /** Also a snooze. */
  BACKOFF,
  ORDER_KEY,
  PAUSE,
  THROTTLE,
  RATE,
  CONCURRENCY,
  WORKER;

  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
