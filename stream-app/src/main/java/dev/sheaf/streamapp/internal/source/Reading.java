package dev.sheaf.streamapp.internal.source;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One source's way through one topic. It is the metadata of each offset that the source commits,
 * since a group's offsets outlive both a deleted source and, at times, a deleted topic.
 *
 * @param topicId empty if the topic did not exist
 */
record Reading(Birth birth, String topicId) {
  private static final Pattern METADATA = Pattern.compile("sheaf (\\S+) (\\d{1,18}) (\\S+)");

  /** Null for an offset that something else has committed. */
  static @Nullable Reading fromMetadata(String metadata) {
    Matcher parts = METADATA.matcher(metadata);
    return parts.matches()
        ? new Reading(new Birth(parts.group(1), Long.parseLong(parts.group(2))), parts.group(3))
        : null;
  }

  String toMetadata() {
    return "sheaf " + birth.configId() + " " + birth.number() + " " + topicId;
  }
}
