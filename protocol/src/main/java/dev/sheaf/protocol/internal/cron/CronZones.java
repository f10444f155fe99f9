package dev.sheaf.protocol.internal.cron;

import dev.sheaf.protocol.internal.enqueue.Refusal;
import dev.sheaf.protocol.internal.enqueue.Suggestion;
import dev.sheaf.protocol.internal.json.Json;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Set;
import java.util.TreeSet;

/** The time zones that a schedule may name: those of the IANA database. */
public final class CronZones {
  static final String UTC = "UTC";

  private static final Set<String> NAMES = Set.copyOf(ZoneId.getAvailableZoneIds());

  private CronZones() {}

  /** The name for {@link #named}, which refuses that of any offset but UTC's. */
  public static String nameOf(ZoneId zone) {
    return zone.equals(ZoneOffset.UTC) ? UTC : zone.getId();
  }

  /** Throws a {@link Refusal} of the field {@code timezone}. */
  public static ZoneId named(String name) {
    if (!NAMES.contains(name)) {
      String meant =
          NAMES.stream()
              .sorted()
              .filter(zone -> zone.equalsIgnoreCase(name) || zone.endsWith("/" + name))
              .findFirst()
              .or(
                  () ->
                      Suggestion.nearMiss(name, new TreeSet<>(NAMES))
                          .filter(zone -> zone.contains("/")))
              .map(zone -> "; did you mean " + Json.quote(zone) + "?")
              .orElse(", such as \"Europe/Berlin\" or \"UTC\"");
      throw Refusal.of("timezone", Json.quote(name) + " is not the IANA name of a zone" + meant);
    }
    return ZoneId.of(name);
  }
}
