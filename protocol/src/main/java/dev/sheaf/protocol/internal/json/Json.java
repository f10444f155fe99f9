package dev.sheaf.protocol.internal.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;

/** Reads and writes JSON trees without changing a value, or the spelling of a number. */
public final class Json {
  /** The deepest nesting of a payload. */
  public static final int MAX_NESTING = 100;

  /** The most characters in one number. */
  public static final int MAX_NUMBER_LENGTH = 1000;

  /** Refuses repeated members, since keeping either one would drop the other. */
  public static final ObjectMapper MAPPER =
      JsonMapper.builder(
              WholeCharacters.factoryBuilder()
                  .disable(JsonFactory.Feature.CHARSET_DETECTION)
                  .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
                  .disable(JsonFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
                  .streamReadConstraints(
                      StreamReadConstraints.builder()
                          .maxNumberLength(2 * MAX_NUMBER_LENGTH)
                          .maxNameLength(1_000_000)
                          .maxStringLength(Integer.MAX_VALUE) // Callers bound the bytes.
                          .build())
                  .build())
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .enable(DeserializationFeature.FAIL_ON_READING_DUP_TREE_KEY)
          .addModule(new SpeltTrees())
          .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
          .build();

  private static final ObjectReader TREES = MAPPER.readerFor(JsonNode.class);

  private Json() {}

  /** Parses exactly one value from UTF-8. */
  public static JsonNode parse(byte[] utf8, int offset, int length) throws JsonFault {
    return JsonFault.guard(
        MAPPER.getFactory(),
        utf8,
        offset,
        length,
        parser -> {
          if (parser.nextToken() == null) {
            throw new JsonFault(JsonFault.Kind.EMPTY, "", "it is empty");
          }
          JsonNode value = TREES.readValue(parser);
          if (parser.nextToken() != null) {
            throw new JsonFault(JsonFault.Kind.SEVERAL_VALUES, "", "more follows the first value");
          }
          return value;
        });
  }

  /** Reads JSON that is known to be well formed, such as what {@link #bytes} wrote. */
  public static JsonNode read(byte[] utf8) {
    try {
      return parse(utf8, 0, utf8.length);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static JsonNode read(String text) {
    return read(text.getBytes(StandardCharsets.UTF_8));
  }

  /** Compact UTF-8. */
  public static byte[] bytes(JsonNode value) {
    try {
      return MAPPER.writeValueAsBytes(value);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static String text(JsonNode value) {
    return new String(bytes(value), StandardCharsets.UTF_8);
  }

  /**
   * A number in the spelling of {@link java.math.BigDecimal}, which keeps its digits but not the
   * form of its exponent or the sign of a zero. Any other value is given back as it is.
   */
  public static JsonNode respelt(JsonNode value) {
    if (value instanceof SpeltDecimal) {
      return DecimalNode.valueOf(value.decimalValue());
    }
    return value instanceof MinusZero ? IntNode.valueOf(0) : value;
  }

  /** A user's text as a JSON string, cut short, so that it is safe in a one-line message. */
  public static String quote(String text) {
    return show(TextNode.valueOf(text));
  }

  /** A user's value as JSON, cut short, for a one-line message. */
  public static String show(JsonNode value) {
    return Utf8.shorten(text(value), 120);
  }

  /** Whether more than {@code levels} arrays and objects lie inside one another. */
  public static boolean nestsDeeperThan(JsonNode value, int levels) {
    if (!value.isContainerNode()) {
      return false;
    }
    if (levels == 0) {
      return true;
    }
    for (JsonNode child : value) {
      if (nestsDeeperThan(child, levels - 1)) {
        return true;
      }
    }
    return false;
  }

  public static ObjectNode object() {
    return MAPPER.createObjectNode();
  }

  public static ArrayNode array() {
    return MAPPER.createArrayNode();
  }
}
