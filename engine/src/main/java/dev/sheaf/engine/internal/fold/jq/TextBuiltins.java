package dev.sheaf.engine.internal.fold.jq;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.json.Utf8;
import java.io.IOException;
import java.net.URLDecoder;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.function.BiPredicate;
import net.thisptr.jackson.jq.Function;
import net.thisptr.jackson.jq.Versions;
import net.thisptr.jackson.jq.internal.filters.CsvFilter;
import net.thisptr.jackson.jq.internal.filters.TsvFilter;
import net.thisptr.jackson.jq.internal.functions.AtBase64dFunction;
import net.thisptr.jackson.jq.internal.functions.AtHtmlFunction;
import net.thisptr.jackson.jq.internal.functions.AtShFunction;
import net.thisptr.jackson.jq.internal.functions.ExplodeFunction;

/** Builtins that read or make strings. Positions and lengths are in code points. */
final class TextBuiltins {
  private static final HexFormat PERCENT = HexFormat.of().withUpperCase().withPrefix("%");

  private TextBuiltins() {}

  static void addTo(Builtins table) {
    table.filter("tostring", in -> TextNode.valueOf(JsonOutput.text(in)));
    table.filter("@text", in -> TextNode.valueOf(JsonOutput.text(in)));
    table.filter("tojson", in -> TextNode.valueOf(JsonOutput.json(in)));
    table.filter("@json", in -> TextNode.valueOf(JsonOutput.json(in)));
    table.filter("fromjson", TextBuiltins::fromJson);
    table.filter("utf8bytelength", in -> Numbers.of(Utf8.length(rewritten(in, "utf8bytelength"))));
    table.binary("split", Search::split);
    table.binary("join", TextBuiltins::join);
    affix(table, "startswith", String::startsWith);
    affix(table, "endswith", String::endsWith);
    table.filter("ltrim", in -> trim(in, true, false));
    table.filter("rtrim", in -> trim(in, false, true));
    table.filter("trim", in -> trim(in, true, true));
    table.filter("ascii_downcase", in -> shift(rewritten(in, "ascii_downcase"), 'A', 'a'));
    table.filter("ascii_upcase", in -> shift(rewritten(in, "ascii_upcase"), 'a', 'A'));
    table.filter("implode", TextBuiltins::implode);
    table.filter(
        "@base64", in -> TextNode.valueOf(Base64.getEncoder().encodeToString(utf8(in, 2))));
    table.filter("@uri", TextBuiltins::uri);
    table.filter("@urid", TextBuiltins::fromUri);
    borrow(table, "@html", new AtHtmlFunction());
    borrow(table, "explode", new ExplodeFunction());
    borrow(table, "@base64d", new AtBase64dFunction());
    borrow(table, "@csv", new CsvFilter());
    borrow(table, "@tsv", new TsvFilter());
    borrow(table, "@sh", new AtShFunction());
  }

  /** Allows a builtin of jackson-jq whose work and output are linear in its input as JSON. */
  private static void borrow(Builtins table, String name, Function function) {
    table.add(
        name + "/0",
        call -> {
          JsonNode in = JsonOutput.respelt(call.in());
          Meter.charge(
              8L * Meter.STEP + 6L * JsonOutput.text(in).length() + 4L * Meter.STEP * in.size());
          function.apply(call.scope(), List.of(), in, null, call.out(), Versions.JQ_1_7);
        });
  }

  private static void affix(Builtins table, String name, BiPredicate<String, String> test) {
    table.binary(
        name,
        (in, arg) ->
            BooleanNode.valueOf(
                test.test(MeteredValues.text(in, name), MeteredValues.text(arg, name))));
  }

  /** The text of a string, with one copy of it paid for. */
  private static String rewritten(JsonNode in, String function) throws JqError {
    String text = MeteredValues.text(in, function);
    MeteredValues.reserveText(text.length());
    return text;
  }

