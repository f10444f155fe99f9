package dev.sheaf.protocol.internal.wire;

import org.jspecify.annotations.Nullable;

/**
 * What a scan has been through.
 *
 * @param jobs how many it has looked at
 * @param large how many it would have had to search a large payload of
 * @param failed for how many the filter's jq failed
 */
public record Scanned(long jobs, long matched, long large, long failed) {
  public static final Scanned NOTHING = new Scanned(0, 0, 0, 0);

  public Scanned plus(@Nullable Scanned more) {
    return more == null
        ? this
        : new Scanned(
            jobs + more.jobs, matched + more.matched, large + more.large, failed + more.failed);
  }
}
