package dev.sheaf.engine.internal.shard;

import dev.sheaf.engine.internal.shard.state.StoredJob;
import dev.sheaf.engine.internal.shard.state.TimeIndex;
import dev.sheaf.engine.internal.stage.Attempt;
import dev.sheaf.engine.internal.stage.Input;
import dev.sheaf.engine.internal.stage.Stage;
import dev.sheaf.protocol.internal.wire.Answer;
import dev.sheaf.protocol.internal.wire.Topics;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One shard. It runs {@link ShardSteps}, and sees to it that none of them can stop it.
 *
 * <p>Steps take effect together at a savepoint: before each commit, and when much is held. If one
 * throws, the shard goes back to the last savepoint and redoes the records since, each with a
 * savepoint of its own. One that throws again has changed nothing, and is given up on:
 *
 * <pre>
 * enqueues, results  halved until the one at fault is found, which is set aside for a replay
 * a command          refused
 * a grant, a timer   its job is put off; failing that, its queue is paused or its kind rests
 * </pre>
 */
public final class Shard implements Stage {
  private static final long MOST_HELD_BYTES = 2 << 20;

  /** Finding one bad enqueue among a thousand takes ten. Each makes the shard go back once more. */
  private static final int MOST_CUTS = 64;

  /** A shard with many jobs in flight makes fewer, or going back would outlast the transaction. */
  private static final long MOST_ENTRIES_FOR_CUTS = 100_000;

  private static final long REST_MS = 10_000;
  private static final ShardSteps.Chore[] CHORES = ShardSteps.Chore.values();

  /** What the shard shows of itself. */
  public record Figures(Answer.Queues overview, long setAside) {}

  private final ShardSetting setting;
  private final long mostHeldBytes;
  private final List<Input> sinceSavepoint = new ArrayList<>();
  private final long[] restingSince = new long[CHORES.length];
  private ShardSteps steps;
  private long inputBytes;
  private long blamedJob;
  private boolean changed;
  private Figures figures = new Figures(new Answer.Queues(List.of(), 0), 0);

  public Shard(ShardSetting setting, long now) {
    this.setting = setting;
    this.mostHeldBytes = Math.min(MOST_HELD_BYTES, setting.cache().shareBytes() / 4);
    this.steps = new ShardSteps(setting, null, now);
  }

  @Override
  public void receive(Input input, long now) {
    sinceSavepoint.add(input);
    inputBytes += 100 + (input.value() == null ? 0 : input.value().length);
    step(() -> steps.receive(input, now), now);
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
    return changed || steps.isOfferDue(now);
  }

  @Override
  public void beforeCommit(long now) {
    Runnable offer = () -> steps.offer(now);
    Throwable failure = withSavepoint(offer, now);
    if (failure != null) {
      redo(failure, now);
      failure = withSavepoint(offer, now);
    }
    if (failure != null) {
      steps.report("Shard " + setting.number() + " made no offer", failure, now);
    }
  }

  @Override
  public void close() {
    steps.close();
  }

  /** As of now; or as they last were, if they cannot be read. */
  public Figures figures(long now) {
    Throwable failure = Attempt.failureOf(() -> figures = steps.figures(now));
    if (failure != null) {
      steps.report("Shard " + setting.number() + " shows old figures", failure, now);
    }
    return figures;
  }

  /** By queue, the job that a grant would get first. */
  public Map<String, TimeIndex.Entry> firstReady() {
    return steps.firstReady();
  }

  private void run(ShardSteps.Chore chore, long now) {
    if (Math.abs(now - restingSince[chore.ordinal()]) >= REST_MS) {
      changed |= steps.run(chore, now);
    }
  }

  private void step(Runnable step, long now) {
    Throwable failure = Attempt.failureOf(step);
    if (failure != null) {
      goBack(now);
    } else if (inputBytes + steps.heldBytes() > mostHeldBytes) {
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
              steps.flush(now);
            });
    if (failure != null) {
      goBack(now);
    } else {
      steps.release();
      sinceSavepoint.clear();
      inputBytes = 0;
    }
    return failure;
  }

  private void goBack(long now) {
    blamedJob = steps.jobAtHand();
    steps.close();
    steps = new ShardSteps(setting, steps, now);
  }

  /** Ticks are not kept, as the next one does whatever is still due. */
  private void redo(Throwable cause, long now) {
    steps.report(
        "Shard " + setting.number() + " takes back its last steps to redo them", cause, now);
    Deque<Input> left = new ArrayDeque<>(sinceSavepoint);
    long cutsLeft = Math.min(MOST_CUTS, MOST_ENTRIES_FOR_CUTS / (1 + steps.startCost()));
    while (!left.isEmpty()) {
      Input input = left.remove();
      Throwable failure = withSavepoint(() -> steps.receive(input, now), now);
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
        steps.report("Shard " + setting.number() + " lets its " + chore + " rest", failure, now);
      }
    }
    changed = true;
  }

  private void giveUpOn(Input input, Throwable failure, long now) {
    Topics topics = setting.layout().topics();
    boolean isGrant = input.topic().equals(topics.grants());
    if (isGrant && !postponeBlamedJob(failure, now)) {
      withSavepoint(() -> steps.pauseQueueOf(input, failure, now), now);
    }
    Throwable again = withSavepoint(() -> steps.giveUpOn(input, failure, now), now);
    if (again != null && (isGrant || input.topic().equals(topics.commands()))) {
      steps.report("Left " + input.place() + " unanswered", again, now);
    } else if (again != null) {
      // To go on would lose the record.
      throw new IllegalStateException("cannot set aside " + input.place(), again);
    }
  }

  private boolean postponeBlamedJob(Throwable failure, long now) {
    long serial = blamedJob;
    return serial != StoredJob.NONE
        && withSavepoint(() -> steps.postpone(serial, failure, now), now) == null;
  }
}
