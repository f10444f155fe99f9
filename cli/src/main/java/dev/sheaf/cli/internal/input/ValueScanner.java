package dev.sheaf.cli.internal.input;

import dev.sheaf.cli.internal.input.SyntaxFault.Kind;
import dev.sheaf.protocol.internal.json.Utf8;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Locale;

/**
 * Finds where the JSON value at the cursor ends, without moving the cursor. Jackson's parsers
 * cannot go back after an error, and the good entries behind a cut line are by then already
 * consumed.
 *
 * <p>Private methods take the offset at which a piece starts and return the offset just past it.
 */
final class ValueScanner {
  static final int MAX_DEPTH = 500;

  private static final int LOOKAHEAD = 4096;
  private static final int LONGEST_WORD_SHOWN = 20;

  private final TextCursor cursor;
  private final int maxBytes;

  ValueScanner(TextCursor cursor, int maxBytes) {
    this.cursor = cursor;
    this.maxBytes = maxBytes;
  }

  /** The length of the object at the cursor. */
  int object() throws IOException, SyntaxFault {
    int end = value(0, 0);
    if (memberFollows(end)) {
      throw new SyntaxFault(
          Kind.BAD_TEXT, end - 1, "more members follow the '}' that closes the object");
    }
    return end;
  }

  /** The length of the array element at the cursor, or 0 if it is not a whole one. */
  int element() throws IOException {
    try {
      int end = value(0, 0);
      int next = at(spaces(end));
      return next == ',' || next == ']' ? end : 0;
    } catch (SyntaxFault e) {
      return 0;
    }
  }

  /** Whether the value at the cursor is followed by what could only continue an outer value. */
  boolean continuesOuterValue() throws IOException {
    try {
      int next = at(spaces(value(0, 0)));
      return next == ',' || next == ']' || next == '}' || next == '"';
    } catch (SyntaxFault e) {
      return false;
    }
  }

  // One brace too many would pass the first half of an enqueue off as a whole one. Only text that
  // has arrived is looked at, so that a slow pipe holds nothing back.
  private boolean memberFollows(int end) throws IOException {
    boolean inName = false;
    int matched = 0;
    String shape = ",\"\":";
    for (int i = end; i < end + LOOKAHEAD && matched < shape.length(); i++) {
      int c = cursor.peekIfReady(i);
      if (c == shape.charAt(matched)) {
        inName = ++matched == 2;
      } else if (c == TextCursor.END || !(inName || TextCursor.isSpace(c))) {
        return false;
      }
    }
    return matched == shape.length();
  }

  private int at(int offset) throws IOException, SyntaxFault {
    if (offset >= maxBytes) {
      String size = maxBytes >= 1 << 20 ? (maxBytes >> 20) + " MB" : maxBytes + " bytes";
      throw new SyntaxFault(
          Kind.LIMIT, offset, "the entry does not end within " + size + "; split or close it");
    }
    return cursor.peek(offset);
  }

  private int spaces(int from) throws IOException, SyntaxFault {
    int i = from;
    while (TextCursor.isSpace(at(i))) {
      i++;
    }
    return i;
  }

  private int value(int i, int depth) throws IOException, SyntaxFault {
    return switch (at(i)) {
      case '{' -> container(i, '}', depth + 1);
      case '[' -> container(i, ']', depth + 1);
      case '"' -> string(i);
      case 't' -> word(i, "true");
      case 'f' -> word(i, "false");
      case 'n' -> word(i, "null");
      default -> number(i);
    };
  }

  private int container(int from, char closer, int depth) throws IOException, SyntaxFault {
    if (depth > MAX_DEPTH) {
      throw new SyntaxFault(Kind.LIMIT, from, "the entry nests more than " + MAX_DEPTH + " deep");
    }
    int i = spaces(from + 1);
    if (at(i) == closer) {
      return i + 1;
    }
    while (true) {
      i = spaces(value(closer == '}' ? name(i) : i, depth));
      if (at(i) == closer) {
        return i + 1;
      }
      if (at(i) != ',') {
        throw expected(i, "',' or '" + closer + "'");
      }
      i = spaces(i + 1);
    }
  }

  private int name(int from) throws IOException, SyntaxFault {
    if (at(from) != '"') {
      throw expected(from, "a name in double quotes");
    }
    int i = spaces(string(from));
    if (at(i) != ':') {
      throw expected(i, "':'");
    }
    return spaces(i + 1);
  }

