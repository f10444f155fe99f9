package dev.sheaf.engine.internal.shard.state;

import dev.sheaf.engine.internal.dispatch.Offer;
import org.jspecify.annotations.Nullable;

/** The jobs of one lane of a queue that their shard would lease now. */
public sealed interface ReadyLane permits ReadyJobs, TenantTurns {
  /** The one that goes next. */
  TimeIndex.@Nullable Entry first();

  /** Null if there is none. */
  Offer.@Nullable Ready offer();

  /** Of all its jobs, whatever their turn or their tenant's limits; or 0. */
  long earliestDeadline();
}
