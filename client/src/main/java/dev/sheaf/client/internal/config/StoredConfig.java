package dev.sheaf.client.internal.config;

import dev.sheaf.protocol.internal.config.ConfigEntry;
import dev.sheaf.protocol.internal.json.Json;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * The configuration's topic as of one moment. Both maps are by record key, {@code section/name}.
 *
 * @param unreadable why the latest record of a key cannot be read. An earlier one that could be
 *     read is still among the entries
 * @param births for a source, a number that stays while it is changed, and is higher once it has
 *     been deleted and made again
 */
public record StoredConfig(
    SortedMap<String, ConfigEntry> entries,
    SortedMap<String, String> unreadable,
    Map<String, Long> births) {
  public static final StoredConfig EMPTY =
      new StoredConfig(new TreeMap<>(), new TreeMap<>(), Map.of());

  static String key(String section, String name) {
    return section + "/" + name;
  }

  static String section(String key) {
    return key.split("/", 2)[0];
  }

  static String name(String key) {
    return key.substring(Math.min(key.length(), section(key).length() + 1));
  }

  /** The message for an entry that is not there. */
  public static String noEntry(String section, String name) {
    return "the configuration has no entry " + Json.quote(name) + " in " + Json.quote(section);
  }

  public List<ConfigEntry> list() {
    return List.copyOf(entries.values());
  }

  public Optional<ConfigEntry> entry(String section, String name) {
    return Optional.ofNullable(entries.get(key(section, name)))
        .filter(entry -> entry.name().equals(name));
  }

  /** 0 if the source's record does not say, as when a plain producer wrote it. */
  public long birthOf(String source) {
    return births.getOrDefault(key(ConfigEntry.SOURCES, source), 0L);
  }

  /** By name, why each source that is left out cannot be read. */
  public SortedMap<String, String> unreadableSources() {
    SortedMap<String, String> causes = new TreeMap<>();
    unreadable.forEach(
        (key, cause) -> {
          if (section(key).equals(ConfigEntry.SOURCES) && !entries.containsKey(key)) {
            causes.put(name(key), cause);
          }
        });
    return causes;
  }

  /** One line for each entry that cannot be read. */
  public List<String> warnings() {
    return unreadable.entrySet().stream()
        .map(
            fault ->
                "the stored entry %s cannot be read by this release, so %s: %s"
                    .formatted(
                        Json.quote(fault.getKey()),
                        entries.containsKey(fault.getKey())
                            ? "its earlier value is used"
                            : "it is left out",
                        fault.getValue()))
        .toList();
  }
}
