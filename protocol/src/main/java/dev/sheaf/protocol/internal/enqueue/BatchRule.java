package dev.sheaf.protocol.internal.enqueue;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Which batch an enqueue belongs to, and how that batch fills if this enqueue opens it.
 *
 * @param quietMs 0 if not given
 * @param minIntervalMs 0 if not given
 */
public record BatchRule(
    @JsonProperty("k") String key,
    @JsonProperty("f") Form form,
    @JsonProperty("mb") int maxBytes,
    @JsonProperty("md") long maxDelayMs,
    @JsonProperty("q") long quietMs,
    @JsonProperty("mi") long minIntervalMs) {
  public static final int DEFAULT_MAX_BYTES = 524_288;

  /** {@code maxDelayMs} when none was given: the default depends on the queue. */
  public static final long NO_DELAY_GIVEN = -1;

  BatchRule withKey(String otherKey) {
    return new BatchRule(otherKey, form, maxBytes, maxDelayMs, quietMs, minIntervalMs);
  }

  public BatchRule withDelay(long otherDelayMs) {
    return new BatchRule(key, form, maxBytes, otherDelayMs, quietMs, minIntervalMs);
  }

  /** The custom form has no limit of items, and ignores it. */
  public BatchRule withLimits(int items, int bytes) {
    Form limited =
        form instanceof ListForm list && list.limit != items
            ? new ListForm(
                items, list.path, list.dedup, list.sorted, list.bisect, null, list.dedupBy)
            : form;
    return new BatchRule(key, limited, bytes, maxDelayMs, quietMs, minIntervalMs);
  }

  /** The list form or the custom form. */
  @JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, include = JsonTypeInfo.As.WRAPPER_OBJECT)
  public sealed interface Form {
    String when();

    String fold();
  }

  /** The custom form. */
  public record Jq(String when, String fold) implements Form {}

  /**
   * The list form.
   *
   * @param path in its canonical spelling
   * @param asSent the jq that spelled this form, if it came as jq
   * @param dedupBy a path within an item, in its canonical spelling
   */
  public record ListForm(
      @JsonProperty("n") int limit,
      @JsonProperty("p") String path,
      boolean dedup,
      boolean sorted,
      boolean bisect,
      @Nullable Jq asSent,
      @JsonProperty("by") @Nullable String dedupBy)
      implements Form {
    /** Whether a batch of this form can take the items of an enqueue with the other. */
    public boolean takes(@Nullable ListForm other) {
      return other != null && other.path.equals(path) && Objects.equals(other.dedupBy, dedupBy);
    }

    @Override
    public String when() {
      if (dedupBy != null) {
        return Templates.whenLatest(path, dedupBy, limit);
      }
      return asSent != null ? asSent.when() : Templates.when(path, limit);
    }

    @Override
    public String fold() {
      if (dedupBy != null) {
        return Templates.foldLatest(path, dedupBy);
      }
      return asSent != null ? asSent.fold() : Templates.fold(path, dedup, sorted);
    }
  }
}
