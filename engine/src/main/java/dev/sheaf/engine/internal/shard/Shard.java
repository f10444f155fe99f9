package dev.sheaf.engine.internal.shard;

import dev.sheaf.engine.internal.shard.state.StoredJob;
import dev.sheaf.engine.internal.stage.Attempt;
import dev.sheaf.engine.internal.stage.Input;
import dev.sheaf.engine.internal.stage.Stage;
import dev.sheaf.protocol.internal.wire.Answer;
import dev.sheaf.protocol.internal.wire.Topics;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One shard. It runs {@link ShardSteps}, and makes sure that a step that throws does not stop it.
 *
 * <p>Steps take effect together at a savepoint: before each commit, and when much is held. If one
 * throws, the shard goes back to the last savepoint and redoes the records since, each with a
 * savepoint of its own. One that throws again has changed nothing, and is given up on:
 *
 * <pre>
 * enqueues, results  halved until the one at fault is found, which is set aside for a replay
 * a command          refused
 * a grant, a timer   its job is put off; failing that, its queue is paused or the timers wait
 * </pre>
 */
public final class Shard implements Stage {
  private static final long MOST_HELD_BYTES = 2 << 20;

  /**
   * How often one recovery may halve a record. Finding one bad enqueue among a thousand takes ten
   * cuts, and each makes the shard go back to its savepoint once more.
   */
  private static final int MOST_CUTS = 64;

  /**
   * Going back to the savepoint reads every job in flight and every record set aside. A shard with
   * many of those makes fewer cuts, or the recovery would outlast its transaction.
   */
  private static final long MOST_ENTRIES_FOR_CUTS = 100_000;

  private static final long REST_MS = 10_000;
  private static final ShardSteps.Chore[] CHORES = ShardSteps.Chore.values();

  /** What the shard shows in metrics. */
  public record Figures(Answer.Queues overview, long setAside, long cronEntries) {}

  private final ShardSetting setting;
  private final long mostHeldBytes;
  private final List<Input> sinceSavepoint = new ArrayList<>();
  private final long[] restingSince = new long[CHORES.length];
  private ShardContext shard;
  private long inputBytes;
  private long blamedJob;
  private boolean changed;
  private Figures figures = new Figures(new Answer.Queues(List.of(), 0), 0, 0);

  public Shard(ShardSetting setting, long now) {
    this.setting = setting;
    this.mostHeldBytes = Math.min(MOST_HELD_BYTES, setting.cache().shareBytes() / 4);
    this.shard = new ShardContext(setting, null, now);
  }

  @Override
  public void receive(Input input, long now) {
    sinceSavepoint.add(input);
    inputBytes += 100 + (input.value() == null ? 0 : input.value().length);
    step(() -> ShardSteps.receive(shard, input, now), now);
  }

  @Override
  public boolean tick(long now) {
    changed = false;
    step(
        () -> {
          for (ShardSteps.Chore chore : CHORES) {
            run(chore, now);
          }
        },
        now);
    return changed || shard.offering.isDue(now);
  }

  @Override
  public void beforeCommit(long now) {
    Runnable offer =
        () -> {
          shard.standing.use(now);
          shard.offering.send(now);
        };
    Throwable failure = withSavepoint(offer, now);
    if (failure != null) {
      redo(failure, now);
      failure = withSavepoint(offer, now);
    }
    if (failure != null) {
      report("made no offer", failure, now);
    }
  }

  @Override
  public void close() {
    shard.jobs.close();
  }

  /** Returns the current figures, or the last ones if reading them throws. */
  public Figures figures(long now) {
    Throwable failure =
        Attempt.failureOf(
            () ->
                figures =
                    new Figures(
                        Commands.overview(shard, now),
                        shard.aside.count(),
                        shard.schedules.entryCount()));
    if (failure != null) {
      report("shows old figures", failure, now);
    }
    return figures;
  }

