package dev.sheaf.engine.internal.fold.jq;

import static java.util.Objects.requireNonNull;

import java.math.BigInteger;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites a regular expression of jq's for RE2/J, and bounds it first: RE2/J matches in linear
 * time, but compiles {@code ((a{999}){999}){999}} until the heap is full. Other mistakes are left
 * for RE2/J to name.
 */
final class RegexSyntax {
  private static final int MAX_LENGTH = 1_000;

  /** About the instructions of the program, once repetitions are written out. */
  private static final int MAX_SIZE = 2_000;

  private static final int MAX_DEPTH = 30;
  private static final int UNICODE_CLASS_TICKS = 300 * Meter.STEP;

  /** Old Cyrillic letters that RE2/J's tables lack. Folding their case never ends. */
  private static final int FIRST_UNFOLDABLE = 0x1C80;

  private static final int LAST_UNFOLDABLE = 0x1C88;

  private static final String WORD = "\\p{L}\\p{M}\\p{N}\\p{Pc}";
  private static final String SPACE = "\\t-\\r\\x85\\p{Z}";

  /** jq's classes hold all of Unicode, and RE2's only ASCII. These go between brackets. */
  private static final Map<String, String> CLASSES =
      Map.ofEntries(
          Map.entry("\\d", "\\p{Nd}"),
          Map.entry("\\D", "\\P{Nd}"),
          Map.entry("\\w", WORD),
          Map.entry(
              "\\W",
              "\\p{Pd}\\p{Ps}\\p{Pe}\\p{Pi}\\p{Pf}\\p{Po}\\p{S}\\p{Z}\\p{C}\\x{1F000}-\\x{1FAFF}"),
          Map.entry("\\s", SPACE),
          Map.entry(
              "\\S",
              "\\x00-\\x08\\x0E-\\x1F\\x7F-\\x84\\x86-\\x9F\\p{L}\\p{M}\\p{N}\\p{P}\\p{S}\\p{Cf}\\x{E000}-\\x{10FFFF}"),
          Map.entry("[:alpha:]", "\\p{L}"),
          Map.entry("[:alnum:]", "\\p{L}\\p{Nd}"),
          Map.entry("[:upper:]", "\\p{Lu}"),
          Map.entry("[:lower:]", "\\p{Ll}"),
          Map.entry("[:digit:]", "\\p{Nd}"),
          Map.entry("[:space:]", SPACE));

  private static final Pattern ESCAPE =
      Pattern.compile("(?s)\\\\(?:x\\{(\\p{XDigit}++)}|[pP](?:\\{\\^?\\w*+}|[A-Z])|(.))");
  private static final Pattern NAMED_CLASS = Pattern.compile("\\[:\\^?[a-z]+:]");
  private static final Pattern REPEAT = Pattern.compile("\\{(\\d*+)(?:,(\\d*+))?}");
  private static final Pattern IGNORE_CASE = Pattern.compile("\\(\\?[a-zA-Z-]*i");

  private final String source;
  private final boolean ignoresCase;
  private final StringBuilder out = new StringBuilder();
  private int at;

  private RegexSyntax(String source, boolean ignoresCase) {
    this.source = source;
    this.ignoresCase = ignoresCase || IGNORE_CASE.matcher(source).find();
  }

  /** Also pays for compiling it. {@code spaced} is jq's flag x. */
  static String translate(String source, boolean ignoresCase, boolean spaced) throws JqError {
    if (source.length() > MAX_LENGTH) {
      throw new Meter.Exceeded("a regular expression may have at most 1,000 characters");
    }
    Meter.charge((50 + 4L * source.length()) * Meter.STEP);
    RegexSyntax syntax = new RegexSyntax(spaced ? withoutSpaces(source) : source, ignoresCase);
    Meter.charge(2L * Meter.STEP * syntax.sequence(0));
    return syntax.out.toString();
  }

  /** First of all, since what the spaces kept apart may then be a repetition or a flag. */
  private static String withoutSpaces(String source) {
    StringBuilder kept = new StringBuilder();
    int brackets = 0;
    boolean escaped = false;
    boolean comment = false;
    for (int i = 0; i < source.length(); i++) {
      char c = source.charAt(i);
      boolean plain = !escaped && brackets == 0;
      comment = c != '\n' && (comment || (plain && c == '#'));
      if (!comment && !(plain && Character.isWhitespace(c))) {
        kept.append(c);
        if (!escaped && c == '[' && (brackets == 0 || source.startsWith("[:", i))) {
          brackets++;
        } else if (!escaped && c == ']' && brackets > 0) {
          brackets--;
        }
        escaped = !escaped && c == '\\';
      }
    }
    return kept.toString();
  }

