package dev.sheaf.protocol.internal.config;

import org.jspecify.annotations.Nullable;

/**
 * What a queue, or one tenant in it, may not exceed.
 *
 * @param concurrency the most jobs in flight; 0 for any number
 */
public record Limit(int concurrency, @Nullable Rate rate) {
  public static final Limit NONE = new Limit(0, null);

  public boolean isNone() {
    return concurrency == 0 && rate == null;
  }
}
