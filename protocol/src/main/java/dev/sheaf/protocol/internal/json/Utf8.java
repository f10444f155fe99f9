package dev.sheaf.protocol.internal.json;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;

/** Measures, checks and cuts text by its size in UTF-8. */
public final class Utf8 {
  private Utf8() {}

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
