package dev.sheaf.streamapp.internal.source;

import dev.sheaf.protocol.internal.config.SourceEntry;
import dev.sheaf.streamapp.internal.topics.ConfigCopy;
import org.jspecify.annotations.Nullable;

/** What the configuration now asks of one source. */
record SourcePlan(SourceEntry entry, Birth birth) {
  /** Null if there is no such source. */
  static @Nullable SourcePlan of(ConfigCopy.Snapshot config, String name) {
    SourceEntry entry = config.configuration().sources().get(name);
    return entry == null
        ? null
        : new SourcePlan(
            entry, new Birth(config.topicId().toString(), config.stored().birthOf(name)));
  }

  /** Whether a consumer that was started for this plan can go on under the other. */
  boolean readsLike(SourcePlan other) {
    return birth.equals(other.birth) && entry.topic().equals(other.entry.topic());
  }
}
