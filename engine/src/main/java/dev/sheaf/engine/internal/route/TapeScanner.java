package dev.sheaf.engine.internal.route;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HexFormat;

/**
 * Checks JSON text in one pass, and writes it to a {@link Tape} as {@code Json.bytes} would. It
 * gives up on all that is wrong, and on what is rare: the parser then has the last word. Each
 * method returns false to give up.
 */
final class TapeScanner {
  static final int MOST_BYTES = 65_536;

  private static final int MOST_DEPTH = 64;
  private static final int MOST_MEMBERS = 256;
  private static final int MOST_DIGITS = 100;
  private static final int MOST_EXPONENT_DIGITS = 4;

  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long ONES = 0x0101010101010101L;
  private static final byte[] TRUE = {'t', 'r', 'u', 'e'};
  private static final byte[] FALSE = {'f', 'a', 'l', 's', 'e'};
  private static final byte[] NULL = {'n', 'u', 'l', 'l'};
  private static final String SHORT_ESCAPES = "\"\\bfnrt";
  private static final String SHORT_ESCAPED = "\"\\\b\f\n\r\t";

  private final Tape tape;
  private final byte[] in;
  private final int offset;
  private final int end;
  private final byte[] out;
  private int at;
  private int written;

  private TapeScanner(Tape tape, byte[] in, int offset, int length) {
    this.tape = tape;
    this.in = in;
    this.at = offset;
    this.end = offset + length;
    // Nothing is ever written longer than it was sent.
    this.out = tape.clear(length);
    this.offset = offset;
    System.arraycopy(in, offset, out, 0, length);
  }

  static boolean scan(byte[] text, int offset, int length, Tape tape) {
    if (length > MOST_BYTES) {
      return false;
    }
    TapeScanner scanner = new TapeScanner(tape, text, offset, length);
    return scanner.value(0, 0) && scanner.peek() == 0 && scanner.at == scanner.end;
  }

  private boolean value(int nameStart, int depth) {
    int value = tape.open(nameStart, written);
    boolean good =
        switch (peek()) {
          case '"' -> string();
          case '{' -> depth < MOST_DEPTH && object(value, depth + 1);
          case '[' -> depth < MOST_DEPTH && array(depth + 1);
          case 't' -> word(TRUE);
          case 'f' -> word(FALSE);
          case 'n' -> word(NULL);
          default -> number();
        };
    tape.close(value, written);
    return good;
  }

  private boolean object(int object, int depth) {
    copy(1);
    if (take('}')) {
      return true;
    }
    long hashes = 0;
    int members = 0;
    do {
      int name = written;
      if (peek() != '"' || !string() || ++members > MOST_MEMBERS) {
        return false;
      }
      int hash = (written - name) * 7 + out[name + 1] * 3 + out[written - 2];
      boolean repeated = (hashes & (1L << hash)) != 0 && tape.hasNameSoFar(object, name, written);
      if (repeated || !take(':') || !value(name, depth)) {
        return false;
      }
      hashes |= 1L << hash;
    } while (take(','));
    return take('}');
  }

  private boolean array(int depth) {
    copy(1);
    if (take(']')) {
      return true;
    }
    do {
      if (!value(0, depth)) {
        return false;
      }
    } while (take(','));
    return take(']');
  }

  private boolean string() {
    int from = at++;
    while (true) {
      skipPlain();
      if (at == end) {
        return false;
      }
      if (in[at] < 0) {
        if (!skipWide()) {
          return false;
        }
        continue;
      }
      byte last = in[at];
      int length = at - from + (last == '"' ? 1 : 0);
      at = from;
      copy(length);
      if (last != '\\' || !escape()) {
        return last == '"';
      }
      from = at;
    }
  }

  /**
   * Goes on to a quote, a backslash, a control character or a byte beyond ASCII, eight at a time.
   */
  private void skipPlain() {
    for (; at + Long.BYTES <= end; at += Long.BYTES) {
      long bytes = (long) LONGS.get(in, at);
      // Each subtraction sets the top bit of the first byte that it looks for, and of none before.
      long found =
          (((bytes ^ (ONES * '"')) - ONES)
                  | ((bytes ^ (ONES * '\\')) - ONES)
                  | (bytes - ONES * ' ')
                  | bytes)
              & (ONES << 7);
      if (found != 0) {
        at += Long.numberOfTrailingZeros(found) / Byte.SIZE;
        return;
      }
    }
    while (at < end && in[at] >= ' ' && in[at] != '"' && in[at] != '\\') {
      at++;
    }
  }

