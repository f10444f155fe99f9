package dev.sheaf.protocol.internal.wire;

import org.jspecify.annotations.Nullable;

/**
 * One tenant's backlog in one queue of one shard.
 *
 * @param tenant null for the jobs that have none, which are in every shard
 * @param jobs those with the status ready; likewise {@code items}
 * @param earliestDeadline of the jobs that wait only for their turn or a limit, or 0
 * @param held the tenant's own limit or throttle, if that keeps its jobs waiting
 */
public record TenantView(
    @Nullable String tenant,
    long jobs,
    long items,
    long inFlight,
    long earliestDeadline,
    int weight,
    @Nullable WaitReason held) {
  /** How many a listing has, the largest backlog first. */
  public static final int LISTED = 100;
}
