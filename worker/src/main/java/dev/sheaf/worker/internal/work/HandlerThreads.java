package dev.sheaf.worker.internal.work;

import dev.sheaf.client.SheafException;
import dev.sheaf.client.internal.chunk.BrokenPayloadException;
import dev.sheaf.client.internal.chunk.ChunkReader;
import dev.sheaf.client.internal.kafka.Threads;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.wire.JobView;
import dev.sheaf.protocol.internal.wire.Outcome;
import dev.sheaf.protocol.internal.wire.Result;
import dev.sheaf.worker.internal.handle.JobRunner;
import dev.sheaf.worker.internal.slots.HeldJob;
import dev.sheaf.worker.internal.slots.Slots;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs each job that {@link Slots} starts on a thread of its own. What a handler throws fails its
 * job. Anything else that is thrown on these threads fails the worker.
 */
final class HandlerThreads {
  /** Users' logging settings know the worker by this name. */
  private static final Logger LOG = LoggerFactory.getLogger(WorkerRuntime.class);

  private sealed interface Ending {
    @Nullable Outcome outcome();
  }

  private record Ran(Outcome outcome, long nanos) implements Ending {}

  /** With no outcome, the job goes back. */
  private record Unfetched(@Nullable Outcome outcome) implements Ending {}

  /** Also the lock over {@link #threads}. */
  private final Slots slots;

  private final PoolMember member;
  private final JobRunner runner;
  private final ChunkReader chunks;
  private final WorkerMeters meters;
  private final ExecutorService executor = Executors.newCachedThreadPool(Threads.named("handler"));
  private final Map<HeldJob, Thread> threads = new HashMap<>();

  HandlerThreads(
      Slots slots, PoolMember member, JobRunner runner, ChunkReader chunks, WorkerMeters meters) {
    this.chunks = chunks;
    this.slots = slots;
    this.member = member;
    this.runner = runner;
    this.meters = meters;
  }

  /** Fills the free slots. Call it with the lock held. */
  void startRuns() {
    for (HeldJob next = next(); next != null; next = next()) {
      HeldJob first = next;
      try {
        executor.execute(() -> runFrom(first));
      } catch (Throwable noThread) {
        giveUp(first, noThread);
      }
    }
  }

  /** Call it with the lock held. */
  void interrupt(HeldJob held) {
    LOG.warn("Interrupting job {}: {}", held.job().id(), held.whyStopped());
    Thread thread = threads.get(held);
    if (thread != null) {
      thread.interrupt();
    }
  }

  boolean includes(Thread thread) {
    synchronized (slots) {
      return threads.containsValue(thread);
    }
  }

  void shutDown() {
    executor.shutdownNow();
    chunks.close();
  }

  /** Runs jobs for as long as there is a next one, which saves waking another thread for each. */
  private void runFrom(HeldJob first) {
    HeldJob held = first;
    try {
      synchronized (slots) {
        attach(held);
      }
      while (held != null) {
        JobView job = held.job();
        Ending ending = run(held);
        Result.Report report;
        synchronized (slots) {
          threads.remove(held);
          Thread.interrupted(); // An interrupt that came too late must not hit the next job.
          report =
              ending instanceof Ran ran
                  ? slots.finished(held, ran.outcome(), member.preciseNow())
                  : slots.unfetched(held, ending.outcome(), member.now());
          boolean freedMemory = held.isLarge();
          held = next();
          if (held != null) {
            attach(held);
          }
          if (freedMemory) {
            startRuns();
          }
        }
        member.wakeSender();
        record(job, ending, report);
      }
    } catch (Throwable thrown) {
      giveUp(held, thrown);
    }
  }

  /** A large payload lives only in this frame, so it is garbage before its memory is given up. */
  private Ending run(HeldJob held) {
    JobView job = held.job();
    if (held.isLarge()) {
      try {
        job = chunks.withPayload(job);
      } catch (BrokenPayloadException broken) {
        return new Unfetched(broken.outcome());
      } catch (SheafException | OutOfMemoryError e) {
        LOG.warn("Handing back job {}, whose payload was not fetched: {}", job.id(), e.toString());
        return new Unfetched(null);
      }
      synchronized (slots) {
        if (held.isStopped()) {
          return new Unfetched(null);
        }
        member.change(() -> slots.fetched(held, member.preciseNow()));
      }
    }
    long start = System.nanoTime();
    meters.started();
    Outcome outcome = runner.outcomeOf(job);
    return new Ran(outcome, System.nanoTime() - start);
  }

  private void record(JobView job, Ending ending, Result.Report report) {
    if (ending instanceof Ran ran) {
      meters.finished(job.policy().queue(), report, ran.nanos());
    } else {
      meters.unfetched(job.policy().queue(), report);
    }
    if (report instanceof Outcome outcome && outcome.failure() != null) {
      LOG.warn(
          "Job {} of type {} failed: {}",
          job.id(),
          Json.quote(job.policy().type()),
          Json.quote(outcome.failure().message()));
    }
  }

  private @Nullable HeldJob next() {
    HeldJob next = slots.next(member.preciseNow());
    if (next != null && next.isLarge()) {
      slots.fetchBegins(next);
    }
    return next;
  }

  private void attach(HeldJob held) {
    threads.put(held, Thread.currentThread());
    if (held.isStopped()) {
      Thread.currentThread().interrupt();
    }
  }

  /** Fails the worker. The job that was to run next goes back with no attempt spent. */
  private void giveUp(@Nullable HeldJob held, Throwable thrown) {
    member.fail(Crash.of(thrown));
    if (held != null) {
      synchronized (slots) {
        threads.remove(held);
        slots.finished(held, Outcome.snoozed(0), member.preciseNow());
      }
    }
  }
}
