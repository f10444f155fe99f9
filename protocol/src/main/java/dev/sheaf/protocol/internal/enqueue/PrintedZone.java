package dev.sheaf.protocol.internal.enqueue;

import dev.sheaf.protocol.internal.json.Json;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Reads the zone at the end of a {@link PrintedTime}: an offset, a zone's name or its abbreviation,
 * or several of these.
 */
final class PrintedZone {
  private static final String OFFSET = "[+-]\\d\\d?(?::\\d\\d(?::\\d\\d)?)?|[+-]\\d{4}";
  private static final Pattern OFFSET_WORD = Pattern.compile("(?:GMT|UTC)?(" + OFFSET + ")");
  private static final Pattern ABBREVIATION = Pattern.compile("[A-Z][A-Za-z]{0,3}T");
  private static final Pattern ZONE_NAME = Pattern.compile("[A-Z][A-Za-z]+(/[\\w+-]+){1,2}");
  private static final Pattern WORD_BREAK = Pattern.compile("[ \\[\\]]+");

  /**
   * Abbreviations that the time zone database gives to only one offset. Java's own table is no use
   * here: it picks one of the meanings of CST and IST.
   */
  private static final Map<String, ZoneOffset> ABBREVIATIONS =
      Stream.of(
              "-10 HST",
              "-09 AKST HDT",
              "-08 AKDT",
              "-07 MST PDT",
              "-06 MDT",
              "-05 EST",
              "-04 EDT",
              "-03:30 NST",
              "-03 ADT",
              "-02:30 NDT",
              "+00 Z UT UTC GMT WET",
              "+01 CET WAT WEST",
              "+02 CAT CEST EET SAST",
              "+03 EAT EEST IDT MSK",
              "+05 PKT",
              "+07 WIB",
              "+08 AWST HKT WITA",
              "+09 JST KST WIT",
              "+09:30 ACST",
              "+10 AEST",
              "+10:30 ACDT",
              "+11 AEDT",
              "+12 NZST",
              "+13 NZDT")
          .map(row -> WORD_BREAK.splitAsStream(row).toList())
          .flatMap(row -> row.stream().skip(1).map(name -> Map.entry(name, offset(row.get(0)))))
          .collect(Collectors.toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue));

  private static final Set<String> AMBIGUOUS =
      Set.of("AST", "BST", "CDT", "CST", "GST", "IST", "PST", "SST");

  private static final Set<String> ZONES = ZoneId.getAvailableZoneIds();

  private PrintedZone() {}

  /**
   * The instant at which clocks in {@code zone} show {@code local}. An offset decides, whatever
   * name is beside it. Throws {@link IllegalArgumentException} with the cause.
   */
  static Instant place(LocalDateTime local, String zone) {
    List<String> words = WORD_BREAK.splitAsStream(zone).filter(word -> !word.isEmpty()).toList();
    if (words.isEmpty()) {
      throw missing();
    }
    if (!words.stream().allMatch(PrintedZone::isZoneWord)) {
      throw PrintedTime.unknownForm();
    }
    List<ZoneOffset> offsets =
        words.stream()
            .map(OFFSET_WORD::matcher)
            .filter(Matcher::matches)
            .map(word -> offset(word.group(1)))
            .distinct()
            .toList();
    if (offsets.size() > 1) {
      throw new IllegalArgumentException("it has two offsets from UTC");
    }
    if (offsets.size() == 1) {
      return local.toInstant(offsets.get(0));
    }
    // Java writes an offset of zero as Z, before the zone's name.
    if (words.size() > 1 && !(words.size() == 2 && words.get(0).equals("Z"))) {
      throw PrintedTime.unknownForm();
    }
    return local.toInstant(named(local, words.get(0)));
  }

  static IllegalArgumentException missing() {
    return new IllegalArgumentException(
        "it has no offset from UTC; write it as in 2030-01-31T09:00:00Z or with +01:00");
  }

  private static boolean isZoneWord(String word) {
    return Stream.of(OFFSET_WORD, ABBREVIATION, ZONE_NAME).anyMatch(p -> p.matcher(word).matches())
        || ABBREVIATIONS.containsKey(word.toUpperCase(Locale.ROOT))
        || ZONES.contains(word);
  }

  private static ZoneOffset offset(String text) {
    try {
      return ZoneOffset.of(text.replaceFirst("^(.)(\\d:)", "$10$2"));
    } catch (DateTimeException e) {
      throw new IllegalArgumentException("there is no offset " + text, e);
    }
  }

  private static ZoneOffset named(LocalDateTime local, String name) {
    ZoneOffset abbreviated = ABBREVIATIONS.get(name.toUpperCase(Locale.ROOT));
    if (abbreviated != null) {
      return abbreviated;
    }
    if (AMBIGUOUS.contains(name)) {
      throw needsOffset(name + " stands for several time zones");
    }
    if (!ZONES.contains(name)) {
      throw needsOffset(Json.quote(name) + " is not a known time zone");
    }
    List<ZoneOffset> valid = ZoneId.of(name).getRules().getValidOffsets(local);
    if (valid.size() != 1) {
      throw needsOffset(
          "clocks in " + name + (valid.isEmpty() ? " skip that time" : " show that time twice"));
    }
    return valid.get(0);
  }

  private static IllegalArgumentException needsOffset(String cause) {
    return new IllegalArgumentException(cause + "; give the offset, as in +01:00");
  }
}
