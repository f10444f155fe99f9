package dev.sheaf.cli.internal.input;

import java.io.IOException;

/**
 * Moves the cursor from the start of an entry that is not JSON to the start of the next entry.
 *
 * <p>Brackets alone cannot tell where that is, since a line that was cut short never closes its
 * own. So the entry also ends at a line that opens an object and is indented no deeper than the
 * entry was. An object that could belong inside the broken one is skipped with it: running a part
 * of a payload as a job is worse than refusing a line.
 */
final class BrokenEntry {
  private final TextCursor cursor;
  private final int maxBytes;
  private final boolean inArray;
  private final boolean opensObject;
  private final boolean ranToEndOfInput;
  private final long faultPosition;
  private final long firstLine;
  private final long indent;

  private final byte[] open = new byte[Scan.MAX_DEPTH];
  private long depth;
  private int previous = TextCursor.END;
  private long endLine;
  private long endPosition;

  /** The entry's own parts are not indented, so indentation does not show where it ends. */
  private boolean flat;

  BrokenEntry(TextCursor cursor, int maxBytes, boolean inArray, Scan scan) throws IOException {
    this.cursor = cursor;
    this.maxBytes = maxBytes;
    this.inArray = inArray;
    this.opensObject = cursor.peek(0) == '{';
    this.ranToEndOfInput = scan.overLimit() || cursor.peek(scan.length()) == TextCursor.END;
    this.faultPosition = cursor.position() + scan.length();
    this.firstLine = cursor.line();
    this.indent = cursor.indent();
  }

  void skip() throws IOException {
    consume(cursor.peek(0));
    for (int c = cursor.peek(0); c != TextCursor.END && !endsBefore(c); c = cursor.peek(0)) {
      if (TextCursor.isBlank(c)) {
        cursor.skip(1);
      } else {
        consume(c);
      }
    }
  }

  long endLine() {
    return endLine;
  }

  /** Whether the scan took the next entries for a part of this one, and stumbled only there. */
  boolean isCutShort() {
    return depth > 0 && endPosition <= faultPosition;
  }

  private boolean endsBefore(int c) throws IOException {
    boolean closed = depth == 0 && cursor.indent() <= indent;
    if (c == '\n' || c == '\r') {
      return closed && !inArray && previous != ',' && previous != ':';
    }
    if (c == ']' && inArray) {
      return closed || (cursor.startsLine() && cursor.indent() < indent);
    }
    if (c == ',' && inArray && !opensObject) {
      return closed;
    }
    if (c == '{' && closed && (previous == '}' || (inArray && previous == ','))) {
      return true;
    }
    return cursor.startsLine() && (c == '{' || (c == '[' && !inArray)) && startsEntry();
  }

  private boolean startsEntry() throws IOException {
    boolean inList = innermost() == '[';
    boolean valueFits =
        previous == ':' || previous == '[' || (previous == ',' && innermost() != '{');
    if (cursor.indent() > indent) {
      boolean afterOneLine = endLine == firstLine && !inArray;
      return afterOneLine && !valueFits && !inList && !continuesOuterValue();
    }
    if (flat && cursor.indent() == indent && (inList || previous == ':')) {
      return false;
    }
    // In an array a comma follows entries and inner values alike, so it tells nothing there.
    boolean inner =
        inArray
            ? inList && valueFits && !ranToEndOfInput && cursor.position() < faultPosition
            : valueFits && continuesOuterValue();
    flat |= inner;
    return !inner;
  }

  /** Whether the value at the cursor is followed by what could only continue an outer value. */
  private boolean continuesOuterValue() throws IOException {
    Scan value = Scan.value(cursor, maxBytes);
    int next = value.length();
    while (value.problem() == null && next < maxBytes && TextCursor.isBlank(cursor.peek(next))) {
      next++;
    }
    return value.problem() == null && ",]}\"".indexOf(cursor.peek(next)) >= 0;
  }

  private void consume(int c) throws IOException {
    endLine = cursor.line();
    if (c == '"') {
      boolean startsMember = cursor.startsLine() && (previous == '{' || previous == ',');
      flat |= startsMember && cursor.indent() <= indent;
      skipString();
    } else {
      if (c == '{' || c == '[') {
        open[(int) (depth++ % open.length)] = (byte) c;
      } else if ((c == '}' && innermost() == '{') || (c == ']' && innermost() == '[')) {
        depth--;
      }
      cursor.skip(1);
    }
    previous = c;
    endPosition = cursor.position();
  }

  private int innermost() {
    return depth == 0 ? TextCursor.END : open[(int) ((depth - 1) % open.length)];
  }

  // No JSON string spans lines, so a lost quote spoils one line at most.
  private void skipString() throws IOException {
    cursor.skip(1);
    boolean escaped = false;
    for (int c = cursor.peek(0);
        c != TextCursor.END && c != '\n' && c != '\r';
        c = cursor.peek(0)) {
      cursor.skip(1);
      if (c == '"' && !escaped) {
        return;
      }
      escaped = c == '\\' && !escaped;
    }
  }
}
