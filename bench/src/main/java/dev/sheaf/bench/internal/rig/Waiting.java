package dev.sheaf.bench.internal.rig;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;

/** Waits that end by themselves. */
public final class Waiting {
  private static final long STALL_NANOS = TimeUnit.SECONDS.toNanos(90);

  private Waiting() {}

  /** Waits until a count reaches its goal, and fails once it has stopped rising. */
  public static void forCount(String what, long goal, Duration poll, LongSupplier count) {
    long before = -1;
    long movedAt = 0;
    for (long now = count.getAsLong(); now < goal; now = count.getAsLong()) {
      if (now > before) {
        before = now;
        movedAt = System.nanoTime();
      } else if (System.nanoTime() - movedAt > STALL_NANOS) {
        throw new IllegalStateException(what + ": stuck at " + now + " of " + goal);
      }
      pause(poll);
    }
  }

  public static void until(String what, BooleanSupplier condition) {
    forCount(what, 1, Duration.ofMillis(50), () -> condition.getAsBoolean() ? 1 : 0);
  }

  public static void pause(Duration time) {
    untilNanoTime(System.nanoTime() + time.toNanos());
  }

  public static void untilNanoTime(long end) {
    for (long left = end - System.nanoTime(); left > 0; left = end - System.nanoTime()) {
      LockSupport.parkNanos(left);
    }
  }
}