  /** A time before which no schedule ticks, for a cluster that moves its own clock. */
  public long nextTickAt() {
    return shard.schedules.quietUntil();
  }

  /** Offers what is new at once, for a cluster whose clock stands still. */
  public void offerNow(long now) {
    shard.offering.hurry();
    beforeCommit(now);
  }

  private void run(ShardSteps.Chore chore, long now) {
    if (Math.abs(now - restingSince[chore.ordinal()]) >= REST_MS) {
      changed |= ShardSteps.run(shard, chore, now);
    }
  }

  private void step(Runnable step, long now) {
    Throwable failure = Attempt.failureOf(step);
    if (failure != null) {
      goBack(now);
    } else if (inputBytes + shard.store.heapBytes() + shard.outlet.heapBytes() > mostHeldBytes) {
      failure = withSavepoint(() -> {}, now);
    }
    if (failure != null) {
      redo(failure, now);
    }
  }

  /** Runs a step and makes a savepoint, or goes back to the last one and returns the failure. */
  private @Nullable Throwable withSavepoint(Runnable step, long now) {
    Throwable failure =
        Attempt.failureOf(
            () -> {
              step.run();
              shard.flush(now);
            });
    if (failure != null) {
      goBack(now);
    } else {
      shard.release();
      sinceSavepoint.clear();
      inputBytes = 0;
    }
    return failure;
  }

  private void goBack(long now) {
    blamedJob = shard.currentJob;
    shard.jobs.close();
    shard = new ShardContext(setting, shard, now);
  }

  /** Redoes the records since the savepoint, one at a time, and then the chores that are due. */
  private void redo(Throwable cause, long now) {
    report("takes back its last steps to redo them", cause, now);
    Deque<Input> left = new ArrayDeque<>(sinceSavepoint);
    long entriesToGoBack = 1 + shard.clocks.count() + shard.aside.count();
    long cutsLeft = Math.min(MOST_CUTS, MOST_ENTRIES_FOR_CUTS / entriesToGoBack);
    while (!left.isEmpty()) {
      Input input = left.remove();
      Throwable failure = withSavepoint(() -> ShardSteps.receive(shard, input, now), now);
      if (failure != null) {
        List<Input> halves = cutsLeft-- > 0 ? RecordHalves.of(input) : List.of();
        if (halves.isEmpty()) {
          giveUpOn(input, failure, now);
        }
        for (int i = halves.size() - 1; i >= 0; i--) {
          left.addFirst(halves.get(i));
        }
      }
    }
    for (ShardSteps.Chore chore : CHORES) {
      Throwable failure = withSavepoint(() -> run(chore, now), now);
      if (failure != null && !postponeBlamedJob(failure, now)) {
        restingSince[chore.ordinal()] = now;
        report("lets its " + chore + " rest", failure, now);
      }
    }
    changed = true;
  }

  private void giveUpOn(Input input, Throwable failure, long now) {
    Topics topics = setting.layout().topics();
    boolean isGrant = input.topic().equals(topics.grants());
    if (isGrant && !postponeBlamedJob(failure, now)) {
      withSavepoint(() -> ShardSteps.pauseQueueOf(shard, input, failure, now), now);
    }
    Throwable again = withSavepoint(() -> ShardSteps.giveUpOn(shard, input, failure, now), now);
    if (again != null && (isGrant || input.topic().equals(topics.commands()))) {
      shard.failures.report("Left " + input.place() + " unanswered", again, now);
    } else if (again != null) {
      // To go on would lose the record.
      throw new IllegalStateException("cannot set aside " + input.place(), again);
    }
  }

  private void report(String consequence, Throwable failure, long now) {
    shard.failures.report("Shard " + shard.number + " " + consequence, failure, now);
  }

  private boolean postponeBlamedJob(Throwable failure, long now) {
    long serial = blamedJob;
    return serial != StoredJob.NONE
        && withSavepoint(() -> Postponement.apply(shard, serial, failure, now), now) == null;
  }
}
