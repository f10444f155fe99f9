package dev.sheaf.engine.internal.fold;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.sheaf.protocol.internal.json.Json;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A custom batch's payload as a tree. A fold's result shares with it all that the fold left alone,
 * so the new size follows from the parts that differ.
 */
final class ParsedPayload {
  /** The most heap that a byte of JSON takes as a tree, with deeply nested lists, and as text. */
  private static final int HEAP_PER_BYTE = 56;

  private JsonNode value;
  private int size;
  private boolean changed;

  /** The value's text, if it is small and has changed. */
  private byte @Nullable [] small;

  ParsedPayload(byte[] json) {
    value = Json.read(json);
    size = json.length;
  }

  /** In bytes of compact JSON. */
  int size() {
    return size;
  }

  long heapBytes() {
    return (long) HEAP_PER_BYTE * size;
  }

  /** Whether a fold has changed it since it was read or last written. */
  boolean isChanged() {
    return changed;
  }

  byte[] write() {
    byte[] text = small != null ? small : Json.bytes(value);
    size = text.length;
    changed = false;
    return text;
  }

  JsonNode value() {
    return value;
  }

  /** Returns false, and changes nothing, if the new value would pass {@code maxBytes}. */
  boolean replace(JsonNode next, int maxBytes) {
    // A small payload is written after each fold anyway.
    byte[] text = size <= PayloadLog.TAIL_BYTES ? Json.bytes(next) : null;
    long nextSize = text != null ? text.length : size + growth(value, next);
    if (nextSize > maxBytes) {
      return false;
    }
    value = next;
    small = nextSize <= PayloadLog.TAIL_BYTES ? text : null;
    size = (int) nextSize;
    changed = true;
    return true;
  }

  @SuppressWarnings("ReferenceEquality") // A shared part is the very same node.
  private static long growth(JsonNode before, JsonNode after) {
    if (before == after) {
      return 0;
    }
    if (!before.isContainerNode() || before.getNodeType() != after.getNodeType()) {
      return sizeOf(after) - sizeOf(before);
    }
    long commas = Math.max(1L, after.size()) - Math.max(1, before.size());
    return commas + (before.isArray() ? arrayGrowth(before, after) : objectGrowth(before, after));
  }

  private static long arrayGrowth(JsonNode before, JsonNode after) {
    long growth = 0;
    for (int i = 0; i < Math.max(before.size(), after.size()); i++) {
      if (i >= before.size()) {
        growth += sizeOf(after.get(i));
      } else {
        growth += i < after.size() ? growth(before.get(i), after.get(i)) : -sizeOf(before.get(i));
      }
    }
    return growth;
  }

  private static long objectGrowth(JsonNode before, JsonNode after) {
    long growth = 0;
    for (Map.Entry<String, JsonNode> member : after.properties()) {
      JsonNode earlier = before.get(member.getKey());
      growth += earlier == null ? sizeOf(member) : growth(earlier, member.getValue());
    }
    for (Map.Entry<String, JsonNode> member : before.properties()) {
      growth -= after.has(member.getKey()) ? 0 : sizeOf(member);
    }
    return growth;
  }

  private static long sizeOf(Map.Entry<String, JsonNode> member) {
    return sizeOf(TextNode.valueOf(member.getKey())) + 1 + sizeOf(member.getValue());
  }

  private static long sizeOf(JsonNode value) {
    return Json.bytes(value).length;
  }
}
