package dev.sheaf.protocol.internal.config;

import java.util.Map;

/** One entry of the configuration's {@code queues}. */
public record QueueLimits(Limit whole, Limit perTenant, Map<String, OfTenant> tenants) {
  public static final QueueLimits NONE = new QueueLimits(Limit.NONE, Limit.NONE, Map.of());

  /** Each part of its limit that is set replaces that of {@code per_tenant}. */
  public record OfTenant(Limit limit, int weight) {}

  public Limit limitOf(String tenant) {
    OfTenant own = tenants.get(tenant);
    return own == null
        ? perTenant
        : new Limit(
            own.limit.concurrency() != 0 ? own.limit.concurrency() : perTenant.concurrency(),
            own.limit.rate() != null ? own.limit.rate() : perTenant.rate());
  }

  /** Whether the end of a lease may let another job start. */
  public boolean capsConcurrency() {
    return whole.concurrency() > 0 || perTenant.concurrency() > 0 || !tenants.isEmpty();
  }

  public int weightOf(String tenant) {
    OfTenant own = tenants.get(tenant);
    return own == null ? 1 : own.weight;
  }
}
