package dev.sheaf.client;

import java.util.Locale;

/** What keeps a job from starting. Later releases may add to these. */
public enum WaitingFor {
  /** The time that its enqueue named. */
  RUN_AT,
  /** Its batch is left to fill until {@code max_delay} has passed. */
  MAX_DELAY,
  /** A time in which nothing joins its batch. */
  QUIET,
  /** The end of the interval since the last batch of its key started. */
  MIN_INTERVAL,
  /** The time of its retry, or the end of a snooze. */
  BACKOFF,
  /** An earlier job of its order key. */
  ORDER_KEY,
  /** Its queue is paused. */
  PAUSE,
  /** A handler has throttled its queue or its tenant. */
  THROTTLE,
  /** The rate of its queue or its tenant. */
  RATE,
  /** Its queue or its tenant has as many jobs in flight as it may. */
  CONCURRENCY,
  /** Only a free slot, and its turn. */
  WORKER;

  /** The name in JSON, such as {@code order_key}. */
  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
