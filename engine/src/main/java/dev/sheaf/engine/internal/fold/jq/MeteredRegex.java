package dev.sheaf.engine.internal.fold.jq;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import net.thisptr.jackson.jq.exception.JsonQueryException;
import org.jspecify.annotations.Nullable;

/** A regular expression with jq's flags. It pays for each character that it reads. */
final class MeteredRegex {
  private static final int MAX_GROUPS = 50;

  private record Written(String syntax, int flags) {}

  private static final Cache<Written, Pattern> COMPILED =
      Caffeine.newBuilder()
          .maximumWeight(50_000)
          .<Written, Pattern>weigher(
              (written, pattern) -> 20 + pattern.programSize() + 4 * written.syntax().length())
          .executor(Runnable::run)
          .build();

  /** Takes one match, and says whether it wants another. */
  interface Found {
    boolean accept(Matcher match) throws JsonQueryException;
  }

  /** RE2/J does at most one step for each instruction at each character that it asks for. */
  private record PaidText(String text, Meter meter, long ticksPerCharacter)
      implements CharSequence {
    @Override
    public int length() {
      return text.length();
    }

    @Override
    public char charAt(int index) {
      meter.spend(ticksPerCharacter);
      return text.charAt(index);
    }

    @Override
    public CharSequence subSequence(int from, int to) {
      MeteredValues.reserveText(to - from);
      return text.substring(from, to);
    }

    @Override
    public String toString() {
      return text;
    }
  }

  private final Pattern pattern;
  private final boolean global;
  private final boolean skipsEmpty;
  private final @Nullable String[] names;

  private MeteredRegex(Pattern pattern, String flags) {
    this.pattern = pattern;
    global = flags.contains("g");
    skipsEmpty = flags.contains("n");
    names = new String[pattern.groupCount() + 1];
    pattern.namedGroups().forEach((name, group) -> names[group] = name);
  }

  /** A run pays once for compiling each expression, whether or not an earlier run has left it. */
  static MeteredRegex of(JsonNode source, JsonNode flagsOrNull) throws JqError {
    String flags =
        flagsOrNull.isNull() ? "" : MeteredValues.text(flagsOrNull, "a regular expression's flags");
    List<String> key = List.of(MeteredValues.text(source, "a regular expression"), flags);
    Meter.charge(2L * Meter.STEP);
    Map<List<String>, MeteredRegex> paidFor = Meter.current().regexes();
    MeteredRegex regex = paidFor.get(key);
    if (regex == null) {
      regex = new MeteredRegex(compile(key.get(0), flags), flags);
      paidFor.put(key, regex);
    }
    return regex;
  }

  int groups() {
    return pattern.groupCount();
  }

  @Nullable String name(int group) {
    return names[group];
  }

  /** Gives the first match, or with the flag g each one. */
  void find(String text, Found found) throws JsonQueryException {
    long step = 2 + (long) pattern.programSize() * (2 + groups() / 4);
    Meter.charge(4L * Meter.STEP + step);
    Matcher matcher = pattern.matcher(new PaidText(text, Meter.current(), step));
    int from = 0;
    while (from <= text.length() && matcher.find(from)) {
      Meter.charge(4L * Meter.STEP + step);
      int end = matcher.end();
      boolean empty = matcher.start() == end;
      if (!(empty && skipsEmpty) && !(found.accept(matcher) && global)) {
        return;
      }
      from = !empty ? end : end == text.length() ? end + 1 : text.offsetByCodePoints(end, 1);
    }
  }

  private static Pattern compile(String source, String flags) throws JqError {
    if (flags.length() > 20 || !flags.chars().allMatch(flag -> "gixnsp".indexOf(flag) >= 0)) {
      throw JqError.of(TextNode.valueOf(flags), "is not made of the flags g, i, x, n, s and p");
    }
    boolean ignoresCase = flags.contains("i");
    Written written =
        new Written(
            RegexSyntax.translate(source, ignoresCase, flags.contains("x")),
            (ignoresCase ? Pattern.CASE_INSENSITIVE : 0)
                | (flags.contains("p") ? Pattern.DOTALL : 0));
    Pattern pattern;
    try {
      pattern = COMPILED.get(written, each -> Pattern.compile(each.syntax(), each.flags()));
    } catch (PatternSyntaxException e) {
      Meter.charge(2L * Meter.TRACE);
      boolean looksAround = Stream.of("(?=", "(?!", "(?<=", "(?<!").anyMatch(source::contains);
      throw JqError.of(
          TextNode.valueOf(source),
          "is not a regular expression that Sheaf takes: "
              + (looksAround ? "it cannot look ahead or behind" : e.getDescription()));
    }
    if (pattern.groupCount() > MAX_GROUPS) {
      throw new Meter.Exceeded(
          "a regular expression may capture at most " + MAX_GROUPS + " groups");
    }
    return pattern;
  }
}
