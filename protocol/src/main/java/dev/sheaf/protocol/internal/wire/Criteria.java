package dev.sheaf.protocol.internal.wire;

import dev.sheaf.protocol.internal.enqueue.Policy;
import dev.sheaf.protocol.internal.enqueue.Refusal;
import dev.sheaf.protocol.internal.json.Utf8;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The part of a filter that looks beyond a job's id, queue, type and status. A job must meet every
 * criterion that is not null.
 *
 * @param search the job's id, one of its keys, its tenant, or a value in its payload
 * @param contains a string or number in the payload
 * @param jq an expression that is true of the payload
 */
public record Criteria(
    @Nullable String search,
    @Nullable String contains,
    @Nullable String jq,
    @Nullable String tenant,
    @Nullable String batchKey,
    @Nullable String orderKey,
    @Nullable String uniqueKey,
    @Nullable Range readyAt,
    @Nullable Range attempts) {
  /** The criteria's public names. */
  public static final List<String> NAMES =
      List.of(
          "search",
          "contains",
          "filter",
          "tenant",
          "batch_key",
          "order_key",
          "unique_key",
          "ready_at",
          "attempts");

  public static final Criteria NONE =
      new Criteria(null, null, null, null, null, null, null, null, null);

  private static final int MOST_TEXT_BYTES = 8_192;

  /** Reads the criteria that {@code given} has for the {@link #NAMES}. Throws {@link Refusal}. */
  public static Criteria parse(Function<String, @Nullable String> given) {
    return new Criteria(
        read(given, "search", Criteria::text),
        read(given, "contains", Criteria::text),
        read(given, "filter", Criteria::text),
        read(given, "tenant", Criteria::text),
        read(given, "batch_key", Criteria::text),
        read(given, "order_key", Criteria::text),
        read(given, "unique_key", Criteria::text),
        read(given, "ready_at", Range::parse),
        read(given, "attempts", Range::parse));
  }

  /** Whether a job meets the criteria that need no payload. */
  public boolean allow(Policy policy, long jobReadyAt, int jobAttempts) {
    return is(tenant, policy.tenant())
        && is(batchKey, policy.batch() == null ? null : policy.batch().key())
        && is(orderKey, policy.orderKey())
        && is(uniqueKey, policy.unique() == null ? null : policy.unique().key())
        && (readyAt == null || readyAt.includes(jobReadyAt))
        && (attempts == null || attempts.includes(jobAttempts));
  }

  private static boolean is(@Nullable String wanted, @Nullable String value) {
    return wanted == null || wanted.equals(value);
  }

  private static <T> @Nullable T read(
      Function<String, @Nullable String> given, String name, BiFunction<String, String, T> parser) {
    String text = given.apply(name);
    return text == null ? null : parser.apply(name, text);
  }

  /** An empty one is far more likely to come from an unset variable than to be meant. */
  private static String text(String name, String text) {
    int bytes = Utf8.length(text);
    if (bytes == 0 || bytes > MOST_TEXT_BYTES) {
      throw Refusal.of(
          name,
          bytes == 0
              ? "is empty; give a value, or leave it out"
              : "has " + bytes + " bytes; the limit is " + MOST_TEXT_BYTES);
    }
    return text;
  }
}
