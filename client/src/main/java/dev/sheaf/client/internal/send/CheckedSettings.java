package dev.sheaf.client.internal.send;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.protocol.internal.enqueue.BatchRule;
import dev.sheaf.protocol.internal.enqueue.EnqueueParser;
import dev.sheaf.protocol.internal.enqueue.Limits;
import dev.sheaf.protocol.internal.enqueue.Policy;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.json.JsonPath;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Saves validating a job kind's settings again for each enqueue. They passed the parser when the
 * kind was declared, so only the payload is checked here. An enqueue that might be near a limit
 * still goes through the whole parser.
 */
public final class CheckedSettings {
  private final @Nullable JsonPath list;
  private final @Nullable String orderKey;
  private final boolean customFold;

  /** The enqueue that gave the policy must have no {@code run_at}. */
  public CheckedSettings(Policy policy) {
    BatchRule.ListForm form = policy.listForm();
    list = form == null ? null : JsonPath.parse(form.path());
    orderKey = policy.orderKey();
    customFold = policy.batch() != null && form == null;
  }

  /** Gives what {@link Outgoing#of} gives, for an enqueue with these settings. */
  public Outgoing outgoing(JsonNode json, long now) {
    JsonNode payload = EnqueueParser.payload(json);
    byte[] text = Json.bytes(json);
    return isWithinLimits(payload, text.length)
        ? new Outgoing(List.of(text), orderKey, customFold)
        : Outgoing.of(json, now);
  }

  /** Assumes the worst case, in which each item becomes a batch as large as the whole enqueue. */
  private boolean isWithinLimits(JsonNode payload, long bytes) {
    if (bytes > Limits.ENQUEUE_BYTES) {
      return false;
    }
    if (list == null) {
      return true;
    }
    JsonNode items = list.find(payload);
    return items != null
        && items.isArray()
        && items.size() <= Limits.BATCHES_FROM_CONTRIBUTION
        && items.size() * bytes <= Limits.BYTES_FROM_CONTRIBUTION;
  }
}
