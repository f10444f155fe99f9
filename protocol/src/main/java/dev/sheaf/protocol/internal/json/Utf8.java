package dev.sheaf.protocol.internal.json;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** Measures, checks and cuts text by its size in UTF-8. */
public final class Utf8 {
  private static final byte[] MARK = "\uFEFF".getBytes(StandardCharsets.UTF_8);

  private Utf8() {}

  /** The length of the byte-order mark that the bytes start with, or 0. */
  public static int markLength(byte[] bytes) {
    int length = Math.min(bytes.length, MARK.length);
    return Arrays.equals(bytes, 0, length, MARK, 0, MARK.length) ? length : 0;
  }

  public static int length(String text) {
    return text.getBytes(StandardCharsets.UTF_8).length;
  }

  /** The longest start of {@code text} that fits {@code maxBytes}, never half a character. */
  public static String cut(String text, int maxBytes) {
    int bytes = 0;
    int index = 0;
    while (index < text.length()) {
      int point = text.codePointAt(index);
      bytes += point < 0x80 ? 1 : point < 0x800 ? 2 : point < 0x10000 ? 3 : 4;
      if (bytes > maxBytes) {
        return text.substring(0, index);
      }
      index += Character.charCount(point);
    }
    return text;
  }

  /** Like {@link #cut}, and adds dots if anything was left out. */
  public static String shorten(String text, int maxBytes) {
    String cut = cut(text, maxBytes);
    return cut.length() == text.length() ? text : cut + "...";
  }

  /** Like {@link #cut}, but keeps the start and the end, with dots for what is left out. */
  public static String cutMiddle(String text, int maxBytes) {
    if (cut(text, maxBytes).length() == text.length()) {
      return text;
    }
    String gap = " ... ";
    String start = cut(text, (maxBytes - gap.length()) / 2);
    int room = maxBytes - gap.length() - length(start);
    StringBuilder last = new StringBuilder(text.substring(Math.max(0, text.length() - maxBytes)));
    return start + gap + new StringBuilder(cut(last.reverse().toString(), room)).reverse();
  }

  public static boolean isValid(byte[] bytes, int offset, int length) {
    for (int i = offset; i < offset + length; i++) {
      if (bytes[i] < 0) {
        try {
          StandardCharsets.UTF_8
              .newDecoder()
              .decode(ByteBuffer.wrap(bytes, i, offset + length - i));
          return true;
        } catch (CharacterCodingException e) {
          return false;
        }
      }
    }
    return true;
  }
}
