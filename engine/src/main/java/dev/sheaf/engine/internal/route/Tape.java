package dev.sheaf.engine.internal.route;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.json.JsonPath;
import dev.sheaf.protocol.internal.wire.Out;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Compact JSON text, and where each of its values lies. A value is a number: they count up in the
 * order of the text, so those from {@link #first} to {@link #next} lie within it. One tape serves
 * for one text after another, and makes no object for a value.
 */
final class Tape {
  static final int ROOT = 0;
  static final int NONE = -1;

  /** A step of a {@link JsonPath}. A name is as the text would spell it, with its quotes. */
  record Step(byte @Nullable [] name, int index) {
    static Step named(String name) {
      return new Step(Json.bytes(TextNode.valueOf(name)), 0);
    }

    static List<Step> of(JsonPath path) {
      return path.steps().stream()
          .map(step -> step.name() == null ? new Step(null, step.index()) : named(step.name()))
          .toList();
    }
  }

  private static final int NAME = 0;
  private static final int START = 1;
  private static final int END = 2;
  private static final int NEXT = 3;
  private static final int WIDTH = 4;

  private byte[] text = new byte[0];
  private int[] places = new int[32 * WIDTH];
  private int size;

  /** Forgets its values, and returns where to write the new text. */
  byte[] clear(int mostBytes) {
    size = 0;
    if (text.length < mostBytes) {
      text = new byte[2 * mostBytes];
    }
    return text;
  }

  int open(int nameStart, int start) {
    if (size == places.length) {
      places = Arrays.copyOf(places, 2 * size);
    }
    int value = size;
    size += WIDTH;
    places[value + NAME] = nameStart;
    places[value + START] = start;
    return value;
  }

  void close(int value, int end) {
    places[value + END] = end;
    places[value + NEXT] = size;
  }

  /** Whether an object that is still open has a member with the name that stands here. */
  boolean hasNameSoFar(int object, int from, int to) {
    for (int member = first(object); member < size; member = next(member)) {
      if (isNamed(member, text, from, to)) {
        return true;
      }
    }
    return false;
  }

  /** Its first member or element, if that comes before {@link #next}. */
  int first(int value) {
    return value + WIDTH;
  }

  /** The value after this one and all within it. */
  int next(int value) {
    return places[value + NEXT];
  }

  /** The first byte of its text. */
  byte kind(int value) {
    return text[start(value)];
  }

  int start(int value) {
    return places[value + START];
  }

  int end(int value) {
    return places[value + END];
  }

  int find(int from, List<Step> path) {
    int value = from;
    for (int i = 0; i < path.size() && value != NONE; i++) {
      value = find(value, path.get(i));
    }
    return value;
  }

  int find(int value, Step step) {
    if (kind(value) == (step.name != null ? '{' : '[')) {
      int index = 0;
      for (int child = first(value); child < next(value); child = next(child)) {
        if (step.name != null ? isNamed(child, step.name) : index++ == step.index) {
          return child;
        }
      }
    }
    return NONE;
  }

  boolean isNamed(int member, byte[] name) {
    return isNamed(member, name, 0, name.length);
  }

  private boolean isNamed(int member, byte[] bytes, int from, int to) {
    int own = places[member + NAME];
    int colon = start(member) - 1;
    return colon - own == to - from && Arrays.equals(text, own, colon, bytes, from, to);
  }

  /** By code point, unless a name {@linkplain #nameHasEscape has an escape}. */
  int compareNames(int one, int other) {
    return Arrays.compareUnsigned(
        text, places[one + NAME], start(one) - 2, text, places[other + NAME], start(other) - 2);
  }

  boolean nameHasEscape(int member) {
    return hasEscape(text, places[member + NAME], start(member));
  }

  /** Writes a member's name and its colon. */
  void writeName(int member, Out out) {
    write(places[member + NAME], start(member), out);
  }

  void write(int from, int to, Out out) {
    out.raw(text, from, to - from);
  }

  byte[] bytes(int from, int to) {
    return Arrays.copyOfRange(text, from, to);
  }

  byte[] bytes(int value) {
    return bytes(start(value), end(value));
  }

  /** For the few values that are read one by one. */
  JsonNode node(int value) {
    return node(bytes(value));
  }

  /** Of text that was on a tape. */
  static JsonNode node(byte[] json) {
    return json[0] == '"' && !hasEscape(json, 0, json.length)
        ? TextNode.valueOf(new String(json, 1, json.length - 2, StandardCharsets.UTF_8))
        : Json.read(json);
  }

  private static boolean hasEscape(byte[] bytes, int from, int to) {
    for (int at = from; at < to; at++) {
      if (bytes[at] == '\\') {
        return true;
      }
    }
    return false;
  }
}
