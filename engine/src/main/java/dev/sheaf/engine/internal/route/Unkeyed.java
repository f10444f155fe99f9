package dev.sheaf.engine.internal.route;

import dev.sheaf.protocol.internal.enqueue.Idempotency;
import dev.sheaf.protocol.internal.enqueue.Limits;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * An enqueue's text with what looks like its idempotency key cut out, so that it equals the text
 * around other keys. Only a parse can tell whether that was the enqueue's own key.
 *
 * @param gap where the key was
 */
record Unkeyed(byte[] text, int gap, String key) {
  private static final byte[] NAME =
      ('"' + Idempotency.KEY + "\":").getBytes(StandardCharsets.US_ASCII);

  /** Null unless the first such member holds a valid key of unescaped ASCII. */
  static @Nullable Unkeyed of(byte[] text, int offset, int length) {
    int end = offset + length;
    int at = offset;
    while (at + NAME.length + 2 < end
        && !(text[at + 1] == 'i'
            && Arrays.equals(text, at, at + NAME.length, NAME, 0, NAME.length))) {
      at++;
    }
    at += NAME.length;
    if (at + 2 >= end) {
      return null;
    }
    int quote = text[at] == ' ' ? at + 1 : at;
    int keyLength = text[quote] == '"' ? ListText.stringEnd(text, quote, end) - quote - 2 : 0;
    if (keyLength < 1 || keyLength > Limits.NAME_BYTES) {
      return null;
    }
    int from = quote + 1;
    byte[] rest =
        ByteBuffer.allocate(length - keyLength)
            .put(text, offset, from - offset)
            .put(text, from + keyLength, end - from - keyLength)
            .array();
    return new Unkeyed(
        rest, from - offset, new String(text, from, keyLength, StandardCharsets.US_ASCII));
  }

  /**
   * The gap's place in the text around a list: from its start, or if negative from its end. 0 if in
   * the list.
   */
  int placeAround(int open, int after) {
    return gap <= open ? gap : gap >= after ? gap - text.length : 0;
  }
}
