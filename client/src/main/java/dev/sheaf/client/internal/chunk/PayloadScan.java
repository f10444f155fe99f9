package dev.sheaf.client.internal.chunk;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import dev.sheaf.protocol.internal.enqueue.PayloadRef;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.json.JsonPath;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.Writer;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Holds a large payload to the rules that the router applies to a small one, and finds its batch's
 * items. Any producer may have written it. It builds no tree, which could take ten times the bytes.
 */
final class PayloadScan {
  private static final long MAX_SCALE = 1_000_000_000;

  private final PayloadRef ref;
  private final byte[] json;
  private final @Nullable JsonPath list;
  private final List<JsonPath.Step> steps;

  /** Where each item starts, and then where the list closes. Empty until the list is found. */
  private int[] bounds = {};

  /** The hashes of the names in the open objects: a set of the names could outgrow the heap. */
  private int[] hashes = new int[64];

  private int names;

  /** The hashes that some object has twice. A second pass compares the names behind them. */
  private final Set<Integer> clashes = new HashSet<>();

  private PayloadScan(PayloadRef ref, byte[] json, @Nullable JsonPath list) {
    this.ref = ref;
    this.json = json;
    this.list = list;
    this.steps = list == null ? List.of() : list.steps();
  }

  /**
   * Also turns line ends and tabs in {@code json} into spaces, since jobs are passed on one to a
   * line. Throws {@link BrokenPayloadException}.
   */
  static PayloadScan of(PayloadRef ref, byte[] json, @Nullable JsonPath list) {
    PayloadScan scan = new PayloadScan(ref, json, list);
    boolean printable = isPrintableAscii(json);
    if (!printable) {
      scan.checkUtf8();
    }
    scan.pass();
    if (!scan.clashes.isEmpty()) {
      scan.pass();
    }
    if (list != null && scan.bounds.length == 0) {
      throw scan.damaged("it has no list at batch.path " + Json.quote(list.toString()));
    }
    for (int i = 0; !printable && i < json.length; i++) {
      if (json[i] == '\n' || json[i] == '\r' || json[i] == '\t') {
        json[i] = ' ';
      }
    }
    return scan;
  }

  /** The payload with only these items in its list. */
  byte[] keeping(int[] items) {
    if (Arrays.equals(items, IntStream.range(0, ref.items()).toArray())) {
      return json;
    }
    int close = bounds[ref.items()];
    int itemBytes = Arrays.stream(items).map(item -> length(item) + 1).sum();
    ByteBuffer kept =
        ByteBuffer.allocate(bounds[0] + Math.max(0, itemBytes - 1) + json.length - close);
    kept.put(json, 0, bounds[0]);
    for (int i = 0; i < items.length; i++) {
      if (i > 0) {
        kept.put((byte) ',');
      }
      kept.put(json, bounds[items[i]], length(items[i]));
    }
    return kept.put(json, close, json.length - close).array();
  }

  private int length(int item) {
    int end = bounds[item + 1];
    while (json[end - 1] == ',' || json[end - 1] == ' ') {
      end--;
    }
    return end - bounds[item];
  }

  /** Takes eight bytes at a time. One below a space borrows, and so gets its top bit set. */
  private static boolean isPrintableAscii(byte[] bytes) {
    ByteBuffer words = ByteBuffer.wrap(bytes);
    long tops = 0;
    int at = 0;
    for (; at <= bytes.length - Long.BYTES; at += Long.BYTES) {
      long word = words.getLong(at);
      tops |= word | (word - 0x2020202020202020L);
    }
    for (; at < bytes.length; at++) {
      tops |= bytes[at] < ' ' ? -1 : 0;
    }
    return (tops & 0x8080808080808080L) == 0;
  }

  private void checkUtf8() {
    try (Reader text =
        new InputStreamReader(
            new ByteArrayInputStream(json), StandardCharsets.UTF_8.newDecoder())) {
      text.transferTo(Writer.nullWriter());
    } catch (IOException e) {
      throw damaged("it is not valid UTF-8");
    }
  }

