package dev.sheaf.cli.internal.input;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.exc.StreamReadException;
import dev.sheaf.protocol.internal.json.JsonFault;
import dev.sheaf.protocol.internal.json.Unexpected;
import dev.sheaf.protocol.internal.json.Utf8;
import java.io.IOException;
import java.io.Reader;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How far the text at a cursor is JSON: to the end of an object or array, or to a problem. Jackson
 * reads ahead without moving the cursor, since it may take the entries after a line that was cut
 * short for a part of that line, and they must then be read again.
 */
record Scan(int length, @Nullable String problem, boolean overLimit) {
  static final int MAX_DEPTH = 500;

  private static final int LOOKAHEAD = 4096;
  private static final Pattern UNDECODED = Pattern.compile("\\p{Cs}");
  private static final Pattern MEMBER = Pattern.compile("\\s*,\\s*\"[^\"]*\"\\s*:");

  /** Keeps no names, and leaves the length of names and numbers to the parser of enqueues. */
  private static final JsonFactory JSON =
      JsonFactory.builder()
          .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNestingDepth(MAX_DEPTH)
                  .maxNumberLength(Integer.MAX_VALUE)
                  .maxNameLength(Integer.MAX_VALUE)
                  .maxStringLength(Integer.MAX_VALUE)
                  .build())
          .build();

  /** Scans the object or array at the cursor. */
  static Scan value(TextCursor cursor, int maxBytes) throws IOException {
    JsonParser parser = JSON.createParser(new Ahead(cursor, maxBytes));
    try (parser) {
      parser.nextToken();
      return new Scan((int) parser.skipChildren().currentLocation().getCharOffset(), null, false);
    } catch (StreamReadException e) {
      int at = (int) e.getLocation().getCharOffset();
      return new Scan(at, Unexpected.at(cursor.arrived(at + LOOKAHEAD), at).toString(), false);
    } catch (StreamConstraintsException e) {
      String size = maxBytes >= 1 << 20 ? (maxBytes >> 20) + " MB" : maxBytes + " bytes";
      String problem =
          JsonFault.isTooDeep(parser)
              ? "the entry nests more than " + MAX_DEPTH + " deep"
              : "the entry does not end within " + size + "; split or close it";
      return new Scan(0, problem, true);
    }
  }

  /** Scans the entry at the cursor, which must be a whole object in valid text. */
  static Scan entry(TextCursor cursor, int maxBytes) throws IOException {
    boolean isObject = cursor.peek(0) == '{';
    Scan scan = isObject ? value(cursor, maxBytes) : new Scan(0, notAnObject(cursor), false);
    CharSequence text = cursor.arrived(scan.length + LOOKAHEAD);
    int read = scan.problem == null ? scan.length : Math.min(scan.length + 2, text.length());
    Matcher undecoded = UNDECODED.matcher(text).region(0, read);
    if (undecoded.find() && undecoded.start() <= scan.length) {
      String problem = "the text is not valid " + cursor.charset + "; save the file as UTF-8";
      return new Scan(undecoded.start(), problem, false);
    }
    // One brace too many would pass the first half of an enqueue off as a whole one. Only text that
    // has arrived is looked at, so that a slow pipe holds nothing back.
    if (scan.problem == null && MEMBER.matcher(text).region(read, text.length()).lookingAt()) {
      return new Scan(read - 1, "more members follow the '}' that closes the object", false);
    }
    return scan;
  }

  private static String notAnObject(TextCursor cursor) throws IOException {
    return "expected a JSON object but found "
        + (cursor.peek(0) == '"' && cursor.peek(1) == '{'
            ? "a string that holds one; unquote it, as with jq -r"
            : Unexpected.at(cursor.arrived(LOOKAHEAD), 0).found());
  }

  /** The text ahead of a cursor, up to a size in UTF-8. */
  private static final class Ahead extends Reader {
    private final TextCursor cursor;
    private int offset;
    private int bytesLeft;

    Ahead(TextCursor cursor, int maxBytes) {
      this.cursor = cursor;
      this.bytesLeft = maxBytes;
    }

    @Override
    public int read(char[] into, int at, int room) throws IOException {
      if (bytesLeft <= 0) {
        throw new StreamConstraintsException("the entry is too long");
      }
      if (cursor.peek(offset) == TextCursor.END) {
        return -1;
      }
      CharSequence text = cursor.arrived(0);
      // Most entries are short, and what is copied past their end is copied again.
      int count = Math.min(Math.min(room, 256), text.length() - offset);
      String piece = text.subSequence(offset, offset + count).toString();
      piece.getChars(0, count, into, at);
      offset += count;
      bytesLeft -= Utf8.length(piece);
      return count;
    }

    @Override
    public void close() {}
  }
}