  /** The input as UTF-8, with {@code growth} characters of output paid for each byte. */
  private static byte[] utf8(JsonNode in, int growth) {
    String text = JsonOutput.text(in);
    MeteredValues.reserveText(text.length());
    byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
    MeteredValues.reserveText((long) growth * bytes.length);
    return bytes;
  }

  private static JsonNode fromJson(JsonNode in) throws JqError {
    Meter.charge(16L * Meter.STEP + 10L * MeteredValues.text(in, "fromjson").length());
    byte[] bytes = utf8(in, 0);
    try {
      return JsonOutput.of(Json.parse(bytes, 0, bytes.length), null);
    } catch (IOException e) {
      Meter.charge(2L * Meter.TRACE);
      throw JqError.of(in, "is not valid JSON");
    }
  }

  private static JsonNode join(JsonNode in, JsonNode separator) throws JqError {
    StringBuilder joined = new StringBuilder();
    boolean first = true;
    for (JsonNode item : MeteredValues.iterable(in)) {
      if (item.isContainerNode()) {
        throw JqError.of(item, "cannot be joined");
      }
      if (!first && !separator.isNull()) {
        MeteredValues.append(joined, MeteredValues.text(separator, "join"));
      }
      MeteredValues.append(joined, item.isNull() ? "" : JsonOutput.text(item));
      first = false;
    }
    return TextNode.valueOf(joined.toString());
  }

  private static JsonNode trim(JsonNode in, boolean left, boolean right) throws JqError {
    String text = rewritten(in, "trim");
    int from = 0;
    int to = text.length();
    while (left && from < to && isSpace(text.charAt(from))) {
      from++;
    }
    while (right && from < to && isSpace(text.charAt(to - 1))) {
      to--;
    }
    return TextNode.valueOf(text.substring(from, to));
  }

  /** Unicode's White_Space, which is not Java's. */
  private static boolean isSpace(char c) {
    return (c >= '\t' && c <= '\r') || c == 0x85 || Character.isSpaceChar(c);
  }

  private static JsonNode shift(String text, char from, char to) {
    char[] chars = text.toCharArray();
    for (int i = 0; i < chars.length; i++) {
      if (chars[i] >= from && chars[i] < from + 26) {
        chars[i] = (char) (chars[i] - from + to);
      }
    }
    return TextNode.valueOf(new String(chars));
  }

  private static JsonNode implode(JsonNode in) throws JqError {
    MeteredValues.reserveText(2L * MeteredValues.list(in, "implode").size());
    StringBuilder text = new StringBuilder();
    for (JsonNode item : in) {
      int point = (int) Numbers.toDouble(item);
      boolean valid =
          Character.isValidCodePoint(point) && Character.getType(point) != Character.SURROGATE;
      text.appendCodePoint(valid ? point : 0xFFFD);
    }
    return TextNode.valueOf(text.toString());
  }

  private static JsonNode fromUri(JsonNode in) throws JqError {
    // One character for each byte, so that bytes that are not UTF-8 can be told.
    String escaped = new String(utf8(in, 8), StandardCharsets.ISO_8859_1).replace("+", "%2B");
    try {
      byte[] bytes =
          URLDecoder.decode(escaped, StandardCharsets.ISO_8859_1)
              .getBytes(StandardCharsets.ISO_8859_1);
      return TextNode.valueOf(
          StandardCharsets.UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString());
    } catch (IllegalArgumentException | CharacterCodingException e) {
      Meter.charge(2L * Meter.TRACE);
      throw JqError.of(in, "is not a valid uri encoding");
    }
  }

  private static JsonNode uri(JsonNode in) {
    StringBuilder text = new StringBuilder();
    byte[] bytes = utf8(in, 3);
    Meter.charge(3L * bytes.length);
    for (int i = 0; i < bytes.length; i++) {
      if (bytes[i] > 0 && (Character.isLetterOrDigit(bytes[i]) || "-_.~".indexOf(bytes[i]) >= 0)) {
        text.append((char) bytes[i]);
      } else {
        PERCENT.formatHex(text, bytes, i, i + 1);
      }
    }
    return TextNode.valueOf(text.toString());
  }
}
