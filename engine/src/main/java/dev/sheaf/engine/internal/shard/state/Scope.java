package dev.sheaf.engine.internal.shard.state;

import dev.sheaf.engine.internal.dispatch.Lane;
import dev.sheaf.protocol.internal.enqueue.Policy;
import org.jspecify.annotations.Nullable;

/**
 * Names for the parts of a queue, as they stand in keys in place of the queue's own name. No queue
 * can have a comma or a star in its name, so no two are alike.
 */
final class Scope {
  private Scope() {}

  /** Tenants never share a batch or an order key. */
  static String of(String queue, @Nullable String tenant) {
    return tenant == null ? queue : queue + "," + tenant;
  }

  static String of(Policy policy) {
    return of(policy.queue(), policy.tenant());
  }

  /** {@code tenant} is empty for all the tenants of a lane together. */
  static String of(String queue, Lane lane, String tenant) {
    return of(lane.isLarge() ? queue + "*" : queue, lane.hasTenants() ? tenant : null);
  }
}
