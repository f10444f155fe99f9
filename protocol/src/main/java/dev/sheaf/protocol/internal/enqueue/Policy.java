package dev.sheaf.protocol.internal.enqueue;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Everything that an enqueue says but its payload and its start. Null means not given. It is
 * routed, stored and delivered whole, as tagged fields; the tags are short because every job has
 * them.
 *
 * @param pending where a job that was patched in flight goes when its run ends, and so do the jobs
 *     that are split from it then
 */
public record Policy(
    @JsonProperty("q") String queue,
    @JsonProperty("t") String type,
    @JsonProperty("ml") long maxLatencyMs,
    @JsonProperty("b") @Nullable BatchRule batch,
    @JsonProperty("u") @Nullable UniqueRule unique,
    @JsonProperty("o") @Nullable String orderKey,
    @JsonProperty("rl") @Nullable Integer retryLimit,
    @JsonProperty("bo") @Nullable Backoff backoff,
    @JsonProperty("re") @Nullable Retention retention,
    @JsonProperty("l") @Nullable PayloadRef large,
    @JsonProperty("te") @Nullable String tenant,
    @JsonProperty("mv") @Nullable Move pending) {
  public static final String DEFAULT_QUEUE = "default";
  public static final long DEFAULT_MAX_LATENCY_MS = 600_000;
  public static final int DEFAULT_RETRY_LIMIT = 25;

  /** A policy with only the fields that release 0.1.0 has. */
  public static Policy ofFirstRelease(
      String queue,
      String type,
      long maxLatencyMs,
      @Nullable BatchRule batch,
      @Nullable UniqueRule unique,
      @Nullable String orderKey,
      @Nullable Integer retryLimit,
      @Nullable Backoff backoff,
      @Nullable Retention retention) {
    return new Policy(
        queue,
        type,
        maxLatencyMs,
        batch,
        unique,
        orderKey,
        retryLimit,
        backoff,
        retention,
        null,
        null,
        null);
  }

  /** This policy with each key that it has replaced, in the order batch, unique, order, tenant. */
  public Policy withKeys(UnaryOperator<String> replace) {
    return copy(replace, large, retention, pending);
  }

  /** The keys that it has, in the order of {@link #withKeys}. */
  public List<String> keys() {
    List<String> keys = new ArrayList<>(2);
    if (batch != null) {
      keys.add(batch.key());
    }
    if (unique != null) {
      keys.add(unique.key());
    }
    if (orderKey != null) {
      keys.add(orderKey);
    }
    if (tenant != null) {
      keys.add(tenant);
    }
    return keys;
  }

  /** For a job whose large payload has been fetched, and is from then on like any other. */
  public Policy withoutRef() {
    return copy(UnaryOperator.identity(), null, retention, pending);
  }

  /** With others of the settings that a configuration can override. */
  public Policy withSettings(
      String otherQueue,
      long latencyMs,
      @Nullable BatchRule rule,
      @Nullable Integer retries,
      @Nullable Backoff waits) {
    return new Policy(
        otherQueue,
        type,
        latencyMs,
        rule,
        unique,
        orderKey,
        retries,
        waits,
        retention,
        large,
        tenant,
        pending);
  }

  public Policy withRetention(@Nullable Retention other) {
    return copy(UnaryOperator.identity(), large, other, pending);
  }

  public Policy withPending(@Nullable Move move) {
    return copy(UnaryOperator.identity(), large, retention, move);
  }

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

  private Policy copy(
      UnaryOperator<String> key,
      @Nullable PayloadRef ref,
      @Nullable Retention kept,
      @Nullable Move move) {
    return new Policy(
        queue,
        type,
        maxLatencyMs,
        batch == null ? null : batch.withKey(key.apply(batch.key())),
        unique == null ? null : new UniqueRule(key.apply(unique.key()), unique.scope()),
        orderKey == null ? null : key.apply(orderKey),
        retryLimit,
        backoff,
        kept,
        ref,
        tenant == null ? null : key.apply(tenant),
        move);
  }
}
