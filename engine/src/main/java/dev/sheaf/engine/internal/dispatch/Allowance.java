package dev.sheaf.engine.internal.dispatch;

import dev.sheaf.protocol.internal.wire.WaitReason;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What one queue's limits and throttles let one round grant. */
final class Allowance {
  /** How many more jobs. */
  long jobs = Long.MAX_VALUE;

  /** What sets that number, if anything does. */
  @Nullable WaitReason bound;

  boolean untenantedThrottled;

  /**
   * Under a rate of items, the shards that have not answered the last round. Each may have passed
   * its grants by one batch, which must be paid for first.
   */
  Set<Integer> busyShards = Set.of();

  /** Whether the round ended with jobs on offer that it left for want of allowance. */
  boolean leftJobs;

  void limit(long most, WaitReason why) {
    if (most < jobs) {
      jobs = Math.max(0, most);
      bound = why;
    }
  }
}
