package dev.sheaf.streamapp.internal.topics;

import dev.sheaf.client.SheafException;
import dev.sheaf.client.UnavailableException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.acl.AclOperation;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Knows whether the service can use the chunk topic: it exists, has the settings that keep chunks
 * safe, and may be read and written. Otherwise large payloads are refused, and all else goes on.
 *
 * <p>Stream threads only read the last answer. {@link #refresh} asks Kafka, on another thread.
 */
public final class ChunkTopic {
  /** Goes before the cause. */
  public static final String REFUSED = "Large payloads are refused for now: ";

  private static final Logger LOG = LoggerFactory.getLogger(ChunkTopic.class);
  private static final long MEND_AGAIN_NANOS = TimeUnit.MINUTES.toNanos(10);

  private final TopicSetup setup;
  private final TopicSpec spec;
  private final boolean mayCreate;
  private volatile int partitions;

  /** The id of the topic whose settings were found in order. */
  private @Nullable Uuid checked;

  private long mendAt = System.nanoTime();
  private String problem = "";

  /** Takes its first look through {@code atStart}, and all others through {@code setup}. */
  public ChunkTopic(TopicSetup atStart, TopicSetup setup, TopicSpec spec, boolean mayCreate) {
    this.setup = setup;
    this.spec = spec;
    this.mayCreate = mayCreate;
    look(atStart);
  }

  /** As of the last refresh; 0 if the topic cannot be used. */
  public int partitions() {
    return partitions;
  }

  /** If Kafka does not answer, it throws, and the last answer stands. */
  public void refresh() {
    look(setup);
  }

  private void look(TopicSetup through) {
    String before = problem;
    try {
      partitions = usablePartitions(through);
      problem = "";
    } catch (UnavailableException e) {
      throw e;
    } catch (SheafException e) {
      if (Thread.currentThread().isInterrupted()) {
        throw e;
      }
      partitions = 0;
      problem = String.valueOf(e.getMessage());
    }
    if (problem.isEmpty() && !before.isEmpty()) {
      LOG.warn("Large payloads are accepted from now on");
    } else if (!problem.equals(before)) {
      LOG.warn(
          "{}{}. For them, sheaf topics plan asks for the topic {}, and Read and Write on it",
          REFUSED,
          problem,
          spec.name());
    }
  }

  private int usablePartitions(TopicSetup through) {
    TopicDescription topic = describe(through);
    if (topic == null || !topic.topicId().equals(checked)) {
      checkAndMend(through);
      topic = describe(through);
      if (topic == null) {
        throw new UnavailableException("Kafka has not finished creating " + spec.name(), null);
      }
      checked = topic.topicId();
      mendAt = System.nanoTime();
    }
    // Null from a cluster that does not tell.
    Set<AclOperation> rights = topic.authorizedOperations();
    if (rights != null && !rights.containsAll(Set.of(AclOperation.READ, AclOperation.WRITE))) {
      throw new SheafException("the service may not both read and write topic " + spec.name());
    }
    return topic.partitions().size();
  }

  /** What a cluster has refused is not asked of it again at each refresh. */
  private void checkAndMend(TopicSetup through) {
    boolean mend = mayCreate && System.nanoTime() - mendAt >= 0;
    List<String> problems = through.checkOptional(spec, mend);
    if (!problems.isEmpty()) {
      if (mend) {
        mendAt = System.nanoTime() + MEND_AGAIN_NANOS;
      }
      throw new SheafException(mayCreate && !mend ? problem : String.join("; ", problems));
    }
  }

  private @Nullable TopicDescription describe(TopicSetup through) {
    return through.describe(List.of(spec.name())).get(spec.name());
  }
}