  private int string(int from) throws IOException, SyntaxFault {
    int i = from + 1;
    for (int c = at(i); c != '"'; c = at(i)) {
      if (c == TextCursor.END || TextCursor.isLineEnd(c)) {
        throw expected(i, "the '\"' that ends the string");
      } else if (c < ' ') {
        throw expected(i, "control characters in a string to be escaped");
      } else if (c == '\\') {
        i = escape(i + 1);
      } else {
        i += c < 0x80 ? 1 : character(i).length;
      }
    }
    return i + 1;
  }

  private int escape(int from) throws IOException, SyntaxFault {
    if ("\"\\/bfnrt".indexOf(at(from)) >= 0) {
      return from + 1;
    }
    if (at(from) != 'u') {
      throw expected(from, "an escape such as \\\\ or \\n after the backslash");
    }
    for (int i = from + 1; i <= from + 4; i++) {
      if (Character.digit(at(i), 16) < 0) {
        throw expected(i, "four hexadecimal digits in the escape");
      }
    }
    return from + 5;
  }

  /** The bytes of the character, outside ASCII, that starts at the offset. */
  private byte[] character(int from) throws IOException, SyntaxFault {
    int lead = at(from);
    byte[] bytes = new byte[lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : 2];
    for (int i = 0; i < bytes.length && at(from + i) >= 0x80; i++) {
      bytes[i] = (byte) at(from + i);
    }
    if (Utf8.isValid(bytes, 0, bytes.length)) {
      return bytes;
    }
    String problem = "the text is not valid " + cursor.encoding();
    if (cursor.encoding().equals("UTF-8")) {
      problem =
          String.format(Locale.ROOT, "save the file as UTF-8: byte 0x%02X is not valid", lead);
    }
    throw new SyntaxFault(Kind.BAD_TEXT, from, problem);
  }

  private int word(int from, String word) throws IOException, SyntaxFault {
    for (int i = 0; i < word.length(); i++) {
      if (at(from + i) != word.charAt(i)) {
        throw expected(from, "a JSON value");
      }
    }
    return from + word.length();
  }

  private int number(int from) throws IOException, SyntaxFault {
    int i = at(from) == '-' ? from + 1 : from;
    i = at(i) == '0' ? i + 1 : digits(i, "a JSON value");
    if (at(i) == '.') {
      i = digits(i + 1, "a digit");
    }
    if (at(i) == 'e' || at(i) == 'E') {
      i = digits(at(i + 1) == '+' || at(i + 1) == '-' ? i + 2 : i + 1, "a digit");
    }
    return i;
  }

  private int digits(int from, String wanted) throws IOException, SyntaxFault {
    int i = from;
    while (at(i) >= '0' && at(i) <= '9') {
      i++;
    }
    if (i == from) {
      throw expected(from, wanted);
    }
    return i;
  }

  private static boolean isLetter(int c) {
    return c < 0x80 && Character.isLetter(c);
  }

  private String letters(int from) throws IOException, SyntaxFault {
    StringBuilder word = new StringBuilder();
    for (int i = from; i < from + LONGEST_WORD_SHOWN && isLetter(at(i)); i++) {
      word.append((char) at(i));
    }
    return word.toString();
  }

  /** A fault that names what was wanted at the offset and what is there. */
  SyntaxFault expected(int offset, String wanted) throws IOException, SyntaxFault {
    int c = at(offset);
    String found;
    if (c == TextCursor.END) {
      found = "the end of the input";
    } else if (TextCursor.isLineEnd(c)) {
      found = "the end of the line";
    } else if (c == 0) {
      found = "a zero byte (is the file binary, or in several encodings?)";
    } else if (c == '\'') {
      found = "a single quote";
    } else if (c == '#' || (c == '/' && (at(offset + 1) == '/' || at(offset + 1) == '*'))) {
      found = "a comment, which JSON does not allow";
    } else if (isLetter(c)) {
      found = "'" + letters(offset) + "'";
    } else if (c >= ' ' && c < 0x7f) {
      found = "'" + (char) c + "'";
    } else {
      int point =
          c < 0x80 ? c : new String(character(offset), StandardCharsets.UTF_8).codePointAt(0);
      String name = Character.getName(point);
      found = String.format(Locale.ROOT, "U+%04X", point) + (name == null ? "" : " " + name);
    }
    Kind kind = c == TextCursor.END ? Kind.END_OF_INPUT : Kind.BAD_TEXT;
    return new SyntaxFault(kind, offset, "expected " + wanted + " but found " + found);
  }
}
