package dev.sheaf.client;

import java.util.Locale;

/** Where a job is in its life. */
public enum JobStatus {
  /** Before its {@code run_at}, held by {@code max_delay}, snoozed or backing off. */
  SCHEDULED,
  /** Waiting for a worker, a limit, or its turn in its order key. */
  READY,
  /** Leased to a worker. */
  IN_FLIGHT,
  /** Finished. It can be read only for as long as its retention says. */
  COMPLETED,
  /** Given up on. It can be retried by hand until its retention ends. */
  DEAD;

  /** The name in JSON and in metrics, such as {@code in_flight}. */
  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
