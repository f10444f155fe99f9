package dev.sheaf.client.internal.send;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.client.internal.text.EnqueueText;
import dev.sheaf.client.internal.text.JsonText;
import dev.sheaf.protocol.internal.enqueue.BatchParser;
import dev.sheaf.protocol.internal.enqueue.BatchRule;
import dev.sheaf.protocol.internal.enqueue.EnqueueParser;
import dev.sheaf.protocol.internal.enqueue.Limits;
import dev.sheaf.protocol.internal.enqueue.Policy;
import dev.sheaf.protocol.internal.enqueue.TenantField;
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
  private final @Nullable JsonPath dedupBy;
  private final @Nullable JsonPath tenant;
  private final @Nullable String orderKey;
  private final boolean keyed;
  private final boolean customFold;

  /** The enqueue that gave the policy must have no {@code run_at}. */
  public CheckedSettings(Policy policy, @Nullable JsonPath tenant) {
    this.tenant = tenant;
    BatchRule.ListForm form = policy.listForm();
    list = form == null ? null : JsonPath.parse(form.path());
    dedupBy = form == null || form.dedupBy() == null ? null : JsonPath.parse(form.dedupBy());
    orderKey = policy.orderKey();
    keyed = EnqueueText.keyOf(policy) != null;
    customFold = policy.batch() != null && form == null;
  }

  /** Gives what {@link Outgoing#of} gives, for an enqueue with these settings. */
  public Outgoing outgoing(JsonNode json, long now) {
    if (JsonText.in(json.get("payload")) != null) {
      return Outgoing.of(json, now);
    }
    JsonNode payload = EnqueueParser.payload(json);
    byte[] text = Json.bytes(json);
    if (!PartCutter.isSurelyOne(json, text.length) || !isWithinLimits(payload, text.length)) {
      return Outgoing.of(json, now);
    }
    if (list != null && dedupBy != null) {
      BatchParser.checkItems(requireNonNull(list.find(payload)), dedupBy);
    }
    // An enqueue may have put a name in place of its kind's path.
    if (tenant != null && json.get(TenantField.FIELD).isObject()) {
      TenantField.found(tenant, tenant.find(payload));
    }
    return new Outgoing(
        List.of(new Outgoing.Inline(text)),
        orderKey,
        () -> keyed ? EnqueueText.keyOf(EnqueueParser.parse(json, now).policy()) : null,
        customFold);
  }

  /** Assumes the worst case, in which each item becomes a batch as large as the whole enqueue. */
  private boolean isWithinLimits(JsonNode payload, long bytes) {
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
