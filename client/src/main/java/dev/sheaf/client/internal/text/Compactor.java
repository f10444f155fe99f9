package dev.sheaf.client.internal.text;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.sheaf.protocol.internal.enqueue.EnqueueParser;
import dev.sheaf.protocol.internal.enqueue.Refusal;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.json.JsonFault;
import dev.sheaf.protocol.internal.json.Utf8;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;

/**
 * Checks JSON as {@link EnqueueParser} checks a payload, and writes it as {@link Json#bytes} would,
 * with no tree and no long string in between. {@code JsonTextTest} holds it to those two.
 */
final class Compactor {
  /** Text is decoded in pieces of about this many bytes. */
  private static final int PIECE = 1 << 16;

  private static final class Output extends ByteArrayOutputStream {
    Output(int size) {
      super(size);
    }

    JsonText text() {
      return new JsonText(buf, 0, count);
    }
  }

  private final byte[] text;
  private final JsonParser parser;
  private final Output out;
  private final JsonGenerator json;

  /** For each member so far of the objects that are open, its name's hash and then its offset. */
  private long[] names = new long[64];

  private int nameCount;

  private Compactor(byte[] text, JsonParser parser) throws IOException {
    this.text = text;
    this.parser = parser;
    this.out = new Output(text.length);
    this.json = Json.MAPPER.getFactory().createGenerator(out);
  }

  static JsonText compact(byte[] text, int levels) {
    checkUtf8(text);
    try {
      return JsonFault.guard(
          Json.MAPPER.getFactory(),
          text,
          0,
          text.length,
          parser -> new Compactor(text, parser).whole(levels));
    } catch (JsonFault e) {
      throw invalid("not valid JSON: " + e.getMessage());
    }
  }

  private static void checkUtf8(byte[] text) {
    for (int from = 0, to; from < text.length; from = to) {
      to = Math.min(text.length, from + PIECE);
      while (to < text.length && isInsideCharacter(text[to])) {
        to++;
      }
      if (!Utf8.isValid(text, from, to - from)) {
        throw invalid("the enqueue is not valid UTF-8");
      }
    }
  }

  private JsonText whole(int levels) throws IOException {
    if (parser.nextToken() == null) {
      throw invalid("the enqueue is empty");
    }
    value(levels);
    if (parser.nextToken() != null) {
      throw invalid("more follows the first JSON value");
    }
    json.close();
    return out.text();
  }

  private void value(int levelsLeft) throws IOException {
    JsonToken token = parser.currentToken();
    if (token.isStructStart() && levelsLeft == 0) {
      throw Refusal.of(
          "payload", "is nested too deeply; the limit is " + Json.MAX_NESTING + " levels");
    }
    switch (token) {
      case START_OBJECT -> object(levelsLeft - 1);
      case START_ARRAY -> {
        json.writeStartArray();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
          value(levelsLeft - 1);
        }
        json.writeEndArray();
      }
      case VALUE_STRING -> string();
      case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> number(parser.getText());
      default -> json.copyCurrentEvent(parser);
    }
  }

  private void object(int levelsLeft) throws IOException {
    int first = nameCount;
    json.writeStartObject();
    while (parser.nextToken() != JsonToken.END_OBJECT) {
      if (nameCount == names.length) {
        names = Arrays.copyOf(names, nameCount + nameCount / 2);
      }
      names[nameCount++] = (long) parser.currentName().hashCode() << 32 | tokenOffset();
      json.writeFieldName(parser.currentName());
      parser.nextToken();
      value(levelsLeft);
    }
    json.writeEndObject();
    refuseRepeats(first);
    nameCount = first;
  }

  /** Only names with equal hashes are read again: a set of all would be larger than the text. */
  private void refuseRepeats(int first) {
    Arrays.sort(names, first, nameCount);
    for (int from = first, to; from < nameCount; from = to) {
      to = from + 1;
      while (to < nameCount && names[to] >> 32 == names[from] >> 32) {
        to++;
      }
      if (to - from > 1) {
        Set<String> seen = new HashSet<>();
        for (int i = from; i < to; i++) {
          int at = (int) names[i];
          String name = new JsonText(text, at, JsonText.closingQuote(text, at) + 1).tree().asText();
          if (!seen.add(name)) {
            throw new Refusal(
                Refusal.Kind.INVALID, name, "field " + Json.quote(name) + " is repeated");
          }
        }
      }
    }
  }

  private void number(String spelt) throws IOException {
    int exponent = Math.max(spelt.indexOf('e'), spelt.indexOf('E'));
    if (spelt.length() > Json.MAX_NUMBER_LENGTH / 2
        || (exponent >= 0 && spelt.length() - exponent > 8)) {
      // It may be past a limit, which is for the parser to say.
      byte[] list = ("[" + spelt + "]").getBytes(StandardCharsets.UTF_8);
      EnqueueParser.items(list);
    }
    json.writeNumber(spelt);
  }

  /** The parser checks a long string when it skips it on its way to the next token. */
  private void string() throws IOException {
    int opening = tokenOffset();
    int closing = JsonText.closingQuote(text, opening);
    if (closing - opening <= PIECE) {
      json.writeString(parser.getText());
      return;
    }
    json.writeRawValue("\"");
    json.flush();
    for (int at = opening + 1; at < closing; ) {
      at = piece(at, closing);
    }
    out.write('"');
  }

  /** Writes the next piece of a string, and returns where that ends. */
  private int piece(int from, int closing) throws IOException {
    int to = from;
    boolean respell = false;
    while (to < closing && (to - from < PIECE || !startsCharacter(to))) {
      if (text[to] == '\\' && to + 1 < closing) {
        respell |= text[to + 1] == 'u' || text[to + 1] == '/';
        to = Math.min(closing, to + (text[to + 1] == 'u' ? 6 : 2));
      } else {
        to =
            JsonText.quoteOrEscape(text, to + 1, Math.max(to + 1, Math.min(closing, from + PIECE)));
      }
    }
    if (respell) {
      byte[] quoted = Arrays.copyOfRange(text, from - 1, to + 1);
      quoted[0] = '"';
      quoted[quoted.length - 1] = '"';
      byte[] written = Json.bytes(Json.parse(quoted, 0, quoted.length));
      out.write(written, 1, written.length - 2);
    } else {
      out.write(text, from, to - from);
    }
    return to;
  }

  /** False within a UTF-8 sequence, and between the escapes of a surrogate pair. */
  private boolean startsCharacter(int at) {
    String ahead = new String(text, at, Math.min(4, text.length - at), StandardCharsets.ISO_8859_1);
    return !isInsideCharacter(text[at]) && !ahead.matches("\\\\u[dD][c-fC-F]");
  }

  private static boolean isInsideCharacter(byte unit) {
    return (unit & 0xc0) == 0x80;
  }

  private int tokenOffset() {
    return (int) parser.currentTokenLocation().getByteOffset();
  }

  private static Refusal invalid(String message) {
    return new Refusal(Refusal.Kind.INVALID, "", message);
  }
}
