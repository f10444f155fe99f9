package dev.sheaf.cli.internal.input;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetEncoder;
import java.nio.charset.CodingErrorAction;
import java.nio.charset.StandardCharsets;

/**
 * A place in a stream of text, with its line and indentation. It holds only the text that was
 * looked ahead at. Bytes that do not decode show as half a surrogate pair, which no valid text has.
 */
final class TextCursor {
  static final int END = -1;

  /** Doubled again and again, this ends just above the largest payload, and not at twice that. */
  private static final int FIRST_CAPACITY = 17_000;

  final Charset charset;
  private final Reader source;
  private final CharsetEncoder encoder = StandardCharsets.UTF_8.newEncoder();
  private final char[] chunk = new char[4096];
  private StringBuilder held = new StringBuilder(FIRST_CAPACITY);
  private int start;
  private boolean ended;

  private long position;
  private long line = 1;
  private long indent;
  private boolean startsLine = true;
  private boolean afterReturn;

  TextCursor(InputStream stream) throws IOException {
    InputStream bytes = new BufferedInputStream(stream);
    bytes.mark(4);
    charset = TextFile.charsetOf(bytes.readNBytes(4));
    bytes.reset();
    source =
        new InputStreamReader(
            bytes,
            charset.newDecoder().onMalformedInput(CodingErrorAction.REPLACE).replaceWith("\uDC00"));
  }

  /** The character that lies {@code offset} ahead, or {@link #END}. Waits for it if need be. */
  int peek(int offset) throws IOException {
    while (start + offset >= held.length() && !ended) {
      int count = source.read(chunk);
      ended = count < 0;
      held.delete(0, start).append(chunk, 0, Math.max(count, 0));
      start = 0;
    }
    return start + offset < held.length() ? held.charAt(start + offset) : END;
  }

  /** The text ahead, with {@code wanted} characters or more if they have arrived. Never waits. */
  CharBuffer arrived(int wanted) throws IOException {
    while (held.length() - start < wanted && !ended && source.ready()) {
      peek(held.length() - start);
    }
    return CharBuffer.wrap(held, start, held.length());
  }

  /** Moves past characters that were peeked at. */
  void skip(int count) {
    for (int i = 0; i < count; i++) {
      char c = held.charAt(start++);
      if (c == '\n' || c == '\r') {
        line += c == '\n' && afterReturn ? 0 : 1;
        indent = 0;
        startsLine = true;
      } else if (startsLine && (c == ' ' || c == '\t')) {
        indent++;
      } else {
        startsLine &= isBlank(c);
      }
      afterReturn = c == '\r';
    }
    position += count;
  }

  /** Moves past valid text that was peeked at, and gives it in UTF-8, with no copy in between. */
  byte[] take(int count) {
    int bytes = 0;
    for (int i = start; i < start + count; i++) {
      char c = held.charAt(i);
      bytes += c < 0x80 ? 1 : c < 0x800 || Character.isSurrogate(c) ? 2 : 3;
    }
    ByteBuffer utf8 = ByteBuffer.allocate(bytes);
    encoder.reset().encode(CharBuffer.wrap(held, start, start + count), utf8, true);
    skip(count);
    if (count > FIRST_CAPACITY) {
      held = new StringBuilder(FIRST_CAPACITY).append(held, start, held.length());
      start = 0;
    }
    return utf8.array();
  }

  /** Moves past a comma or bracket between entries, which counts as indentation. */
  void skipAsSpace() {
    held.setCharAt(start, ' ');
    skip(1);
  }

  /** White space, or what joined files have between them: byte-order marks, record separators. */
  static boolean isBlank(int c) {
    return " \t\r\n\uFEFF\u001E".indexOf(c) >= 0;
  }

  long position() {
    return position;
  }

  long line() {
    return line;
  }

  long indent() {
    return indent;
  }

  /** Whether only indentation lies between the start of the line and the cursor. */
  boolean startsLine() {
    return startsLine;
  }
}
