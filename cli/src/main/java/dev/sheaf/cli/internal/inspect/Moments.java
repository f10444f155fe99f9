package dev.sheaf.cli.internal.inspect;

import dev.sheaf.protocol.internal.enqueue.Durations;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/** Formats times and durations for people to read, in the units that enqueues use. */
final class Moments {
  private Moments() {}

  /** Its two largest units, as in {@code 3h20m}; at least a second. */
  static String span(long millis) {
    long unit = millis >= 86_400_000 ? 3_600_000 : millis >= 3_600_000 ? 60_000 : 1_000;
    return Durations.format(Math.max(1_000, millis / unit * unit));
  }

  static String relative(long time, long now) {
    return time > now ? "in " + span(time - now) : span(now - time) + " ago";
  }

  static String exact(long time, long now) {
    return Instant.ofEpochMilli(time).truncatedTo(ChronoUnit.SECONDS)
        + " ("
        + relative(time, now)
        + ")";
  }
}
