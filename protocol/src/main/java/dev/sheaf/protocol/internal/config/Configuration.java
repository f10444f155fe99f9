package dev.sheaf.protocol.internal.config;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sheaf.protocol.internal.enqueue.Names;
import dev.sheaf.protocol.internal.enqueue.Refusal;
import dev.sheaf.protocol.internal.enqueue.Suggestion;
import dev.sheaf.protocol.internal.json.Json;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A namespace's configuration at one moment. It never changes: a change makes another object. */
public final class Configuration {
  private static final AtomicLong VERSIONS = new AtomicLong();

  public static final Configuration NONE = ofQueues(Map.of());

  /** A stored entry that this release cannot read, and so does not heed. */
  public record Problem(String section, String name, String cause) {
    @Override
    public String toString() {
      return "the entry %s of %s is ignored: %s"
          .formatted(Json.quote(name), Json.quote(section), cause);
    }
  }

  private final List<ConfigEntry> entries;
  private final Map<String, TypeEntry> types = new HashMap<>();
  private final Map<String, QueueLimits> queues = new LinkedHashMap<>();
  private final Map<String, SourceEntry> sources = new TreeMap<>();
  private final List<Problem> problems = new ArrayList<>();
  private final long version = VERSIONS.incrementAndGet();

  private Configuration(Collection<ConfigEntry> entries) {
    this.entries = List.copyOf(entries);
  }

  /** Skips an entry that it cannot read, and names it among the {@link #problems}. */
  public static Configuration of(Collection<ConfigEntry> entries) {
    Configuration configuration = new Configuration(entries);
    for (ConfigEntry entry : configuration.entries) {
      try {
        configuration.read(entry);
      } catch (RuntimeException e) {
        String cause = e instanceof Refusal refusal ? refusal.getMessage() : e.toString();
        configuration.problems.add(new Problem(entry.section(), entry.name(), cause));
      }
    }
    return configuration;
  }

  /** With these limits, and no entries to show for them. */
  public static Configuration ofQueues(Map<String, QueueLimits> queues) {
    Configuration configuration = new Configuration(List.of());
    configuration.queues.putAll(queues);
    return configuration;
  }

  /**
   * The types, sorted, whose enqueues would get another queue, tenant or key. Those start new
   * batches and lines of order, beside the jobs that the type already has.
   */
  public static List<String> regroupedTypes(Configuration before, Configuration after) {
    return Stream.concat(before.types.keySet().stream(), after.types.keySet().stream())
        .distinct()
        .filter(type -> !before.groupingOf(type).equals(after.groupingOf(type)))
        .sorted()
        .toList();
  }

  /** All that it was made of, those with problems included. */
  public List<ConfigEntry> entries() {
    return entries;
  }

  public List<Problem> problems() {
    return Collections.unmodifiableList(problems);
  }

  public Map<String, QueueLimits> queues() {
    return Collections.unmodifiableMap(queues);
  }

  /** By name, sorted. */
  public Map<String, SourceEntry> sources() {
    return Collections.unmodifiableMap(sources);
  }

  public QueueLimits queue(String name) {
    return queues.getOrDefault(name, QueueLimits.NONE);
  }

  /** The queues, sorted, that its entries limit or send jobs to. */
  public List<String> queuesNamed() {
    return Stream.concat(
            queues.keySet().stream(),
            types.values().stream().flatMap(type -> type.queue().stream()))
        .distinct()
        .sorted()
        .toList();
  }

  /** The types whose default batch has the custom form. */
  public List<String> typesWithCustomFolds() {
    return types.keySet().stream()
        .filter(name -> requireNonNull(types.get(name)).customFold() != null)
        .toList();
  }

  public @Nullable TypeEntry type(String name) {
    return types.get(name);
  }

  /**
   * Two configurations in one process have the same number only if they read every enqueue alike.
   * It is 0 for one that has no types.
   */
  public long typesVersion() {
    return types.isEmpty() ? 0 : version;
  }

  /** The configuration with just this entry. Throws {@link Refusal}. */
  static Configuration check(ConfigEntry entry) {
    Configuration configuration = new Configuration(List.of(entry));
    configuration.read(entry);
    return configuration;
  }

  static void checkSection(String section) {
    if (!ConfigEntry.SECTIONS.contains(section)) {
      throw new Refusal(
          Refusal.Kind.INVALID,
          section,
          "unknown section %s; %s"
              .formatted(
                  Json.quote(section),
                  Suggestion.of(section, ConfigEntry.SECTIONS, "sections", Json::quote)));
    }
  }

  /** Of an entry as a whole. */
  static Refusal refuse(String message) {
    return new Refusal(Refusal.Kind.INVALID, "", message);
  }

  private void read(ConfigEntry entry) {
    checkSection(entry.section());
    String name = entry.name();
    try {
      Names.name("its name", name);
    } catch (Refusal refusal) {
      throw refuse(refusal.getMessage());
    }
    if (!entry.value().isObject()) {
      throw refuse("an entry must hold fields, not " + Json.show(entry.value()));
    }
    if (entry.section().equals(ConfigEntry.TYPES)) {
      types.put(name, new TypeEntry(name, (ObjectNode) entry.value()));
    } else if (entry.section().equals(ConfigEntry.SOURCES)) {
      sources.put(name, SourceEntry.read(name, entry.value()));
    } else {
      queues.put(name, QueueEntry.read(entry.value()));
    }
  }

  private TypeEntry.Grouping groupingOf(String type) {
    TypeEntry entry = types.get(type);
    return entry == null ? TypeEntry.Grouping.NONE : entry.grouping();
  }
}
