package dev.sheaf.streamapp.internal.valve;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;

/**
 * Decides which fetched records a stream thread works on before it polls again.
 *
 * <p>Streams works through all that a poll gives it, oldest first, so a grant would wait for any
 * backlog of enqueues that was fetched before it. The valve lets control records through at once,
 * and intake in small portions, for which the partitions take turns. Times are in nanoseconds.
 */
public final class Valve {
  private static final ThreadLocal<Valve> OF_THREAD =
      ThreadLocal.withInitial(() -> new Valve(System.nanoTime()));

  /** The work of one poll for the shards, and as much again for the routers. */
  static final long PORTION_NANOS = 10_000_000;

  /** With more work than this in routed records, this thread's shards are behind. */
  private static final long BEHIND_NANOS = 80_000_000;

  /** Routers with less than this to spend can wait out a poll. */
  private static final long WORTH_A_LAP_NANOS = 1_000_000;

  /** Those that were served longest ago come first. */
  private final Map<TopicPartition, Inlet> inlets = new LinkedHashMap<>();

  private final RouterShare routers;

  private final Gathering gathering;
  private boolean leftOver;

  Valve(long now) {
    routers = new RouterShare(now);
    gathering = new Gathering(now);
  }

  public static Valve ofThisThread() {
    return OF_THREAD.get();
  }

  /** Records of a partition that has no inlet are held. */
  public void add(TopicPartition partition, Inlet inlet) {
    inlets.put(partition, inlet);
  }

  public void remove(TopicPartition partition) {
    inlets.remove(partition);
  }

  /** Whether records are waiting that the next poll will let through. */
  public boolean hasLeftOver() {
    return leftOver;
  }

  /**
   * Of the records that wait in each partition, how many to let through. They are {@code awaited}
   * if the sender of one waits for its answer.
   */
  Map<TopicPartition, Integer> portions(
      Map<TopicPartition, Integer> waiting, boolean awaited, boolean otherShardIsBehind, long now) {
    long routersSpent = 0;
    double shardsWork = 0;
    double routersWork = 0;
    for (Map.Entry<TopicPartition, Inlet> entry : inlets.entrySet()) {
      Inlet inlet = entry.getValue();
      long spent = inlet.settle();
      double work = inlet.nanosFor(waiting.getOrDefault(entry.getKey(), 0));
      shardsWork += inlet.kind == Inlet.Kind.ROUTED ? work : 0;
      routersWork += inlet.kind == Inlet.Kind.ENQUEUE ? work : 0;
      routersSpent += inlet.kind == Inlet.Kind.ENQUEUE ? spent : 0;
    }

    Map<TopicPartition, Integer> portions = new HashMap<>();
    leftOver = share(Inlet.Kind.CONTROL, Double.POSITIVE_INFINITY, waiting, portions);
    leftOver |= share(Inlet.Kind.ROUTED, PORTION_NANOS, waiting, portions);
    boolean behind = otherShardIsBehind || shardsWork > BEHIND_NANOS;
    double allowance = routers.allowance(routersSpent, behind, now);
    if (awaited || !gathering.holds(routersWork, now)) {
      Map<TopicPartition, Integer> enqueues = new HashMap<>();
      boolean anyLeft = share(Inlet.Kind.ENQUEUE, allowance, waiting, enqueues);
      gathering.released(enqueues.values().stream().mapToInt(count -> count).sum(), anyLeft, now);
      portions.putAll(enqueues);
      leftOver |= anyLeft && allowance >= WORTH_A_LAP_NANOS;
    }
    return portions;
  }

  /** Shares out time among the partitions of one kind. Returns whether any has records left. */
  private boolean share(
      Inlet.Kind kind,
      double nanos,
      Map<TopicPartition, Integer> waiting,
      Map<TopicPartition, Integer> portions) {
    List<TopicPartition> candidates = new ArrayList<>();
    inlets.forEach(
        (partition, inlet) -> {
          if (inlet.kind == kind && waiting.containsKey(partition) && inlet.wantsRecords()) {
            candidates.add(partition);
          }
        });

    boolean anyLeft = false;
    double left = nanos;
    int unserved = candidates.size();
    for (TopicPartition partition : candidates) {
      if (left <= 0) {
        return true;
      }
      Inlet inlet = requireNonNull(inlets.remove(partition));
      inlets.put(partition, inlet);
      int held = requireNonNull(waiting.get(partition));
      int count = Math.min(held, inlet.recordsIn(left / unserved--));
      portions.put(partition, count);
      left -= inlet.nanosFor(count);
      anyLeft |= count < held;
    }
    return anyLeft;
  }
}
