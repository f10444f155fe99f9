package dev.sheaf.protocol.internal.config;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.json.JsonFault;
import java.io.IOException;
import java.nio.charset.StandardCharsets;

/** Reads a configuration that is written in JSON. */
final class ConfigJson {
  private int line = 1;

  private ConfigJson() {}

  static Located read(String text) {
    byte[] utf8 = text.getBytes(StandardCharsets.UTF_8);
    ConfigJson reader = new ConfigJson();
    try {
      return JsonFault.guard(Json.MAPPER.getFactory(), utf8, 0, utf8.length, reader::document);
    } catch (JsonFault fault) {
      throw new ConfigFault(reader.line, "not valid JSON: " + fault.getMessage());
    }
  }

  private Located document(JsonParser parser) throws IOException {
    try {
      parser.nextToken();
      Located document = value(parser, lineOf(parser), 0);
      if (parser.nextToken() != null) {
        throw new ConfigFault(lineOf(parser), "more follows the first JSON value");
      }
      return document;
    } finally {
      line = parser.currentLocation().getLineNr();
    }
  }

  private static Located value(JsonParser parser, int line, int depth) throws IOException {
    if (parser.isExpectedStartObjectToken()) {
      Located object = Located.object(line, depth);
      while (parser.nextToken() == JsonToken.FIELD_NAME) {
        String name = parser.currentName();
        int nameLine = lineOf(parser);
        parser.nextToken();
        object.put(name, value(parser, nameLine, depth + 1));
      }
      return object;
    }
    if (parser.isExpectedStartArrayToken()) {
      Located list = Located.list(line, depth);
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        list.add(value(parser, lineOf(parser), depth + 1));
      }
      return list;
    }
    return Located.scalar(Json.MAPPER.readValue(parser, JsonNode.class), line);
  }

  private static int lineOf(JsonParser parser) {
    return parser.currentTokenLocation().getLineNr();
  }
}
