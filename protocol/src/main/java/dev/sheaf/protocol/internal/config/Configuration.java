package dev.sheaf.protocol.internal.config;

import java.util.Map;

/** A namespace's configuration at one moment. It never changes: a change makes another object. */
public record Configuration(Map<String, QueueLimits> queues) {
  public static final Configuration NONE = ofQueues(Map.of());

  public static Configuration ofQueues(Map<String, QueueLimits> queues) {
    return new Configuration(queues);
  }

  public QueueLimits queue(String name) {
    return queues.getOrDefault(name, QueueLimits.NONE);
  }
}
