package dev.sheaf.protocol.internal.json;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What stands where text stops being JSON, and the text that leads up to it, for a message. */
public record Unexpected(String found, String after) {
  private static final int SHOWN = 30;
  private static final Pattern WORD = Pattern.compile("[\\w.+-]{1," + SHOWN + "}");

  /** A parser reports these only when it has passed them. */
  private static final Pattern PASSED =
      Pattern.compile("([+-]?(NaN|Infinity|INF)|[\\x00-\\x1F&&[^\\t\\r\\n]])\\z");

  /** Describes the place where a parser stopped, which may be in the middle of a word. */
  public static Unexpected at(CharSequence text, int index) {
    int at = Math.min(index, text.length());
    int from = Math.max(0, at - SHOWN);
    Matcher passed = PASSED.matcher(text).region(from, at);
    at = passed.find() ? passed.start() : at;
    while (at > from && isWordPart(text, at) && isWordPart(text, at - 1)) {
      at--;
    }
    String after = text.subSequence(Math.max(0, at - SHOWN), at).toString();
    return new Unexpected(
        name(text.subSequence(at, Math.min(text.length(), at + SHOWN)).toString()),
        after.replaceAll("[\\s\\p{C}]+", " ").strip());
  }

  private static boolean isWordPart(CharSequence text, int index) {
    return index < text.length() && WORD.matcher(text.subSequence(index, index + 1)).matches();
  }

  private static String name(String rest) {
    Matcher word = WORD.matcher(rest);
    if (word.lookingAt()) {
      boolean isName = rest.substring(word.end()).stripLeading().startsWith(":");
      return "'" + word.group() + (isName ? "' without double quotes" : "'");
    }
    if (rest.startsWith("#") || rest.startsWith("//") || rest.startsWith("/*")) {
      return "a comment";
    }
    int point = rest.isEmpty() ? -1 : rest.codePointAt(0);
    return switch (point) {
      case -1 -> "the end of the text";
      case '\n', '\r' -> "the end of the line";
      case '\'' -> "a single quote";
      case 0 -> "a zero byte (is the text binary, or in several encodings?)";
      default ->
          point >= ' ' && point < 0x7f
              ? "'" + (char) point + "'"
              : String.format(Locale.ROOT, "U+%04X", point)
                  + (Character.isDefined(point) ? " " + Character.getName(point) : "");
    };
  }

  @Override
  public String toString() {
    return found
        + " is not expected "
        + (after.isEmpty() ? "at the start" : "after `" + after + "`");
  }
}
