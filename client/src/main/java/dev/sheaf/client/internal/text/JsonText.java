package dev.sheaf.client.internal.text;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.JsonSerializable;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.jsontype.TypeSerializer;
import com.fasterxml.jackson.databind.node.POJONode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.sheaf.protocol.internal.enqueue.EnqueueParser;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.json.JsonPath;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One valid JSON value, held as the bytes that {@link Json#bytes} would write. A tree of small
 * objects takes about fifteen times their bytes, so a large payload is never made into one.
 */
public final class JsonText extends JsonSerializable.Base {
  /** An element of an array, which has no name, or a member of an object. */
  public record Child(@Nullable JsonText name, int index, JsonText value) {
    JsonPath.Step step() {
      return name == null
          ? new JsonPath.Step(null, index)
          : new JsonPath.Step(name.tree().textValue(), 0);
    }
  }

  private final byte[] utf8;
  private final int from;
  private final int to;

  JsonText(byte[] utf8, int from, int to) {
    this.utf8 = utf8;
    this.from = from;
    this.to = to;
  }

  /**
   * Checks text that may be anything, or throws {@link Refusal}.
   *
   * @param around how many levels of it lie around a payload, and so do not count as its nesting
   */
  public static JsonText parse(byte[] utf8, int around) {
    return Compactor.compact(utf8, Json.MAX_NESTING + around);
  }

  /** The value's text. A tree must have been checked before. */
  public static JsonText of(JsonNode value) {
    JsonText held = in(value);
    if (held != null) {
      return held;
    }
    byte[] utf8 = Json.bytes(value);
    return new JsonText(utf8, 0, utf8.length);
  }

  /** Null unless the node was made by {@link #node}. */
  public static @Nullable JsonText in(@Nullable JsonNode node) {
    return node instanceof POJONode held && held.getPojo() instanceof JsonText text ? text : null;
  }

  /** A leaf that stands for this value in a tree, and is written as it. */
  public JsonNode node() {
    return new POJONode(this);
  }

  public JsonNode tree() {
    return EnqueueParser.tree(utf8, from, size());
  }

  public int size() {
    return to - from;
  }

  /** A view, which the caller must not change. */
  public ByteBuffer bytes() {
    return ByteBuffer.wrap(utf8, from, size()).slice();
  }

  /** Where a value that was found in this one starts in its {@link #bytes}. */
  public int offsetOf(JsonText inner) {
    return inner.from - from;
  }

  public boolean isArray() {
    return utf8[from] == '[';
  }

  public boolean isObject() {
    return utf8[from] == '{';
  }

  public boolean isString() {
    return utf8[from] == '"';
  }

  /** Found one at a time, by reading on. A value that is no array or object has none. */
  public Iterable<Child> children() {
    return Children::new;
  }

  public @Nullable JsonText find(JsonPath path) {
    JsonText value = this;
    for (int i = 0; i < path.steps().size() && value != null; i++) {
      value = value.child(path.steps().get(i));
    }
    return value;
  }

  /** Whether a name or a string of at most this many bytes, with this last character, matches. */
  public boolean anyString(int maxBytes, char last, Predicate<String> test) {
    for (int at = quoteOrEscape(utf8, from, to); at < to; ) {
      int closing = closingQuote(utf8, at);
      if (closing - at <= maxBytes
          && utf8[closing - 1] == last
          && test.test(new JsonText(utf8, at, closing + 1).tree().asText())) {
        return true;
      }
      at = quoteOrEscape(utf8, closing + 1, to);
    }
    return false;
  }

  @Override
  public void serialize(JsonGenerator json, SerializerProvider unused) throws IOException {
    json.writeRawValue(new String(utf8, from, size(), StandardCharsets.UTF_8));
  }

  @Override
  public void serializeWithType(
      JsonGenerator json, SerializerProvider serializers, TypeSerializer unused)
      throws IOException {
    serialize(json, serializers);
  }

  /** The index of the quote that closes the string, or the text's length if there is none. */
  static int closingQuote(byte[] utf8, int opening) {
    int at = quoteOrEscape(utf8, opening + 1, utf8.length);
    while (at < utf8.length && utf8[at] != '"') {
      at = quoteOrEscape(utf8, at + 2, utf8.length);
    }
    return at;
  }

  /** The index of the first quote or backslash in the range, or else its end. */
  static int quoteOrEscape(byte[] utf8, int from, int to) {
    for (int at = from; at < to; at++) {
      if (utf8[at] == '"' || utf8[at] == '\\') {
        return at;
      }
    }
    return to;
  }

  private @Nullable JsonText child(JsonPath.Step step) {
    ByteBuffer name =
        step.name() == null ? null : ByteBuffer.wrap(Json.bytes(TextNode.valueOf(step.name())));
    for (Child child : children()) {
      if (child.name() == null
          ? name == null && child.index() == step.index()
          : child.name().bytes().equals(name)) {
        return child.value();
      }
    }
    return null;
  }

  private final class Children implements Iterator<Child> {
    private int at = isArray() || isObject() ? from + 1 : to;
    private int index;

    @Override
    public boolean hasNext() {
      return at < to - 1;
    }

    @Override
    public Child next() {
      if (!hasNext()) {
        throw new NoSuchElementException();
      }
      return new Child(isObject() ? upTo(':') : null, index++, upTo(','));
    }

    private JsonText upTo(char separator) {
      int start = at;
      int end = at;
      for (int depth = 0; end < to - 1 && (depth > 0 || utf8[end] != separator); end++) {
        switch (utf8[end]) {
          case '"' -> end = closingQuote(utf8, end);
          case '[', '{' -> depth++;
          case ']', '}' -> depth--;
          default -> {}
        }
      }
      at = end + 1;
      return new JsonText(utf8, start, end);
    }
  }
}
