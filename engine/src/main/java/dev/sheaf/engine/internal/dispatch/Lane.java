package dev.sheaf.engine.internal.dispatch;

import dev.sheaf.protocol.internal.enqueue.Policy;
import java.util.List;

/**
 * A part of a queue's ready jobs that is offered and granted apart from the others. Only some
 * workers have room for a large payload, and only jobs with a tenant take turns within a shard.
 */
public enum Lane {
  PLAIN,
  LARGE,
  TENANTS,
  LARGE_TENANTS;

  public static final List<Lane> ALL = List.of(values());

  public static Lane of(Policy policy) {
    if (policy.tenant() == null) {
      return policy.large() == null ? PLAIN : LARGE;
    }
    return policy.large() == null ? TENANTS : LARGE_TENANTS;
  }

  public boolean isLarge() {
    return this == LARGE || this == LARGE_TENANTS;
  }

  public boolean hasTenants() {
    return this == TENANTS || this == LARGE_TENANTS;
  }
}