  /** One character of several bytes, in its shortest form. */
  private boolean skipWide() {
    int length = Integer.numberOfLeadingZeros(~(in[at] << 24));
    if (length < 2 || length > 4 || at + length > end) {
      return false;
    }
    int point = in[at++] & (0x7F >> length);
    for (int i = 1; i < length; i++) {
      if ((in[at] & 0xC0) != 0x80) {
        return false;
      }
      point = (point << 6) | (in[at++] & 0x3F);
    }
    return point >= (length == 2 ? 0x80 : length == 3 ? 0x800 : 0x10000)
        && point <= Character.MAX_CODE_POINT
        && !isSurrogate(point);
  }

  private boolean escape() {
    int point = escapedUnit();
    if (point >= 0 && Character.isHighSurrogate((char) point)) {
      int low = escapedUnit();
      point =
          low >= 0 && Character.isLowSurrogate((char) low)
              ? Character.toCodePoint((char) point, (char) low)
              : -1;
    }
    if (point < 0 || isSurrogate(point)) {
      return false;
    }
    int brief = SHORT_ESCAPED.indexOf(point);
    if (brief >= 0) {
      out[written++] = '\\';
      out[written++] = (byte) SHORT_ESCAPES.charAt(brief);
      return true;
    }
    byte[] bytes = Character.toString(point).getBytes(StandardCharsets.UTF_8);
    System.arraycopy(bytes, 0, out, written, bytes.length);
    written += bytes.length;
    return point >= ' ';
  }

  /** The unit of UTF-16 that the escape here stands for, or -1. */
  private int escapedUnit() {
    if (at + 2 > end || in[at] != '\\') {
      return -1;
    }
    at += 2;
    byte letter = in[at - 1];
    if (letter != 'u') {
      int brief = SHORT_ESCAPES.indexOf(letter);
      return brief >= 0 ? SHORT_ESCAPED.charAt(brief) : letter == '/' ? letter : -1;
    }
    int unit = 0;
    for (int digit = 0; digit < 4; digit++) {
      if (at == end || !HexFormat.isHexDigit(in[at])) {
        return -1;
      }
      unit = (unit << 4) | HexFormat.fromHexDigit(in[at++]);
    }
    return unit;
  }

  private boolean number() {
    takeHere('-');
    boolean good = takeHere('0') || digits(MOST_DIGITS);
    if (good && takeHere('.')) {
      good = digits(MOST_DIGITS);
    }
    if (good && (takeHere('e') || takeHere('E'))) {
      if (!takeHere('+')) {
        takeHere('-');
      }
      good = digits(MOST_EXPONENT_DIGITS);
    }
    return good;
  }

  private boolean digits(int most) {
    int from = at;
    while (at < end && in[at] >= '0' && in[at] <= '9') {
      out[written++] = in[at++];
    }
    return at > from && at - from <= most;
  }

  private boolean word(byte[] word) {
    if (!Arrays.equals(in, at, Math.min(end, at + word.length), word, 0, word.length)) {
      return false;
    }
    copy(word.length);
    return true;
  }

  /** The next byte after any white space, or 0 at the end. */
  private byte peek() {
    for (; at < end; at++) {
      byte next = in[at];
      if (next > ' ' || (next != ' ' && next != '\n' && next != '\r' && next != '\t')) {
        return next;
      }
    }
    return 0;
  }

  private boolean take(char wanted) {
    return peek() == wanted && takeHere(wanted);
  }

  private boolean takeHere(char wanted) {
    if (at == end || in[at] != wanted) {
      return false;
    }
    out[written++] = in[at++];
    return true;
  }

  /** Until something is left out or shortened, the text is on the tape already. */
  private void copy(int length) {
    if (written != at - offset) {
      System.arraycopy(in, at, out, written, length);
    }
    at += length;
    written += length;
  }

  private static boolean isSurrogate(int point) {
    return point >= Character.MIN_SURROGATE && point <= Character.MAX_SURROGATE;
  }
}
