package dev.sheaf.engine.internal.dispatch;

import dev.sheaf.engine.internal.stage.Lateness;
import dev.sheaf.protocol.internal.wire.WorkRequest;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Says in the log that every work request is read late, which nothing else would show. */
final class LateRequests {
  private static final Logger LOG = LoggerFactory.getLogger(LateRequests.class);

  /** Longer than it takes to read past the old work requests after a restart. */
  private static final long FIRST_WARNING_MS = 10_000;

  private static final long WARN_EVERY_MS = 60_000;

  /** 0 while work requests are fresh. */
  private long warnAt;

  void saw(long ageMs, long now) {
    if (ageMs <= WorkRequest.STALE_MS) {
      warnAt = 0;
    } else if (warnAt == 0) {
      warnAt = now + FIRST_WARNING_MS;
    } else if (now >= warnAt) {
      warnAt = now + WARN_EVERY_MS;
      LOG.warn(
          "{}: their work requests are {} ms old when read. Either this"
              + " machine's clock is ahead of the Kafka broker's, or this instance is overloaded",
          ageMs > Lateness.MOST_MS ? "No jobs go to workers" : "Jobs may reach workers late",
          ageMs);
    }
  }
}
