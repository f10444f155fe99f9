package dev.sheaf.engine.internal.route;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonParser;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.json.JsonPath;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds a list and its items in JSON text, without building a tree. */
final class ListText {
  private static final int MAX_PLAIN_DIGITS = 18;

  private ListText() {}

  /** Where the list of a valid enqueue opens, given its path in the payload. */
  static int start(byte[] text, int offset, int length, JsonPath path) {
    try (JsonParser parser = Json.MAPPER.createParser(text, offset, length)) {
      parser.nextToken();
      enter(parser, new JsonPath.Step("payload", 0));
      for (JsonPath.Step step : path.steps()) {
        enter(parser, step);
      }
      return offset + (int) parser.currentTokenLocation().getByteOffset();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * The place after the bracket that closes the one at {@code open}, or -1. Checks nothing else.
   */
  static int end(byte[] text, int open, int limit) {
    int depth = 0;
    for (int at = open; at < limit; at++) {
      if (text[at] == '"') {
        at++;
        while (at < limit && text[at] != '"') {
          at += text[at] == '\\' ? 2 : 1;
        }
      } else if (text[at] == '[') {
        depth++;
      } else if (text[at] == ']' && --depth == 0) {
        return at + 1;
      }
    }
    return -1;
  }

  /**
   * The items, if the list is compact and holds only positive integers and strings of unescaped
   * ASCII. Those are valid, and already as Sheaf would write them. Null for any other text.
   */
  static @Nullable List<byte[]> plainItems(byte[] text, int open, int after) {
    List<byte[]> items = new ArrayList<>(1);
    int close = after - 1;
    for (int from = open + 1; from < close; ) {
      int to = text[from] == '"' ? stringEnd(text, from, close) : integerEnd(text, from, close);
      if (to == from) {
        return null;
      }
      items.add(Arrays.copyOfRange(text, from, to));
      if (to == close) {
        return items;
      }
      if (text[to] != ',') {
        return null;
      }
      from = to + 1;
    }
    return null;
  }

  /** The place after a string of unescaped ASCII, or {@code from} if it is no such string. */
  static int stringEnd(byte[] text, int from, int limit) {
    for (int at = from + 1; at < limit && text[at] >= ' ' && text[at] != '\\'; at++) {
      if (text[at] == '"') {
        return at + 1;
      }
    }
    return from;
  }

  private static int integerEnd(byte[] text, int from, int limit) {
    int at = from;
    while (at < limit && text[at] >= '0' && text[at] <= '9') {
      at++;
    }
    return text[from] == '0' || at - from > MAX_PLAIN_DIGITS ? from : at;
  }

  /** Moves from the start of an object or array to the start of one of its values. */
  private static void enter(JsonParser parser, JsonPath.Step step) throws IOException {
    for (int index = 0; ; index++) {
      requireNonNull(parser.nextValue(), "the path matches nothing");
      if (step.name() == null ? index == step.index() : step.name().equals(parser.currentName())) {
        return;
      }
      parser.skipChildren();
    }
  }
}
