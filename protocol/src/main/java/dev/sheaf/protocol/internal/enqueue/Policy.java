package dev.sheaf.protocol.internal.enqueue;

import org.jspecify.annotations.Nullable;

/** Everything that an enqueue says but its payload and its start. Null means not given. */
public record Policy(
    String queue,
    String type,
    long maxLatencyMs,
    @Nullable BatchRule batch,
    @Nullable UniqueRule unique,
    @Nullable String orderKey,
    @Nullable Integer retryLimit,
    @Nullable Backoff backoff,
    @Nullable Retention retention) {
  public static final String DEFAULT_QUEUE = "default";
  public static final long DEFAULT_MAX_LATENCY_MS = 600_000;
  public static final int DEFAULT_RETRY_LIMIT = 25;

  public BatchRule.@Nullable ListForm listForm() {
    return batch != null && batch.form() instanceof BatchRule.ListForm list ? list : null;
  }

  public int effectiveRetryLimit() {
    return retryLimit != null ? retryLimit : DEFAULT_RETRY_LIMIT;
  }

  public Backoff effectiveBackoff() {
    return backoff != null ? backoff : Backoff.DEFAULT;
  }

  public Retention effectiveRetention() {
    return retention != null ? retention : Retention.DEFAULT;
  }
}
