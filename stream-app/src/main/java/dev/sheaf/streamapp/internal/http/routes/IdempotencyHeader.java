package dev.sheaf.streamapp.internal.http.routes;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sheaf.protocol.internal.enqueue.Idempotency;
import dev.sheaf.protocol.internal.enqueue.Names;
import dev.sheaf.protocol.internal.enqueue.Refusal;
import dev.sheaf.streamapp.internal.http.call.Call;
import java.util.Collections;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The {@code Idempotency-Key} of a request, which stands for its enqueues' {@code idempotency_key}.
 *
 * @param key null if there is no such header
 */
record IdempotencyHeader(@Nullable String key) {
  static final String NAME = "Idempotency-Key";

  /** A string of RFC 8941, in which only a quote and a backslash are escaped. */
  private static final Pattern QUOTED = Pattern.compile("\"((?:[^\"\\\\]|\\\\[\"\\\\])*+)\"");

  static IdempotencyHeader of(Call call) {
    return parse(Collections.list(call.context().req().getHeaders(NAME)));
  }

  static IdempotencyHeader parse(List<String> values) {
    if (values.isEmpty()) {
      return new IdempotencyHeader(null);
    }
    String key = values.get(0);
    if (values.size() > 1) {
      throw Refusal.of(NAME, "is repeated");
    }
    if (!key.matches("[ -~]*")) {
      throw Refusal.of(
          NAME, "must be printable ASCII; the field " + Idempotency.KEY + " takes any text");
    }
    if (key.startsWith("\"")) {
      Matcher quoted = QUOTED.matcher(key);
      if (!quoted.matches()) {
        throw Refusal.of(NAME, "starts with a quote, but is not one quoted string");
      }
      key = quoted.group(1).replaceAll("\\\\(.)", "$1");
    }
    return new IdempotencyHeader(Names.key(NAME, key));
  }

  /** For a request of one enqueue, where two different keys must be a mistake. */
  JsonNode addTo(JsonNode enqueue) {
    JsonNode own = enqueue.path(Idempotency.KEY);
    if (key != null && own.isTextual() && !own.textValue().equals(key)) {
      throw Refusal.of(Idempotency.KEY, "differs from the header " + NAME + "; give only one");
    }
    return key == null ? enqueue : unlessKeyed(enqueue, key);
  }

  /** For an enqueue of a bulk request, whose own key wins. */
  JsonNode addTo(JsonNode enqueue, int index) {
    // Counted from 1. With the key itself, the first would share the keys of its list's parts with
    // the later enqueues, and those would pass for resends.
    return key == null ? enqueue : unlessKeyed(enqueue, Idempotency.partKey(key, index + 1));
  }

  private static JsonNode unlessKeyed(JsonNode enqueue, String key) {
    return enqueue instanceof ObjectNode fields && !fields.hasNonNull(Idempotency.KEY)
        ? fields.put(Idempotency.KEY, key)
        : enqueue;
  }
}
