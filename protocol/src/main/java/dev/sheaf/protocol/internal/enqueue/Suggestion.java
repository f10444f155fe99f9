package dev.sheaf.protocol.internal.enqueue;

import dev.sheaf.protocol.internal.json.Utf8;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Makes the hint for a name that does not exist, such as the field that was probably meant. */
public final class Suggestion {
  private static final Pattern WORD_BREAK =
      Pattern.compile("[^\\p{L}\\p{N}]+|(?<=\\p{Ll})(?=\\p{Lu})");

  private Suggestion() {}

  /**
   * Asks whether a near miss was meant, or else lists the names that exist.
   *
   * @param plural what the names are, such as "fields"
   * @param show how the message spells a name
   */
  public static String of(
      String written, Collection<String> known, String plural, UnaryOperator<String> show) {
    return nearMiss(written, known)
        .map(name -> "did you mean " + show.apply(name) + "?")
        .orElseGet(
            () ->
                known.stream()
                    .map(show)
                    .collect(Collectors.joining(", ", "the " + plural + " are ", "")));
  }

  /**
   * The name that differs only by case, punctuation and a slip of the finger, or two in a long
   * name. Failing that, the only one that differs by words at its end, as "base_ms" from "base".
   */
  public static Optional<String> nearMiss(String written, Collection<String> known) {
    List<String> words = words(written);
    String letters = String.join("", words);
    Optional<String> slip =
        known.stream()
            .filter(name -> isSlip(letters, letters(name)))
            .min(Comparator.comparingInt(name -> Names.edits(letters, letters(name))));
    if (slip.isPresent()) {
      return slip;
    }
    List<String> alike = known.stream().filter(name -> startAlike(words, words(name))).toList();
    return alike.size() == 1 ? Optional.of(alike.get(0)) : Optional.empty();
  }

  /** A wrong letter, or two that are swapped, take two edits. */
  private static boolean isSlip(String written, String name) {
    int length = written.length() + name.length();
    int allowed = length < 5 ? 0 : length < 8 ? 1 : length < 20 ? 2 : 4;
    return !written.isEmpty() && Names.edits(written, name) <= allowed;
  }

  private static boolean startAlike(List<String> a, List<String> b) {
    int shared = Math.min(a.size(), b.size());
    return shared > 0 && a.subList(0, shared).equals(b.subList(0, shared));
  }

  private static String letters(String name) {
    return String.join("", words(name));
  }

  private static List<String> words(String name) {
    return WORD_BREAK
        .splitAsStream(Utf8.cut(name, 64))
        .filter(word -> !word.isEmpty())
        .map(word -> word.toLowerCase(Locale.ROOT))
        .toList();
  }
}