  private void pass() {
    long stoppedAt = 0;
    try (JsonParser parser = Json.MAPPER.getFactory().createParser(json)) {
      try {
        if (parser.nextToken() == null) {
          throw damaged("it holds no JSON value");
        }
        value(parser, 0, list != null);
        if (parser.nextToken() != null) {
          throw damaged("more follows its first JSON value");
        }
      } finally {
        stoppedAt = parser.currentLocation().getByteOffset();
      }
    } catch (IOException | NumberFormatException e) {
      boolean tooLong =
          e instanceof StreamConstraintsException
              || e instanceof NumberFormatException
              || e.getCause() instanceof NumberFormatException;
      throw damaged(
          (tooLong ? "a number or a name is too long" : "it is not valid JSON")
              + ", near byte "
              + stoppedAt);
    }
  }

  /** Reads on to the last token of the value that the parser is at. */
  private void value(JsonParser parser, int depth, boolean onPath) throws IOException {
    JsonToken token = parser.currentToken();
    if (token.isStructStart() && depth == Json.MAX_NESTING) {
      throw damaged("it is nested too deeply; the limit is " + Json.MAX_NESTING + " levels");
    }
    JsonPath.Step step = onPath && depth < steps.size() ? steps.get(depth) : null;
    if (token == JsonToken.START_OBJECT) {
      members(parser, depth + 1, step == null ? null : step.name());
    } else if (token == JsonToken.START_ARRAY && onPath && step == null) {
      items(parser, depth + 1);
    } else if (token == JsonToken.START_ARRAY) {
      int wanted = step == null || step.name() != null ? -1 : step.index();
      for (int i = 0; parser.nextToken() != JsonToken.END_ARRAY; i++) {
        value(parser, depth + 1, i == wanted);
      }
    } else if (token.isNumeric() && isTooLong(parser)) {
      throw new NumberFormatException();
    }
  }

  private void members(JsonParser parser, int depth, @Nullable String wanted) throws IOException {
    int first = names;
    Set<String> clashing = clashes.isEmpty() ? null : new HashSet<>();
    for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
      if (clashing != null && clashes.contains(name.hashCode()) && !clashing.add(name)) {
        throw damaged("field " + Json.quote(name) + " is repeated");
      }
      if (names == hashes.length) {
        hashes = Arrays.copyOf(hashes, 2 * names);
      }
      hashes[names++] = name.hashCode();
      parser.nextToken();
      value(parser, depth, name.equals(wanted));
    }
    Arrays.sort(hashes, first, names);
    for (int i = first + 1; i < names; i++) {
      if (hashes[i] == hashes[i - 1]) {
        clashes.add(hashes[i]);
      }
    }
    names = first;
  }

  private void items(JsonParser parser, int depth) throws IOException {
    bounds = new int[ref.items() + 1];
    int count = 0;
    for (; parser.nextToken() != JsonToken.END_ARRAY; count++) {
      if (count < ref.items()) {
        bounds[count] = (int) parser.currentTokenLocation().getByteOffset();
      }
      value(parser, depth, false);
    }
    if (count != ref.items()) {
      throw damaged("its list has " + count + " items, and its enqueue states " + ref.items());
    }
    bounds[count] = (int) parser.currentTokenLocation().getByteOffset();
  }

  private static boolean isTooLong(JsonParser number) throws IOException {
    int length = number.getTextLength();
    if (length > Json.MAX_NUMBER_LENGTH) {
      return true;
    }
    char[] text = number.getTextCharacters();
    int start = number.getTextOffset();
    // Only an exponent of many digits can be out of range, and it begins well before the end.
    for (int i = start; i < start + length - 9; i++) {
      if (text[i] == 'e' || text[i] == 'E') {
        return Math.abs((long) number.getDecimalValue().scale()) > MAX_SCALE;
      }
    }
    return false;
  }

  private BrokenPayloadException damaged(String cause) {
    return BrokenPayloadException.damaged(ref, cause);
  }
}
