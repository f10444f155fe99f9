package dev.sheaf.engine.internal.shard;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.sheaf.protocol.internal.json.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.regex.Pattern;

/** Text that is looked for among the strings and numbers of payloads. Members' names are not. */
final class Needle {
  private static final Pattern LIKE_A_NUMBER = Pattern.compile("[-+.0-9eE]+");
  private static final Pattern HAS_SHORT_ESCAPE = Pattern.compile("[\"\\\\/\\x00-\\x1f]");

  private final String text;

  /** Its bytes in JSON that has no escapes, as Latin-1. */
  private final String plain;

  /** What JSON must have for the text to be spelt in any other way. */
  private final String escape;

  Needle(String text) {
    this.text = text;
    String spelt = LIKE_A_NUMBER.matcher(text).matches() ? text : '"' + text + '"';
    this.plain = latin1(spelt.getBytes(StandardCharsets.UTF_8));
    this.escape = HAS_SHORT_ESCAPE.matcher(text).find() ? "\\" : "\\u";
  }

  /** False only if no JSON value within these bytes is the text. Far cheaper than parsing. */
  boolean mayBeIn(byte[] bytes) {
    String all = latin1(bytes);
    return all.contains(plain) || all.contains(escape);
  }

  /** A number counts as it was written, so 7 is not 7.0. */
  boolean isIn(byte[] json) {
    try (JsonParser parser = Json.MAPPER.getFactory().createParser(json)) {
      for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
        if ((token == JsonToken.VALUE_STRING || token.isNumeric())
            && text.equals(parser.getText())) {
          return true;
        }
      }
      return false;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** One character a byte, since the JDK searches strings with vector instructions. */
  private static String latin1(byte[] bytes) {
    return new String(bytes, StandardCharsets.ISO_8859_1);
  }
}
