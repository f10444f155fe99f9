package dev.sheaf.client;

import java.time.Instant;
import java.time.ZoneId;
import java.util.Optional;

/**
 * An entry of a {@link CronGroup}, as the service had it when asked. Only Sheaf implements this.
 */
public interface CronStatus {
  String name();

  String expression();

  /** Its own zone, or else its group's. */
  ZoneId timezone();

  /** Whether it or its group is paused. */
  boolean paused();

  Enqueue job();

  /** Its next tick, which passes with no enqueue during a pause. */
  Instant nextEnqueueAt();

  Optional<Instant> lastEnqueueAt();
}
