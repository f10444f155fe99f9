package dev.sheaf.engine.internal.shard.state;

import static java.util.Objects.requireNonNull;

import dev.sheaf.engine.internal.dispatch.Lane;
import dev.sheaf.engine.internal.dispatch.Offer;
import dev.sheaf.protocol.internal.wire.QueueView;
import dev.sheaf.protocol.internal.wire.WaitReason;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A lane in which tenants take turns. Each has a virtual time, which a start moves on by one over
 * its weight. Those that are not past the weighted mean are eligible, and of those the earliest
 * deadline goes first. A tenant that comes, or comes back, starts from the mean: so idling earns
 * nothing, and having been alone costs nothing.
 */
final class TenantTurns implements ReadyLane {
  /** The virtual time of one start at weight 1. */
  private static final long START = 1 << 30;

  private static final Comparator<Turn> BY_DEADLINE = Comparator.comparing(turn -> turn.first);

  /** One tenant's jobs in the lane. The fields that order it change only while it is in no set. */
  static final class Turn {
    final TimeIndex jobs;
    int size;

    private TimeIndex.Entry first = new TimeIndex.Entry(0, 0);
    private long time = Long.MIN_VALUE;
    private int weight;

    /** How many of its jobs its limits let start; 0 if it is held or has none. */
    private int startable;

    private @Nullable WaitReason held;
    private boolean served;

    Turn(BufferedStore store, String name, int size, IntSupplier capacity) {
      this.size = size;
      jobs =
          new TimeIndex(
              store,
              Table.READY.key().text(name).toBytes(),
              size == 0,
              () -> Math.max(1, Math.min(this.size, capacity.getAsInt())));
    }

    long earliestDeadline() {
      return startable > 0 || held != null ? first.at() : 0;
    }
  }

  private final Lane lane;
  final DeadlineCounts counts;
  private final NavigableSet<Turn> eligible = new TreeSet<>(BY_DEADLINE);
  private final NavigableSet<Turn> ahead = new TreeSet<>(BY_DEADLINE);
  private final NavigableSet<Turn> aheadByTime =
      new TreeSet<>(Comparator.<Turn>comparingLong(turn -> turn.time).thenComparing(BY_DEADLINE));
  private final NavigableSet<Turn> held = new TreeSet<>(BY_DEADLINE);

  // The mean is mean + remainder / weight.
  private long mean;
  private long remainder;
  private long weight;

  private long startable;

  TenantTurns(BufferedStore store, String queue, Lane lane, boolean stored) {
    this.lane = lane;
    counts = new DeadlineCounts(store, Scope.of(queue, lane, ""), stored);
  }

  @Override
  public TimeIndex.@Nullable Entry first() {
    if (weight == 0) {
      return null;
    }
    while (!aheadByTime.isEmpty() && aheadByTime.first().time <= mean) {
      Turn turn = requireNonNull(aheadByTime.pollFirst());
      ahead.remove(turn);
      eligible.add(turn);
    }
    // The mean falls when a tenant that was ahead leaves.
    while (eligible.first().time > mean) {
      Turn turn = requireNonNull(eligible.pollFirst());
      ahead.add(turn);
      aheadByTime.add(turn);
    }
    return eligible.first().first;
  }

  /**
   * The order after the first job is a forecast: one job of each eligible tenant, if there are
   * several.
   */
  @Override
  public Offer.@Nullable Ready offer() {
    if (first() == null) {
      return null;
    }
    Turn next = eligible.first();
    List<Turn> turns = eligible.stream().limit(Marks.EXACT).toList();
    Collection<TimeIndex.Entry> head =
        turns.size() == 1 && ahead.isEmpty()
            ? next.jobs.head(next.size)
            : turns.stream().map(turn -> turn.first).toList();
    int fresh = (int) turns.stream().takeWhile(turn -> !turn.served).count();
    int size = (int) Math.min(startable, counts.total());
    return new Offer.Ready(lane, Marks.of(head, counts, size), weight, fresh, deadlineOf(ahead));
  }

  @Override
  public long earliestDeadline() {
    return QueueView.earlier(
        deadlineOf(held), QueueView.earlier(deadlineOf(eligible), deadlineOf(ahead)));
  }

  /** Why the most urgent of the held tenants is held; null if none is. */
  @Nullable WaitReason held() {
    return held.isEmpty() ? null : held.first().held;
  }

  /** Counts a start against the tenant, which must then be placed again. */
  void charge(Turn turn) {
    if (turn.startable > 0) {
      turn.served = true;
      long step = START / turn.weight;
      eligible.remove(turn);
      ahead.remove(turn);
      aheadByTime.remove(turn);
      turn.time += step;
      remainder += step * turn.weight;
      ahead.add(turn);
      aheadByTime.add(turn);
    }
  }

  /**
   * Brings a tenant's place up to date. If it has jobs, either {@code room} or {@code why} is set.
   */
  void place(Turn turn, int newWeight, int room, @Nullable WaitReason why) {
    boolean stays = turn.startable > 0 && turn.weight == newWeight;
    TimeIndex.Entry first = turn.size == 0 ? turn.first : turn.jobs.head(turn.size).first();
    int count = Math.min(turn.size, room);
    if (stays && count > 0 && first.equals(turn.first)) {
      startable += count - turn.startable;
      turn.startable = count;
      recentre();
      return;
    }
    takeOut(turn);
    turn.first = first;
    turn.weight = newWeight;
    if (count > 0) {
      if (!stays) {
        recentre();
        turn.time = Math.max(mean, Math.min(turn.time, mean + START / newWeight));
      }
      turn.startable = count;
      startable += count;
      weight += newWeight;
      remainder += (turn.time - mean) * newWeight;
      ahead.add(turn);
      aheadByTime.add(turn);
    } else if (turn.size > 0) {
      turn.held = why;
      held.add(turn);
    }
    recentre();
  }

  void remove(Turn turn) {
    takeOut(turn);
    recentre();
  }

  private void takeOut(Turn turn) {
    if (turn.startable > 0) {
      if (!eligible.remove(turn)) {
        ahead.remove(turn);
        aheadByTime.remove(turn);
      }
      startable -= turn.startable;
      weight -= turn.weight;
      remainder -= (turn.time - mean) * turn.weight;
      // The last to leave was alone, and so owes nothing.
      mean = weight == 0 ? turn.time : mean;
    } else if (turn.held != null) {
      held.remove(turn);
    }
    turn.startable = 0;
    turn.held = null;
  }

  private void recentre() {
    if (weight > 0) {
      mean += Math.floorDiv(remainder, weight);
      remainder = Math.floorMod(remainder, weight);
    }
  }

  private static long deadlineOf(NavigableSet<Turn> turns) {
    return turns.isEmpty() ? 0 : turns.first().first.at();
  }
}
