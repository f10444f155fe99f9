package dev.sheaf.streamapp.internal.topics;

import dev.sheaf.client.SheafException;
import dev.sheaf.client.UnavailableException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.errors.AuthorizationException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Knows whether the service can use a topic that only one feature needs: it exists, has its
 * required settings, and may be read and written. Otherwise it says so once, and all else goes on.
 *
 * <p>Stream threads only read the last answer. {@link #refresh} asks Kafka, on another thread.
 */
public final class OptionalTopic {
  /** What needs the topic. */
  public enum Feature {
    LARGE_PAYLOADS(
        "Large payloads are refused for now: ", "Large payloads are accepted from now on"),
    CONFIGURATION(
        "The configuration cannot be kept for now: ", "The configuration can be kept from now on"),
    SOURCES("Sources cannot run for now: ", "Sources can run from now on");

    private final String off;
    private final String on;

    Feature(String off, String on) {
      this.off = off;
      this.on = on;
    }

    public TopicSpec topic(TopicPlan plan) {
      return switch (this) {
        case LARGE_PAYLOADS -> plan.chunks();
        case CONFIGURATION -> TopicPlan.config(plan.layout().topics());
        case SOURCES -> plan.sources();
      };
    }

    /** Goes before the cause. */
    public String off() {
      return off;
    }
  }

  private static final Logger LOG = LoggerFactory.getLogger(OptionalTopic.class);
  private static final long MEND_AGAIN_NANOS = TimeUnit.MINUTES.toNanos(10);

  private final TopicSetup setup;
  private final Feature feature;
  private final TopicSpec spec;
  private final boolean mayCreate;
  private volatile int partitions;
  private volatile @Nullable Uuid readable;

  /** The id of the topic whose settings were found in order. */
  private @Nullable Uuid checked;

  private long mendAt = System.nanoTime();
  private String problem = "";

  /** Takes its first look through {@code atStart}, and all others through {@code setup}. */
  public OptionalTopic(
      TopicSetup atStart, TopicSetup setup, Feature feature, TopicPlan plan, boolean mayCreate) {
    this.setup = setup;
    this.feature = feature;
    this.spec = feature.topic(plan);
    this.mayCreate = mayCreate;
    look(atStart);
  }

  /** As of the last refresh; 0 if the topic cannot be used. */
  public int partitions() {
    return partitions;
  }

  /** As of the last refresh, the topic's id if it can at least be read, whatever its settings. */
  public @Nullable Uuid readableId() {
    return readable;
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
      LOG.warn("{}", feature.on);
    } else if (!problem.equals(before)) {
      LOG.warn(
          "{}{}. For that, sheaf topics plan asks for the topic {}, and Read and Write on it",
          feature.off,
          problem,
          spec.name());
    }
  }

  private int usablePartitions(TopicSetup through) {
    TopicDescription topic = describe(through);
    if (topic == null || !topic.topicId().equals(checked)) {
      checkAndMend(through);
      topic = through.awaitVisible(spec.name());
      noteReadable(topic);
      checked = topic.topicId();
      mendAt = System.nanoTime();
    }
    if (!allows(topic, AclOperation.READ) || !allows(topic, AclOperation.WRITE)) {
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
    try {
      TopicDescription topic = through.describe(List.of(spec.name())).get(spec.name());
      noteReadable(topic);
      return topic;
    } catch (SheafException e) {
      if (e.getCause() instanceof AuthorizationException) {
        readable = null;
      }
      throw e;
    }
  }

  private void noteReadable(@Nullable TopicDescription topic) {
    readable = topic != null && allows(topic, AclOperation.READ) ? topic.topicId() : null;
  }

  private static boolean allows(TopicDescription topic, AclOperation operation) {
    // Null from a cluster that does not tell.
    Set<AclOperation> rights = topic.authorizedOperations();
    return rights == null || rights.contains(operation);
  }
}
