package dev.sheaf.client.internal.bind;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.util.JsonParserDelegate;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sheaf.protocol.internal.json.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Reads well-formed JSON, and decodes a long string in pieces. Jackson alone takes four to seven
 * times such a string's bytes on the way, which for 32 MiB is more than a small heap has.
 */
public final class LongTextParser extends JsonParserDelegate {
  static final int PIECE_BYTES = 1 << 16;

  private final byte[] json;

  LongTextParser(byte[] json, ObjectMapper mapper) throws IOException {
    super(Json.MAPPER.getFactory().createParser(json));
    delegate.setCodec(mapper);
    this.json = json;
  }

  /** The same tree as {@link Json#read} gives. */
  public static JsonNode tree(byte[] json) {
    try (JsonParser parser = new LongTextParser(json, Json.MAPPER)) {
      return Json.MAPPER.readValue(parser, JsonNode.class);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public String getText() throws IOException {
    if (currentToken() != JsonToken.VALUE_STRING) {
      return super.getText();
    }
    int from = (int) currentTokenLocation().getByteOffset() + 1;
    int to = endOfPiece(from);
    if (json[to] == '"') {
      return super.getText();
    }
    List<String> pieces = new ArrayList<>();
    for (; from < to; from = to, to = endOfPiece(from)) {
      byte[] quoted = Arrays.copyOfRange(json, from - 1, to + 1);
      quoted[0] = '"';
      quoted[quoted.length - 1] = '"';
      pieces.add(Json.read(quoted).textValue());
    }
    return String.join("", pieces);
  }

  /** The closing quote, or a place before it that is inside no escape and no character. */
  private int endOfPiece(int from) {
    int at = from;
    while (at < from + PIECE_BYTES && json[at] != '"') {
      at += json[at] != '\\' ? 1 : json[at + 1] == 'u' ? 6 : 2;
    }
    while ((json[at] & 0xc0) == 0x80) {
      at++;
    }
    return at;
  }
}
