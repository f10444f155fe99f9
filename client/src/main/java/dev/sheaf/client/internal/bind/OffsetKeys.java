package dev.sheaf.client.internal.bind;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sheaf.protocol.internal.enqueue.BatchRule;
import dev.sheaf.protocol.internal.enqueue.EnqueueParser;
import dev.sheaf.protocol.internal.enqueue.Limits;
import dev.sheaf.protocol.internal.enqueue.Policy;
import dev.sheaf.protocol.internal.enqueue.Refusal;
import dev.sheaf.protocol.internal.enqueue.Times;
import dev.sheaf.protocol.internal.enqueue.UniqueRule;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.json.Utf8;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the name of a {@link java.time.ZonedDateTime}'s zone out of derived keys. Release 0.1.0's
 * client writes only the offset, and old and new producers must agree on a key. The service cannot
 * tell such a time from other text, so the client derives these keys and sends them as strings.
 */
public final class OffsetKeys {
  private static final ObjectMapper OFFSETS_ONLY = Binding.defaults().build();
  private static final Pattern ZONED_TIME =
      Pattern.compile("[\\d+-]+T\\d\\d:[\\d:.+Z-]+\\[[^\\[]+]");

  /** The payload as it is written without the names of zones. */
  private final JsonNode plain;

  private OffsetKeys(JsonNode plain) {
    this.plain = plain;
  }

  /** Null unless {@link NamedZones} put a zone's name into {@code written}, the payload's JSON. */
  public static @Nullable OffsetKeys of(
      ObjectMapper mapper, @Nullable Object payload, JsonNode written) {
    if (mapper != Binding.DEFAULT_MAPPER || !hasZonedTime(written)) {
      return null;
    }
    JsonNode plain = Binding.write(OFFSETS_ONLY, payload);
    return plain.equals(written) ? null : new OffsetKeys(plain);
  }

  /** A copy of the enqueue that has its batch key or unique key as a string. */
  public ObjectNode writtenInto(ObjectNode enqueue) {
    ObjectNode keyed = copy(enqueue);
    Policy policy;
    try {
      policy = EnqueueParser.parse(copy(enqueue).set("payload", plain), Times.LAST_MS).policy();
    } catch (Refusal refusedWhenItIsSent) {
      return keyed;
    }
    UniqueRule unique = policy.unique();
    if (unique != null && fits(unique.key())) {
      keyed.put("unique_key", unique.key());
    }
    BatchRule batch = policy.batch();
    if (batch != null && fits(batch.key()) && enqueue.get("batch") instanceof ObjectNode rules) {
      keyed.set("batch", copy(rules).put("key", batch.key()));
    }
    return keyed;
  }

  /** A derived key starts with the job's type, so it can pass the limit for a key sent as text. */
  private static boolean fits(String key) {
    return Utf8.length(key) <= Limits.NAME_BYTES;
  }

  private static boolean hasZonedTime(JsonNode value) {
    for (Map.Entry<String, JsonNode> member : value.properties()) {
      if (isZonedTime(member.getKey())) {
        return true;
      }
    }
    for (JsonNode child : value) {
      if (hasZonedTime(child)) {
        return true;
      }
    }
    return value.isTextual() && isZonedTime(value.textValue());
  }

  private static boolean isZonedTime(String text) {
    return text.endsWith("]") && ZONED_TIME.matcher(text).matches();
  }

  private static ObjectNode copy(ObjectNode object) {
    return Json.object().setAll(object);
  }
}
