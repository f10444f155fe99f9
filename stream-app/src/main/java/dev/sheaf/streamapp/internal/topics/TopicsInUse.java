package dev.sheaf.streamapp.internal.topics;

import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.BiPredicate;

/**
 * Remembers the topics that stream threads have lately sent to, so that a deleted one is put back.
 * A send blocks its thread until the partition exists again, so that thread cannot ask for it.
 */
final class TopicsInUse {
  private static final long IN_USE_NANOS = TimeUnit.SECONDS.toNanos(30);

  private record Use(SeenTopic topic, long at) {}

  private final Map<String, Use> uses = new ConcurrentHashMap<>();

  /** On any thread. The use of a deleted topic is not replaced by that of its successor. */
  void use(String name, SeenTopic topic) {
    uses.merge(
        name,
        new Use(topic, System.nanoTime()),
        (earlier, later) -> topic.continues(earlier.topic) ? later : earlier);
  }

  Set<String> names() {
    return uses.keySet();
  }

  /**
   * Gives {@code restore} the name and former partitions of each that was deleted, at every call
   * until it returns true, however long that takes.
   */
  void restoreDeleted(Map<String, SeenTopic> found, BiPredicate<String, Integer> restore) {
    uses.forEach(
        (name, use) -> {
          SeenTopic topic = found.get(name);
          boolean deleted = topic == null || !topic.continues(use.topic);
          boolean done =
              deleted
                  ? restore.test(name, use.topic.partitions())
                  : System.nanoTime() - use.at > IN_USE_NANOS;
          if (done) {
            uses.remove(name, use);
          }
        });
  }
}
