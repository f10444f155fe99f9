package dev.sheaf.engine.internal.fold;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.json.JsonOrder;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The distinct items of a batch with {@code dedup}, by jq's equality with exact numbers. */
final class ItemSet {
  private static final int ENTRY_BYTES = 96;

  private final Set<String> identities = new HashSet<>();
  private long heapBytes;

  /** Adds these items, and returns those that were new, in order. */
  List<byte[]> addAll(List<byte[]> items) {
    List<byte[]> added = new ArrayList<>(items.size());
    for (byte[] item : items) {
      String identity = identity(item);
      if (identities.add(identity)) {
        added.add(item);
        heapBytes += ENTRY_BYTES + (isPlain(item) ? 1L : 2L) * identity.length();
      }
    }
    return added;
  }

  long heapBytes() {
    return heapBytes;
  }

  /** Returns text that is equal for equal items. Strings and integers need no parsing for that. */
  private static String identity(byte[] item) {
    if (isPlain(item)) {
      return new String(item, StandardCharsets.ISO_8859_1);
    }
    return identity(Json.read(item));
  }

  static String identity(JsonNode value) {
    StringBuilder text = new StringBuilder();
    canonical(value, text);
    return text.toString();
  }

  private static boolean isPlain(byte[] item) {
    return item[0] == '"' || isInteger(item);
  }

  /** Leaves out {@code -0}, which equals an integer that is spelt otherwise. */
  private static boolean isInteger(byte[] item) {
    for (byte b : item) {
      if (b != '-' && (b < '0' || b > '9')) {
        return false;
      }
    }
    return item.length <= 40 && !(item[0] == '-' && item[1] == '0');
  }

  private static void canonical(JsonNode value, StringBuilder text) {
    if (value.isObject()) {
      text.append('{');
      for (String name : JsonOrder.sortedNames(value)) {
        canonical(value.get(name), text.append(name.length()).append('"').append(name));
        text.append(',');
      }
      text.append('}');
    } else if (value.isArray()) {
      text.append('[');
      for (JsonNode element : value) {
        canonical(element, text);
        text.append(',');
      }
      text.append(']');
    } else if (value.isNumber()) {
      BigDecimal number = value.decimalValue().stripTrailingZeros();
      long plainLength = (long) number.precision() - number.scale() + (number.signum() < 0 ? 1 : 0);
      text.append(
          number.scale() <= 0 && plainLength <= 40 ? number.toPlainString() : number.toString());
    } else if (value.isTextual()) {
      text.append(value.textValue().length()).append('"').append(value.textValue());
    } else {
      text.append(value.asText());
    }
  }
}
