package dev.sheaf.client.internal.config;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.protocol.internal.config.ConfigDocument;
import dev.sheaf.protocol.internal.config.ConfigEntry;
import dev.sheaf.protocol.internal.config.Configuration;
import dev.sheaf.protocol.internal.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Sets some entries, and of the others removes those whose keys it {@code removes}. */
record ConfigEdit(List<ConfigEntry> sets, Predicate<String> removes) {
  /** Each takes two threads and a few connections, on every instance. */
  private static final int MOST_SOURCES = 500;

  /** The edit, worked out against what is stored. */
  record Plan(List<ConfigChange.Difference> differences, List<String> regroupedTypes) {}

  /** Throws {@link ConfigRefusal} if the whole would outgrow what one document may hold. */
  Plan against(StoredConfig stored) {
    SortedMap<String, ConfigEntry> after = new TreeMap<>(stored.entries());
    after.keySet().removeIf(removes);
    Set<String> touched = new TreeSet<>(stored.entries().keySet());
    touched.addAll(stored.unreadable().keySet());
    touched.removeIf(removes.negate());
    for (ConfigEntry entry : sets) {
      String key = StoredConfig.key(entry.section(), entry.name());
      after.put(key, entry);
      touched.add(key);
    }
    List<ConfigChange.Difference> differences = new ArrayList<>();
    for (String key : touched) {
      JsonNode was = valueOf(stored.entries().get(key));
      JsonNode is = valueOf(after.get(key));
      if (!Objects.equals(was, is) || stored.unreadable().containsKey(key)) {
        differences.add(new ConfigChange.Difference(key, was, is));
      }
    }
    if (differences.isEmpty()) {
      return new Plan(List.of(), List.of());
    }
    if (!sets.isEmpty()) {
      checkSize(List.copyOf(after.values()));
    }
    return new Plan(
        differences,
        Configuration.regroupedTypes(
            Configuration.of(stored.list()), Configuration.of(after.values())));
  }

  private static void checkSize(List<ConfigEntry> all) {
    if (all.size() > ConfigDocument.ENTRIES) {
      throw tooLarge(all.size() + " entries", ConfigDocument.ENTRIES);
    }
    long sources =
        all.stream().filter(entry -> entry.section().equals(ConfigEntry.SOURCES)).count();
    if (sources > MOST_SOURCES) {
      throw tooLarge(sources + " sources", MOST_SOURCES);
    }
    int bytes = Json.bytes(ConfigDocument.toTree(all)).length;
    if (bytes > ConfigDocument.DOCUMENT_BYTES) {
      throw tooLarge(bytes + " bytes of JSON", ConfigDocument.DOCUMENT_BYTES);
    }
  }

  private static ConfigRefusal tooLarge(String size, int limit) {
    return new ConfigRefusal(
        "with the entries that stay, the configuration would have %s, and the limit is %s; delete or prune some"
            .formatted(size, limit));
  }

  private static @Nullable JsonNode valueOf(@Nullable ConfigEntry entry) {
    return entry == null ? null : entry.value();
  }
}
