package dev.sheaf.protocol.internal.enqueue;

import dev.sheaf.protocol.internal.json.JsonPath;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Translates between a batch's list form (a path and a limit) and the {@code when} and {@code fold}
 * jq expressions that mean the same. Expressions that match these templates need not be run as jq.
 */
final class Templates {
  private static final Pattern WHEN =
      Pattern.compile("\\(\\(\\$existing\\|(.+?)\\)\\+\\(\\$new\\|\\1\\)\\)\\|length<=(\\d+)");
  private static final String PUNCTUATION = "()|+=<";

  /** What a pair of templates says. {@code limit} is digits, not yet checked for range. */
  record Match(JsonPath path, String limit, boolean dedup, boolean sorted) {}

  private Templates() {}

  static String when(String path, int limit) {
    return "(($existing | " + path + ") + ($new | " + path + ")) | length <= " + limit;
  }

  static String fold(String path, boolean dedup, boolean sorted) {
    return dedup || sorted
        ? rebuild(path, dedup ? "unique" : "sort")
        : "$existing | " + path + " += ($new | " + path + ")";
  }

  /** With {@code dedup_by}. Jobs show these two, but they are not recognised as a list form. */
  static String whenLatest(String path, String by, int limit) {
    return "(($existing | "
        + path
        + ") + ($new | "
        + path
        + ")) | unique_by("
        + by
        + ") | length <= "
        + limit;
  }

  static String foldLatest(String path, String by) {
    return rebuild(
        path,
        "to_entries | group_by(.value | " + by + ") | map(last) | sort_by(.key) | map(.value)");
  }

  /** Null unless both expressions spell the templates, give or take white space. */
  static @Nullable Match match(String when, String fold) {
    Matcher matcher = WHEN.matcher(squeeze(when));
    if (!matcher.matches()) {
      return null;
    }
    String path = matcher.group(1);
    String squeezed = squeeze(fold);
    boolean dedup = rebuilds(squeezed, path, "unique");
    boolean sorted = rebuilds(squeezed, path, "sort");
    if (!dedup && !sorted && !squeezed.equals(squeeze(fold(path, false, false)))) {
      return null;
    }
    try {
      return new Match(JsonPath.parse(path), matcher.group(2), dedup, sorted);
    } catch (IllegalArgumentException notAPlainPath) {
      return null;
    }
  }

  /** Null unless {@link #whenLatest} gave this. */
  static @Nullable Match matchLatest(String when, String by) {
    String plain = when.replace(" | unique_by(" + by + ")", "");
    Matcher matcher = WHEN.matcher(squeeze(plain));
    return !plain.equals(when) && matcher.matches()
        ? match(plain, fold(matcher.group(1), false, false))
        : null;
  }

  private static boolean rebuilds(String squeezed, String path, String function) {
    String grouped = "$existing|" + path + "=((" + path + "+($new|" + path + "))|" + function + ")";
    return squeezed.equals(squeeze(rebuild(path, function))) || squeezed.equals(grouped);
  }

  private static String rebuild(String path, String function) {
    return "$existing | " + path + " = ((" + path + ") + ($new | " + path + ") | " + function + ")";
  }

  /** Drops the white space that cannot separate two words. */
  private static String squeeze(String jq) {
    StringBuilder out = new StringBuilder(jq.length());
    boolean inString = false;
    boolean spaced = false;
    int i = 0;
    while (i < jq.length()) {
      char c = jq.charAt(i++);
      if (!inString && Character.isWhitespace(c)) {
        spaced = !out.isEmpty() && PUNCTUATION.indexOf(out.charAt(out.length() - 1)) < 0;
        continue;
      }
      if (spaced && PUNCTUATION.indexOf(c) < 0) {
        out.append(' ');
      }
      spaced = false;
      out.append(c);
      if (inString && c == '\\' && i < jq.length()) {
        out.append(jq.charAt(i++));
      } else if (c == '"') {
        inString = !inString;
      }
    }
    return out.toString();
  }
}
