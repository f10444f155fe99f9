package dev.sheaf.protocol.internal.cron;

import dev.sheaf.protocol.internal.enqueue.Refusal;
import dev.sheaf.protocol.internal.json.Json;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A group of entries as its user puts it.
 *
 * @param timezone null for UTC
 * @param paused null to leave that as it is
 */
public record GroupDefinition(
    @Nullable String timezone, @Nullable Boolean paused, List<EntryDefinition> entries) {
  /** Checks all but the jobs. Throws {@link Refusal}. */
  public GroupDefinition checked(long now) {
    Optional.ofNullable(timezone).ifPresent(CronZones::named);
    CronLimits.checkGroup(entries.size(), entries.stream().mapToLong(EntryDefinition::bytes).sum());
    Set<String> names = new HashSet<>();
    forEachEntry(
        entry -> {
          entry.check(timezone, now);
          if (!names.add(entry.name())) {
            throw Refusal.of("name", "is that of an earlier entry");
          }
        });
    return this;
  }

  /** A {@link Refusal} that the action throws gets the entry's place and name. */
  public void forEachEntry(Consumer<EntryDefinition> action) {
    for (int i = 0; i < entries.size(); i++) {
      try {
        action.accept(entries.get(i));
      } catch (Refusal e) {
        throw inEntry(i, entries.get(i).name(), e);
      }
    }
  }

  static Refusal inEntry(int index, @Nullable String name, Refusal refusal) {
    String place = "entries[" + index + "]";
    return new Refusal(
        refusal.kind(),
        refusal.field().isEmpty() ? place : place + "." + refusal.field(),
        place + (name == null ? "" : " (" + Json.quote(name) + ")") + ": " + refusal.getMessage());
  }
}
