package dev.sheaf.cli.internal.input;

import java.io.IOException;
import java.util.Arrays;

/** A place in UTF-8 text that knows its line. It holds only the bytes that were looked ahead at. */
final class TextCursor {
  static final int END = -1;

  private static final int RECORD_SEPARATOR = 0x1e;

  private final Utf8Source source;
  private byte[] buffer = new byte[1 << 16];
  private int start;
  private int limit;
  private boolean ended;

  private long position;
  private long line = 1;
  private long indent;
  private boolean inMargin = true;
  private boolean afterReturn;

  TextCursor(Utf8Source source) {
    this.source = source;
  }

  static boolean isLineEnd(int c) {
    return c == '\n' || c == '\r';
  }

  static boolean isSpace(int c) {
    return c == ' ' || c == '\t' || isLineEnd(c);
  }

  /** The byte that lies {@code offset} ahead, or {@link #END}. Waits for it if need be. */
  int peek(int offset) throws IOException {
    while (offset >= limit - start) {
      if (!fill()) {
        return END;
      }
    }
    return buffer[start + offset] & 0xff;
  }

  /** As {@link #peek}, but {@link #END} for a byte that has not arrived yet. */
  int peekIfReady(int offset) throws IOException {
    return offset < limit - start || source.isReady() ? peek(offset) : END;
  }

  private boolean fill() throws IOException {
    if (ended) {
      return false;
    }
    if (limit == buffer.length) {
      int held = limit - start;
      byte[] next = held > buffer.length * 3L / 4 ? new byte[buffer.length / 2 * 3] : buffer;
      System.arraycopy(buffer, start, next, 0, held);
      buffer = next;
      start = 0;
      limit = held;
    }
    int count = source.read(buffer, limit, Math.min(buffer.length - limit, 1 << 16));
    ended = count < 0;
    limit += Math.max(count, 0);
    return !ended;
  }

  /** Moves past bytes that were peeked at, and returns them. */
  byte[] take(int count) {
    byte[] bytes = Arrays.copyOfRange(buffer, start, start + count);
    skip(count);
    return bytes;
  }

  /** Moves past bytes that were peeked at. */
  void skip(int count) {
    for (int i = 0; i < count; i++) {
      int c = buffer[start++];
      if (isLineEnd(c)) {
        line += c == '\n' && afterReturn ? 0 : 1;
        indent = 0;
        inMargin = true;
      } else if (inMargin && isSpace(c)) {
        indent++;
      } else {
        inMargin = false;
      }
      afterReturn = c == '\r';
    }
    position += count;
  }

  /** Moves past one byte of punctuation that counts as indentation if it starts its line. */
  void skipMargin() {
    indent += inMargin ? 1 : 0;
    skipUnseen(1);
  }

  /** Moves past one space, line end, byte-order mark or record separator, if that comes next. */
  boolean skipBlank() throws IOException {
    int c = peek(0);
    if (isSpace(c)) {
      skip(1);
    } else if (c == RECORD_SEPARATOR) {
      skipUnseen(1);
    } else if (c == 0xef && peek(1) == 0xbb && peek(2) == 0xbf) {
      skipUnseen(3);
    } else {
      return false;
    }
    return true;
  }

  private void skipUnseen(int count) {
    start += count;
    position += count;
    afterReturn = false;
  }

  long position() {
    return position;
  }

  long line() {
    return line;
  }

  /** The line of a byte that was peeked at. */
  long lineAt(int offset) {
    long result = line;
    boolean wasReturn = afterReturn;
    for (int i = start; i < Math.min(start + offset, limit); i++) {
      result += buffer[i] == '\r' || (buffer[i] == '\n' && !wasReturn) ? 1 : 0;
      wasReturn = buffer[i] == '\r';
    }
    return result;
  }

  /** The indentation of the current line. */
  long indent() {
    return indent;
  }

  /** Whether only indentation lies between the start of the line and the cursor. */
  boolean startsLine() {
    return inMargin;
  }

  String encoding() {
    return source.encoding();
  }
}
