package dev.sheaf.protocol.internal.cron;

import dev.sheaf.protocol.internal.enqueue.Names;
import dev.sheaf.protocol.internal.enqueue.Refusal;
import dev.sheaf.protocol.internal.json.Json;

/** The limits of schedules. A whole group fits one record, so that putting it is one step. */
public final class CronLimits {
  public static final int ENTRIES_IN_GROUP = 1_000;

  /** Of its entries' names, expressions, zones and jobs, the jobs as compact JSON. */
  public static final int BYTES_IN_GROUP = 750_000;

  /** An empty group counts as one. */
  public static final int ENTRIES_IN_SHARD = 50_000;

  private CronLimits() {}

  /** Throws {@link Refusal}. */
  public static void checkGroup(int entries, long bytes) {
    if (entries > ENTRIES_IN_GROUP) {
      throw tooLarge(entries + " entries", ENTRIES_IN_GROUP);
    }
    if (bytes > BYTES_IN_GROUP) {
      throw tooLarge(bytes + " bytes", BYTES_IN_GROUP);
    }
  }

  /** Checks the name of a group or an entry. Throws {@link Refusal}. */
  public static String checkName(String field, String name) {
    if (name.chars().anyMatch(Character::isISOControl)) {
      throw Refusal.of(field, Json.quote(name) + " may not hold control characters");
    }
    return Names.key(field, name);
  }

  private static Refusal tooLarge(String amount, int limit) {
    return new Refusal(
        Refusal.Kind.TOO_LARGE,
        "entries",
        "the group would have %s; the limit is %d. Spread its entries over several groups"
            .formatted(amount, limit));
  }
}
