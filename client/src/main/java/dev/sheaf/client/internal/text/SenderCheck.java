package dev.sheaf.client.internal.text;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sheaf.protocol.internal.enqueue.EnqueueParser;
import dev.sheaf.protocol.internal.enqueue.Fields;
import dev.sheaf.protocol.internal.enqueue.PayloadRef;
import dev.sheaf.protocol.internal.enqueue.UniqueRule;
import dev.sheaf.protocol.internal.enqueue.ValidEnqueue;
import dev.sheaf.protocol.internal.json.Json;
import java.util.List;

/**
 * Validates an enqueue as {@link EnqueueParser} does, but for a sender, which does not know the
 * configuration. So it passes what a default might complete: a {@code unique_while} with no key.
 */
public final class SenderCheck {
  private static final String SCOPE = "unique_while";

  private SenderCheck() {}

  /** Checks all but the sizes. The result has only the enqueue's own settings. */
  public static ValidEnqueue parse(JsonNode json, long now) {
    if (!json.hasNonNull(SCOPE) || !mayGetUniqueKey(json)) {
      return EnqueueParser.parse(json, now);
    }
    ObjectNode rest = Json.object().setAll((ObjectNode) json);
    JsonNode scope = rest.remove(SCOPE);
    ValidEnqueue enqueue = EnqueueParser.parse(rest, now);
    UniqueRule.Scope.of(new Fields("", Json.object().set(SCOPE, scope), List.of(SCOPE)));
    return enqueue;
  }

  /** Checks the text of one enqueue for a record, with its sizes. */
  public static void check(byte[] text, long now) {
    EnqueueParser.checkSize("the enqueue", text.length);
    EnqueueParser.checkSizes(parse(EnqueueParser.tree(text, 0, text.length), now));
  }

  private static boolean mayGetUniqueKey(JsonNode json) {
    return !json.hasNonNull("unique_key")
        && !json.path("batch").isObject()
        && !json.hasNonNull("order_key")
        && !json.hasNonNull(PayloadRef.FIELD);
  }
}
