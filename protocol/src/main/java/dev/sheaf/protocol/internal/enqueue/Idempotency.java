package dev.sheaf.protocol.internal.enqueue;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes resending safe: for {@code windowMs}, an enqueue with the same key adds nothing. */
public record Idempotency(String key, long windowMs) {
  public static final String KEY = "idempotency_key";
  public static final String WINDOW = "idempotency_window";

  private static final long DEFAULT_WINDOW_MS = 86_400_000;

  static @Nullable Idempotency parse(Fields fields) {
    String key = fields.text(KEY);
    if (key == null) {
      if (fields.has(WINDOW)) {
        throw fields.refuse(WINDOW, "needs an " + KEY);
      }
      return null;
    }
    long window = fields.duration(WINDOW, DEFAULT_WINDOW_MS);
    if (window == 0 || window > Limits.IDEMPOTENCY_WINDOW_MS) {
      throw fields.refuse(
          WINDOW, "must be above 0 and at most 7d, not " + Durations.format(window));
    }
    return new Idempotency(Names.key(KEY, key), window);
  }

  /**
   * The key for one of several enqueues that were sent under this key: a part of a long list, or a
   * job of a bulk request. The first has the key itself. This is part of the stored format.
   */
  public static String partKey(String key, int part) {
    return part == 0 ? key : DerivedKey.without("part " + part, TextNode.valueOf(key), List.of());
  }

  public void putInto(ObjectNode enqueue) {
    enqueue.put(KEY, key).put(WINDOW, Durations.format(windowMs));
  }
}
