package dev.sheaf.protocol.internal.enqueue;

import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.json.Utf8;
import java.util.Locale;
import java.util.stream.IntStream;

/**
 * Checks the names of queues and types, and keys. Also tells whether one name looks like a
 * misspelling of another.
 */
public final class Names {
  private static final String RESERVED = ",*?[]{}\\";

  /** Splits a list of names. A name may begin or end with a space, but not beside a comma. */
  public static final String COMMA = "\\s*,\\s*";

  private Names() {}

  /** Checks a queue or a type. */
  public static String name(String field, String text) {
    for (int i = 0; i < text.length(); i++) {
      if (RESERVED.indexOf(text.charAt(i)) >= 0 || Character.isISOControl(text.charAt(i))) {
        throw Refusal.of(
            field, Json.quote(text) + " may not hold , * ? [ ] { } \\ or control characters");
      }
    }
    return key(field, text);
  }

  /** Checks a batch, unique or order key. */
  public static String key(String field, String text) {
    if (text.isEmpty()) {
      throw Refusal.of(field, "is empty");
    }
    int bytes = Utf8.length(whole(field, text));
    if (bytes > Limits.NAME_BYTES) {
      throw Refusal.of(field, "has " + bytes + " bytes; the limit is " + Limits.NAME_BYTES);
    }
    return text;
  }

  /** Refuses half a surrogate pair, which UTF-8 cannot store. */
  static String whole(String field, String text) {
    for (int i = 0; i < text.length(); ) {
      int point = text.codePointAt(i);
      if (point >= Character.MIN_SURROGATE && point <= Character.MAX_SURROGATE) {
        throw Refusal.of(field, "holds half of a surrogate pair, which is not Unicode text");
      }
      i += Character.charCount(point);
    }
    return text;
  }

  /** Whether the two differ only by case, by punctuation and by one slip of the finger. */
  public static boolean resembles(String written, String name) {
    return edits(letters(written), letters(name)) <= 2;
  }

  private static String letters(String text) {
    return Utf8.cut(text, 64).toLowerCase(Locale.ROOT).replaceAll("[^a-z]", "");
  }

  /** How many characters must be removed or added to turn one text into the other. */
  static int edits(String from, String to) {
    int[] row = IntStream.rangeClosed(0, to.length()).toArray();
    for (int i = 1; i <= from.length(); i++) {
      int diagonal = row[0]++;
      for (int j = 1; j <= to.length(); j++) {
        int replace = diagonal + (from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 2);
        diagonal = row[j];
        row[j] = Math.min(replace, Math.min(row[j], row[j - 1]) + 1);
      }
    }
    return row[to.length()];
  }
}
