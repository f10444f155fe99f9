package dev.sheaf.client.internal.bind;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sheaf.client.internal.text.EnqueueText;
import dev.sheaf.client.internal.text.JsonText;
import dev.sheaf.protocol.internal.enqueue.EnqueueParser;
import dev.sheaf.protocol.internal.enqueue.Limits;
import dev.sheaf.protocol.internal.enqueue.Refusal;
import dev.sheaf.protocol.internal.enqueue.Times;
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
  private static final int LONGEST_TIME = 200;
  private static final Pattern ZONED_TIME =
      Pattern.compile("[\\d+-]+T\\d\\d:[\\d:.+Z-]+\\[[^\\[]+]");

  /** The payload as it is written without the names of zones. */
  private final JsonNode plain;

  private OffsetKeys(JsonNode plain) {
    this.plain = plain;
  }

  /** Null unless {@link NamedZones} put a zone's name into {@code written}, the payload's JSON. */
  public static @Nullable OffsetKeys of(
      PayloadJson mapper, @Nullable Object payload, JsonNode written) {
    if (!mapper.equals(MapperJson.DEFAULT) || !hasZonedTime(written)) {
      return null;
    }
    JsonNode plain = Binding.write(OFFSETS_ONLY, payload);
    return JsonText.of(plain).bytes().equals(JsonText.of(written).bytes())
        ? null
        : new OffsetKeys(plain);
  }

  /** The enqueue with its batch key or unique key as a string. */
  public ObjectNode writtenInto(ObjectNode enqueue) {
    String key;
    try {
      JsonNode unzoned = Json.object().<ObjectNode>setAll(enqueue).set("payload", plain);
      key =
          JsonText.in(plain) == null
              ? EnqueueText.keyOf(EnqueueParser.parse(unzoned, Times.LAST_MS).policy())
              : EnqueueText.of(unzoned, Times.LAST_MS).key();
    } catch (Refusal refusedWhenItIsSent) {
      return enqueue;
    }
    return key != null && fits(key) ? EnqueueText.withKey(enqueue, key) : enqueue;
  }

  /** A derived key starts with the job's type, so it can pass the limit for a key sent as text. */
  private static boolean fits(String key) {
    return Utf8.length(key) <= Limits.NAME_BYTES;
  }

  private static boolean hasZonedTime(JsonNode value) {
    JsonText text = JsonText.in(value);
    if (text != null) {
      return text.anyString(LONGEST_TIME, ']', OffsetKeys::isZonedTime);
    }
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
}