  /** Copies up to the end of a group or of the source, and gives the size. */
  private long sequence(int depth) throws JqError {
    long size = 1;
    long last = 0;
    while (at < source.length() && size <= MAX_SIZE && depth <= MAX_DEPTH) {
      char c = source.charAt(at);
      Matcher repeat = c == '{' ? lookingAt(REPEAT) : null;
      if (c == ')' && depth > 0) {
        copy(1);
        break;
      } else if (repeat != null) {
        long times = Math.max(1, Math.max(count(repeat.group(1)), count(repeat.group(2))));
        size += (last + 1) * times - last;
        last = (last + 1) * times;
        copy(repeat.end() - at);
      } else if (c == '*' || c == '+' || c == '?') {
        copy(1);
        size++;
        last++;
      } else if (c == '(') {
        copy(1);
        // A group of flags only is no operand, so a repetition after it takes the one before.
        boolean flagsOnly = source.substring(at).matches("(?s)\\?[a-zA-Z-]*\\).*");
        long inner = 1 + sequence(depth + 1);
        last = flagsOnly ? last : inner;
        size += inner;
      } else {
        atom(c);
        last = 1;
        size++;
      }
    }
    if (size > MAX_SIZE || depth > MAX_DEPTH) {
      throw new Meter.Exceeded(
          "the regular expression is too large once its repetitions are written out, or nested too deeply");
    }
    return size;
  }

  private void atom(char first) throws JqError {
    String escape = source.substring(at, Math.min(at + 2, source.length()));
    if (first == '[') {
      bracket();
    } else if (CLASSES.containsKey(escape)) {
      // An exact complement, which holds characters newer than RE2/J's tables too.
      out.append(Character.isUpperCase(escape.charAt(1)) ? "[^" : "[");
      unicodeClass(escape.toLowerCase(Locale.ROOT));
      out.append(']');
    } else {
      int point = character();
      checkFoldable(point, point);
    }
  }

  private void bracket() throws JqError {
    copy(source.startsWith("[^", at) ? 2 : 1);
    int start = at;
    // Whatever stands on both sides of a plain dash counts as a range, which errs towards refusing.
    int previous = 0;
    int beforeDash = -1;
    while (at < source.length() && (at == start || source.charAt(at) != ']')) {
      String name = classAt(at);
      boolean dash = source.charAt(at) == '-';
      int point = 0;
      if (name != null && CLASSES.containsKey(name)) {
        unicodeClass(name);
        // As in [\w-.], a dash after a class is itself.
        if (source.startsWith("-", at)) {
          out.append('\\');
          copy(1);
        }
      } else if (name != null) {
        copy(name.length());
      } else {
        // So is one before a class. RE2/J would end a range there, and the bracket at its "]".
        if (dash && classAt(at + 1) != null) {
          out.append('\\');
        }
        point = character();
        checkFoldable(beforeDash < 0 ? point : Math.min(beforeDash, point), point);
      }
      beforeDash = dash ? previous : -1;
      previous = point;
    }
    copy(Math.min(1, source.length() - at));
  }

  /** The class, such as {@code [:word:]} or one of {@link #CLASSES}, that starts here. */
  private @Nullable String classAt(int index) {
    Matcher named = NAMED_CLASS.matcher(source).region(index, source.length());
    if (named.lookingAt()) {
      return named.group();
    }
    String escape = source.substring(index, Math.min(index + 2, source.length()));
    return CLASSES.containsKey(escape) ? escape : null;
  }

  private void unicodeClass(String name) {
    String members = requireNonNull(CLASSES.get(name));
    Meter.charge((long) UNICODE_CLASS_TICKS * (1 + members.length() / 16));
    out.append(members);
    at += name.length();
  }

  /** Copies a character or an escape. Gives its code point, or a lower one if it is below 256. */
  private int character() throws JqError {
    Matcher escape = source.charAt(at) == '\\' ? lookingAt(ESCAPE) : null;
    if (escape == null) {
      int point = source.codePointAt(at);
      copy(Character.charCount(point));
      return point;
    }
    copy(escape.end() - at);
    if (escape.group(1) != null) {
      return new BigInteger(escape.group(1), 16)
          .min(BigInteger.valueOf(Character.MAX_CODE_POINT))
          .intValue();
    }
    if (escape.group(2) == null) {
      Meter.charge(UNICODE_CLASS_TICKS);
      return 0;
    }
    int point = escape.group(2).codePointAt(0);
    if (point == 'Q' || point == 'k' || (point >= '1' && point <= '9')) {
      throw new JqError("a regular expression can have no back-reference and no \\Q");
    }
    return point < 256 ? 0 : point;
  }

  private void checkFoldable(int from, int to) throws JqError {
    if (ignoresCase) {
      if (from <= LAST_UNFOLDABLE && to >= FIRST_UNFOLDABLE) {
        throw new JqError(
            "a regular expression that ignores case cannot name U+1C80 to U+1C88, even in a range");
      }
      Meter.charge(8L * Math.max(0, Math.min(to, 0x1FFFF) - from));
    }
  }

  private @Nullable Matcher lookingAt(Pattern pattern) {
    Matcher matcher = pattern.matcher(source).region(at, source.length());
    return matcher.lookingAt() ? matcher : null;
  }

  private void copy(int chars) {
    out.append(source, at, at + chars);
    at += chars;
  }

  private static long count(@Nullable String digits) {
    return digits == null || digits.isEmpty()
        ? 0
        : digits.length() > 4 ? MAX_SIZE : Long.parseLong(digits);
  }
}
