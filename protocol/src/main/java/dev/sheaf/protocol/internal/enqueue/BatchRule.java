package dev.sheaf.protocol.internal.enqueue;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import org.jspecify.annotations.Nullable;

/** Which batch an enqueue belongs to, and how that batch fills if this enqueue opens it. */
public record BatchRule(
    @JsonProperty("k") String key,
    @JsonProperty("f") Form form,
    @JsonProperty("mb") int maxBytes,
    @JsonProperty("md") long maxDelayMs) {
  public static final int DEFAULT_MAX_BYTES = 524_288;

  /** {@code maxDelayMs} when none was given: the default depends on the queue. */
  public static final long NO_DELAY_GIVEN = -1;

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
   */
  public record ListForm(
      @JsonProperty("n") int limit,
      @JsonProperty("p") String path,
      boolean dedup,
      boolean sorted,
      boolean bisect,
      @Nullable Jq asSent)
      implements Form {
    @Override
    public String when() {
      return asSent != null ? asSent.when() : Templates.when(path, limit);
    }

    @Override
    public String fold() {
      return asSent != null ? asSent.fold() : Templates.fold(path, dedup, sorted);
    }
  }
}
