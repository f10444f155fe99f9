package dev.sheaf.client.internal.query;

import dev.sheaf.protocol.internal.wire.JobId;
import dev.sheaf.protocol.internal.wire.JobView;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One page of jobs in id order.
 *
 * @param next the id to go on after, or null if no job follows
 */
public record Listing(List<JobView> jobs, @Nullable JobId next) {
  /** A page ends early rather than pass this size. */
  public static final int MAX_BYTES = 8 << 20;
}
