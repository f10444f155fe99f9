package dev.sheaf.protocol.internal.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.exc.StreamReadException;
import com.fasterxml.jackson.databind.exc.MismatchedInputException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Says why some text is not one JSON value. Jackson's own messages advise on its settings and
 * change between its versions, so the fault is told from the type and place of its exception.
 */
public final class JsonFault extends IOException {
  private static final long serialVersionUID = 1L;
  private static final Pattern UNKNOWN_WORD = Pattern.compile("Unrecognized token '(\\w+)'");

  /** What is wrong, for callers that have better words than the message. */
  public enum Kind {
    EMPTY,
    SEVERAL_VALUES,
    REPEATED_FIELD,
    TOO_DEEP,
    TOO_LONG,
    SYNTAX
  }

  private final Kind kind;
  private final String field;

  JsonFault(Kind kind, String field, String message) {
    super(message);
    this.kind = kind;
    this.field = field;
  }

  /** Makes something of a parser's tokens. */
  public interface Reading<T> {
    T from(JsonParser parser) throws IOException;
  }

  /** Reads bytes with a parser of the factory, and explains what the parser throws. */
  public static <T> T guard(
      JsonFactory factory, byte[] utf8, int offset, int length, Reading<T> reading)
      throws JsonFault {
    try (JsonParser parser = factory.createParser(utf8, offset, length)) {
      try {
        return reading.from(parser);
      } catch (JsonProcessingException | NumberFormatException e) {
        throw of(e, parser, utf8, offset, length);
      }
    } catch (IOException e) {
      throw e instanceof JsonFault fault ? fault : new JsonFault(Kind.SYNTAX, "", e.toString());
    }
  }

  private static JsonFault of(Exception e, JsonParser parser, byte[] utf8, int offset, int length)
      throws IOException {
    if (e instanceof MismatchedInputException) {
      // Any JSON fits a tree, unless it repeats a field.
      String name = String.valueOf(parser.currentName());
      return new JsonFault(Kind.REPEATED_FIELD, name, "field " + Json.quote(name) + " is repeated");
    }
    if (e instanceof StreamReadException read && !(e.getCause() instanceof NumberFormatException)) {
      int at = (int) Math.max(0, Math.min(length, read.getLocation().getByteOffset()));
      while (at > 0 && at < length && (utf8[offset + at] & 0xc0) == 0x80) {
        at--; // Back to the first byte of a character.
      }
      String text = new String(utf8, offset, length, StandardCharsets.UTF_8);
      int index = new String(utf8, offset, at, StandardCharsets.UTF_8).length();
      return new JsonFault(
          Kind.SYNTAX, "", Unexpected.at(text, startOfWord(read, text, index)).toString());
    }
    return isTooDeep(parser)
        ? new JsonFault(Kind.TOO_DEEP, "", "it is nested too deeply")
        : new JsonFault(Kind.TOO_LONG, "", "a number or a name is too long");
  }

  /** Earlier versions of Jackson place an unknown word where they stopped reading, past its end. */
  private static int startOfWord(StreamReadException e, String text, int index) {
    Matcher unknown = UNKNOWN_WORD.matcher(String.valueOf(e.getOriginalMessage()));
    if (!unknown.lookingAt()) {
      return index;
    }
    int start = text.lastIndexOf(unknown.group(1), index);
    return start >= 0 && index - start <= unknown.group(1).length() + 1 ? start : index;
  }

  /** Whether nesting is the limit that stopped a parser. */
  public static boolean isTooDeep(JsonParser parser) {
    return parser.getParsingContext().getNestingDepth()
        > parser.streamReadConstraints().getMaxNestingDepth();
  }

  public Kind kind() {
    return kind;
  }

  /** The name that is repeated, or else empty. */
  public String field() {
    return field;
  }

  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }
}
