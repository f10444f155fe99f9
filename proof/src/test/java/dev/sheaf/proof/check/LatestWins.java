package dev.sheaf.proof.check;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Checks batches with {@code dedup_by}, whose items must be sent with rising ids, in one partition.
 */
final class LatestWins {
  private final Map<String, Long> lastByIdentity = new HashMap<>();

  /** For each such item, the next one of its batch key and identity; or null. */
  private final Map<Long, Long> successors = new HashMap<>();

  void sent(JsonNode enqueue, String group) {
    String path = enqueue.at("/batch/dedup_by").asText();
    if (path.isEmpty()) {
      return;
    }
    for (JsonNode item : enqueue.at("/payload/ids")) {
      long id = item.get("id").asLong();
      Long earlier = lastByIdentity.put(group + item.get(path.substring(1)), id);
      successors.put(id, null);
      if (earlier != null) {
        successors.put(earlier, id);
      }
    }
  }

  boolean hasSuccessor(long item) {
    return successors.get(item) != null;
  }

  /** A job's first sighting has all that it was sealed with, unless it was split off another. */
  void check(Families families) {
    for (List<Seen> family : families.byRoot.values()) {
      Seen job = family.get(0);
      List<Long> items = job.items();
      if (items.isEmpty() || !successors.containsKey(items.get(0))) {
        continue;
      }
      Check.LATEST_WINS.require(
          items.equals(items.stream().sorted().toList()), "%s is not in order of arrival", job);
      long last = items.get(items.size() - 1);
      for (long item : items) {
        Long successor = successors.get(item);
        Check.LATEST_WINS.require(
            successor == null || successor > last,
            "%s keeps item %d, which %d replaces",
            job,
            item,
            successor);
      }
    }
  }
}
