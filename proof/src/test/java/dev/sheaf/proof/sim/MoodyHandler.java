package dev.sheaf.proof.sim;

import dev.sheaf.proof.check.Check;
import dev.sheaf.proof.check.History;
import dev.sheaf.proof.check.Violation;
import dev.sheaf.protocol.internal.wire.Failure;
import dev.sheaf.protocol.internal.wire.JobView;
import dev.sheaf.protocol.internal.wire.LeaseTerms;
import dev.sheaf.protocol.internal.wire.Outcome;
import dev.sheaf.protocol.internal.wire.Verdicts;
import dev.sheaf.worker.internal.slots.HeldJob;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** Ends jobs in every way there is. A few items always fail their batch, or kill their worker. */
final class MoodyHandler implements SimulatedHandler {
  private static final int POISON_EVERY = 41;
  private static final long KILLER_ITEM = 97;

  private record Start(SimulatedWorker worker, HeldJob held, long at) {}

  private final Timeline time;
  private final long faultsEndAt;
  private final Consumer<JobView> onStart;
  private final Set<Fault> faults;
  private final Set<String> leases = new HashSet<>();
  private final Map<String, Start> lastOfOrderKey = new HashMap<>();

  MoodyHandler(Timeline time, Set<Fault> faults, long faultsEndAt, Consumer<JobView> onStart) {
    this.onStart = onStart;
    this.time = time;
    this.faultsEndAt = faultsEndAt;
    this.faults = faults;
  }

  @Override
  public Run start(SimulatedWorker worker, HeldJob held) {
    JobView job = held.job();
    checkAlone(new Start(worker, held, time.now()));
    List<Long> items = History.itemsOf(job);
    if (faults.contains(Fault.KILLER_JOBS) && items.contains(KILLER_ITEM)) {
      return new Run(time.chance(0.5) ? 0 : time.between(1, 200), null, true);
    }
    long millis =
        time.chance(0.015)
            ? time.between(4_000, 30_000)
            : time.between(0, time.chance(0.7) ? 40 : 600);
    onStart.accept(job);
    if (job.policy().type().equals(Workload.CROWD_TYPE)) {
      return new Run(time.between(0, 10), Outcome.done(), false);
    }
    if (faults.contains(Fault.WORKER_CUT_OFF) && time.now() < faultsEndAt && time.chance(0.02)) {
      // The worst moment: the worker has the job, and the shard does not know.
      worker.isolate(time.between(1_000, 20_000));
      millis = time.between(0, 15_000);
    }
    boolean poisoned = items.stream().anyMatch(item -> item % POISON_EVERY == 0);
    Outcome outcome = poisoned ? Outcome.failed(failure()) : anyOutcome();
    if (!poisoned && job.policy().listForm() != null && time.chance(0.25)) {
      outcome = outcome.with(anyVerdicts(items.size()));
    }
    return new Run(millis, outcome, faults.contains(Fault.DEAF_HANDLERS) && time.chance(0.5));
  }

  /** Only a handler that was frozen or told to stop may overlap the next of its order key. */
  private void checkAlone(Start start) {
    JobView job = start.held.job();
    String lease = job.id() + "@" + job.times().dequeuedAt();
    Check.ONE_LIVE_JOB.require(leases.add(lease), "one delivery ran twice: %s", lease);
    if (job.policy().orderKey() == null) {
      return;
    }
    Start last =
        lastOfOrderKey.put(
            job.policy().queue() + "|" + job.policy().tenant() + "|" + job.policy().orderKey(),
            start);
    if (last != null
        && last.worker.isRunning(last.held)
        && !wasFrozen(last)
        && !wasFrozen(start)
        && !faults.contains(Fault.CLOCK_JUMP)) {
      throw new Violation(
          Check.ORDER_KEY, "job " + job.id() + " started while " + last.held.job().id() + " ran");
    }
  }

  private static boolean wasFrozen(Start start) {
    return start.worker.frozenUntil + LeaseTerms.TERM_MS > start.at;
  }

  private Outcome anyOutcome() {
    return switch (time.between(0, 19)) {
      case 0, 1 -> Outcome.failed(failure());
      case 2 -> Outcome.failed(failure(), time.now() + time.between(-1_000, 5_000));
      case 3 -> Outcome.snoozed(time.between(0, 4_000));
      case 5 ->
          time.chance(0.3)
              ? Outcome.throttled(time.between(0, 1_500), time.chance(0.6))
              : Outcome.done();
      case 4 -> Outcome.killed(failure());
      default -> Outcome.done();
    };
  }

  private Verdicts anyVerdicts(int items) {
    List<BitSet> sets = List.of(new BitSet(), new BitSet(), new BitSet(), new BitSet());
    for (int i = 0; i < items; i++) {
      time.pick(sets).set(i);
    }
    return new Verdicts(
        sets.get(0),
        sets.get(1),
        sets.get(2),
        Collections.nCopies(sets.get(2).cardinality(), "no"));
  }

  private Failure failure() {
    return new Failure("it failed", "test", time.chance(0.05) ? "\u0001".repeat(5_000) : null);
  }
}
