package dev.sheaf.streamapp.internal.topology;

import dev.sheaf.engine.internal.dispatch.Dispatcher;
import dev.sheaf.engine.internal.shard.Shard;
import dev.sheaf.engine.internal.shard.StartingShard;
import dev.sheaf.engine.internal.shard.journal.JournalledStage;
import dev.sheaf.engine.internal.stage.Stage;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The stages that run in this instance now. Stream threads publish their figures and signs of life
 * here, for the threads that serve metrics and readiness.
 */
public final class Tasks {
  private static final long PUBLISH_EVERY_MS = 250;

  /** One running stage. Only its stream thread writes to it. */
  static final class Task {
    private volatile long tickedAt = System.nanoTime();
    private volatile Shard.@Nullable Figures shard;
    private volatile Dispatcher.@Nullable Figures dispatcher;
    private volatile boolean started;
    private long publishedAt;

    void ticked(Stage stage, long now) {
      if (started && Math.abs(now - publishedAt) < PUBLISH_EVERY_MS) {
        return;
      }
      publishedAt = now;
      started = stage.isStarted();
      tickedAt = System.nanoTime();
      if (stage instanceof JournalledStage journalled
          && journalled.stage() instanceof StartingShard starting
          && starting.shard() != null) {
        shard = starting.shard().figures(now);
      } else if (stage instanceof Dispatcher dispatching) {
        dispatcher = dispatching.figures();
      }
    }
  }

  private final Set<Task> running = ConcurrentHashMap.newKeySet();

  /**
   * The figures of each shard that has run here within {@code limit}. A thread that is cut off from
   * Kafka keeps its tasks for a while after another instance has taken them over.
   */
  public List<Shard.Figures> shards(Duration limit) {
    return ranWithin(limit).map(task -> task.shard).filter(Objects::nonNull).toList();
  }

  /** Empty unless the dispatcher has run here within {@code limit}. */
  public Optional<Dispatcher.Figures> dispatcher(Duration limit) {
    return ranWithin(limit).map(task -> task.dispatcher).filter(Objects::nonNull).findAny();
  }

  /** Whether the dispatcher's task is here, even if it is stuck. */
  public boolean hasDispatcher() {
    return running.stream().anyMatch(task -> task.dispatcher != null);
  }

  /** Whether a stage takes no input yet, as a shard while it checks its local copy. */
  public boolean isAnyStarting() {
    return running.stream().anyMatch(task -> !task.started);
  }

  /** How long the slowest stage has gone without running. */
  public Duration longestPause() {
    long now = System.nanoTime();
    return Duration.ofNanos(
        running.stream().mapToLong(task -> now - task.tickedAt).max().orElse(0));
  }

  private Stream<Task> ranWithin(Duration limit) {
    long now = System.nanoTime();
    return running.stream().filter(task -> now - task.tickedAt < limit.toNanos());
  }

  Task add() {
    Task task = new Task();
    running.add(task);
    return task;
  }

  void remove(Task task) {
    running.remove(task);
  }
}
