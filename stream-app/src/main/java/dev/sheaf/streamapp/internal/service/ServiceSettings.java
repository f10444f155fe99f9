package dev.sheaf.streamapp.internal.service;

import dev.sheaf.client.Connection;
import dev.sheaf.engine.internal.stage.Layout;
import dev.sheaf.streamapp.internal.source.SourceSettings;
import dev.sheaf.streamapp.internal.topics.TopicPlan;
import java.nio.file.Path;
import java.util.Set;

/**
 * How one instance runs. The constructor throws {@link IllegalArgumentException} with the cause.
 *
 * @param shards 0 for as many as the topics have, or the default for new ones
 */
public record ServiceSettings(
    Connection connection,
    Path stateDir,
    int shards,
    Set<String> directQueues,
    boolean createTopics,
    int threads,
    int standbyReplicas,
    SourceSettings sources) {
  public ServiceSettings {
    Layout.check(shards != 0 ? shards : TopicPlan.DEFAULT_SHARDS, directQueues);
    if (threads < 1 || threads > 256) {
      throw new IllegalArgumentException("threads must be from 1 to 256, not " + threads);
    }
    if (standbyReplicas < 0) {
      throw new IllegalArgumentException(
          "standby replicas must be 0 or more, not " + standbyReplicas);
    }
    directQueues = Set.copyOf(directQueues);
  }

  /** With sources that may read any topic, and have no registry. */
  public ServiceSettings(
      Connection connection,
      Path stateDir,
      int shards,
      Set<String> directQueues,
      boolean createTopics,
      int threads,
      int standbyReplicas) {
    this(
        connection,
        stateDir,
        shards,
        directQueues,
        createTopics,
        threads,
        standbyReplicas,
        SourceSettings.DEFAULT);
  }

  public static ServiceSettings of(Connection connection, Path stateDir) {
    return new ServiceSettings(connection, stateDir, 0, Set.of(), true, 1, 0);
  }
}
