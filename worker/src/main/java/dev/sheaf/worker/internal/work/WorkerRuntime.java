package dev.sheaf.worker.internal.work;

import dev.sheaf.client.Connection;
import dev.sheaf.client.SheafException;
import dev.sheaf.client.internal.kafka.KafkaClients;
import dev.sheaf.client.internal.kafka.Threads;
import dev.sheaf.client.internal.send.Channel;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.wire.JobView;
import dev.sheaf.protocol.internal.wire.Mail;
import dev.sheaf.protocol.internal.wire.Outcome;
import dev.sheaf.protocol.internal.wire.Result;
import dev.sheaf.protocol.internal.wire.WorkRequest;
import dev.sheaf.protocol.internal.wire.WorkerId;
import dev.sheaf.worker.internal.handle.JobRunner;
import dev.sheaf.worker.internal.slots.HeldJob;
import dev.sheaf.worker.internal.slots.Slots;
import dev.sheaf.worker.internal.slots.WorkerSettings;
import io.micrometer.core.instrument.MeterRegistry;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gives {@link Slots} its threads: the mailbox's, one that sends, one for each running handler, and
 * a watchdog that never touches Kafka, so that it can interrupt handlers when the others are stuck.
 *
 * <p>What a handler throws fails its job. Anything else that is thrown on these threads fails the
 * worker: it says so, drains as far as it still can, and ends.
 */
public final class WorkerRuntime implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(WorkerRuntime.class);
  private static final long TICK_MS = 50;
  private static final long SEND_GAP_NANOS = TimeUnit.MILLISECONDS.toNanos(3);
  private static final long SETTLE_MS = 5_000;

  private final long origin = System.nanoTime();
  private final JobRunner runner;
  private final WorkerMeters meters;
  private final Uplink uplink;
  private final Mailbox mailbox;
  private final ExecutorService handlers = Executors.newCachedThreadPool(Threads.named("handler"));
  private final CompletableFuture<Void> ended = new CompletableFuture<>();
  private final Thread sender = Threads.named("uplink").newThread(() -> orFail(this::sendLoop));

  /** Also the lock over itself and {@link #threads}. */
  private final Slots slots;

  private final Map<HeldJob, Thread> threads = new HashMap<>();
  private final AtomicBoolean outOfTouch = new AtomicBoolean();
  private final AtomicReference<@Nullable SheafException> fatal = new AtomicReference<>();
  private volatile boolean sending = true;
  private volatile boolean senderIdle;
  private volatile long changedAt;

  private WorkerRuntime(
      Connection connection, WorkerSettings settings, JobRunner runner, MeterRegistry registry) {
    KafkaClients kafka = new KafkaClients(connection);
    this.runner = runner;
    this.slots = new Slots(new WorkerId(new SecureRandom().nextLong(), 0), settings);
    this.meters = new WorkerMeters(registry, settings.pool());
    this.uplink = new Uplink(kafka);
    try {
      this.mailbox = new Mailbox(kafka, settings.pool(), new Post());
    } catch (RuntimeException | Error e) {
      uplink.close();
      throw e;
    }
  }

  public static WorkerRuntime start(
      Connection connection, WorkerSettings settings, JobRunner runner, MeterRegistry registry) {
    WorkerRuntime worker = new WorkerRuntime(connection, settings, runner, registry);
    // Not a daemon: a started worker keeps the JVM alive.
    Thread watchdog = Threads.named("worker").newThread(worker::watch);
    watchdog.setDaemon(false);
    watchdog.start();
    return worker;
  }

  /** Begins to drain, and returns at once. */
  public void drain() {
    change(() -> slots.drain(now()));
  }

  /** Waits until the worker has stopped. Throws {@link SheafException} if it could not go on. */
  public void join() {
    Channel.await(ended);
    SheafException cause = failure();
    if (cause != null) {
      throw cause;
    }
  }

  /** Why the worker could not go on, from the moment at which it begins to stop. */
  public @Nullable SheafException failure() {
    return fatal.get();
  }

  /** Drains, and waits for that unless a handler is the caller: it would wait for itself. */
  @Override
  public void close() {
    drain();
    synchronized (slots) {
      if (threads.containsValue(Thread.currentThread())) {
        return;
      }
    }
    ended.join();
  }

  private void watch() {
    try {
      orFail(
          () -> {
            mailbox.start();
            sender.start();
            superviseUntilDrained();
          });
      orFail(mailbox::close);
      sending = false;
      Threads.join(sender, Duration.ofSeconds(1));
      orFail(uplink::close);
    } finally {
      handlers.shutdownNow();
      ended.complete(null);
    }
  }

  private void superviseUntilDrained() {
    long drainingSince = -1;
    long drainedSince = -1;
    while (true) {
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(TICK_MS));
      SheafException crash = uplink.crash();
      if (crash != null) {
        fail(crash);
      }
      long now = now();
      synchronized (slots) {
        slots.tick(now).forEach(this::interrupt);
        startRuns();
        drainingSince = drainingSince < 0 && slots.isDraining() ? now : drainingSince;
        drainedSince = drainedSince < 0 && slots.isDrained() ? now : drainedSince;
        // Deliveries that were on their way when the worker said goodbye still get handed back.
        boolean quiet = now - drainingSince > Math.min(2_000, 200 + 2 * slots.roundTripMs());
        if (drainedSince >= 0 && ((quiet && slots.isSettled()) || now - drainedSince > SETTLE_MS)) {
          return;
        }
      }
      LockSupport.unpark(sender);
    }
  }

  private void interrupt(HeldJob held) {
    LOG.warn("Interrupting job {}: {}", held.job().id(), held.whyStopped());
    Thread thread = threads.get(held);
    if (thread != null) {
      thread.interrupt();
    }
  }

  private void sendLoop() {
    boolean last = false;
    while (!last) {
      last = !sending;
      WorkRequest lease;
      List<Result> results;
      long takenAt;
      synchronized (slots) {
        takenAt = now();
        lease = slots.lease(takenAt);
        results = slots.takeResults();
      }
      uplink.send(results, (part, failure) -> sent(part, takenAt, failure));
      if (lease != null) {
        uplink.send(lease, this::noteContact);
      }
      if (lease == null && results.isEmpty() && takenAt - changedAt > WorkRequest.MIN_GAP_MS) {
        senderIdle = true;
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(TICK_MS));
        senderIdle = false;
      } else {
        LockSupport.parkNanos(SEND_GAP_NANOS);
      }
    }
  }

  private void sent(List<Result> results, long takenAt, @Nullable SheafException failure) {
    noteContact(failure);
    change(
        () -> {
          if (failure == null) {
            slots.stored(results, takenAt);
          } else {
            slots.failed(results);
          }
        });
  }

  private void noteContact(@Nullable SheafException failure) {
    if (failure == null) {
      if (outOfTouch.compareAndSet(true, false)) {
        LOG.info("The worker has reached Kafka again");
      }
    } else if (failure.getCause() instanceof AuthorizationException
        || failure.getCause() instanceof AuthenticationException) {
      fail(failure);
    } else if (sending && uplink.crash() == null && !outOfTouch.getAndSet(true)) {
      LOG.warn("The worker keeps trying: {}", failure.getMessage());
    }
  }

  private void fail(SheafException cause) {
    if (fatal.compareAndSet(null, cause)) {
      try {
        LOG.error("The worker cannot go on, and stops: {}", cause.getMessage(), cause.getCause());
        meters.crashed();
      } finally {
        drain();
      }
    }
  }

  private void orFail(Runnable step) {
    try {
      step.run();
    } catch (Throwable thrown) {
      fail(Crash.of(thrown));
    }
  }

  private void change(Runnable change) {
    synchronized (slots) {
      change.run();
      startRuns();
    }
    wakeSender();
  }

  private void wakeSender() {
    changedAt = now();
    if (senderIdle) {
      LockSupport.unpark(sender);
    }
  }

  private void startRuns() {
    for (HeldJob next = slots.next(preciseNow()); next != null; next = slots.next(preciseNow())) {
      HeldJob first = next;
      try {
        handlers.execute(() -> runFrom(first));
      } catch (Throwable noThread) {
        giveUp(first, noThread);
      }
    }
  }

  /** Keeps running jobs for as long as there is a next one, which saves a hand-over each. */
  private void runFrom(HeldJob first) {
    HeldJob held = first;
    try {
      synchronized (slots) {
        attach(held);
      }
      while (held != null) {
        JobView job = held.job();
        long start = System.nanoTime();
        meters.started();
        Outcome outcome = runner.outcomeOf(job);
        long nanos = System.nanoTime() - start;
        Result.Report report;
        synchronized (slots) {
          threads.remove(held);
          Thread.interrupted(); // An interrupt that came too late must not hit the next job.
          report = slots.finished(held, outcome, preciseNow());
          held = slots.next(preciseNow());
          if (held != null) {
            attach(held);
          }
        }
        wakeSender();
        meters.finished(job.policy().queue(), report, nanos);
        if (report instanceof Outcome ending && ending.failure() != null) {
          LOG.warn(
              "Job {} of type {} failed: {}",
              job.id(),
              Json.quote(job.policy().type()),
              Json.quote(ending.failure().message()));
        }
      }
    } catch (Throwable thrown) {
      giveUp(held, thrown);
    }
  }

  /**
   * Fails the worker. A job that had a slot and will not run in it goes back with no attempt spent.
   */
  private void giveUp(@Nullable HeldJob held, Throwable thrown) {
    fail(Crash.of(thrown));
    if (held != null) {
      synchronized (slots) {
        threads.remove(held);
        slots.finished(held, Outcome.snoozed(0), preciseNow());
      }
    }
  }

  private void attach(HeldJob held) {
    threads.put(held, Thread.currentThread());
    if (held.isStopped()) {
      Thread.currentThread().interrupt();
    }
  }

  private long now() {
    return (long) preciseNow();
  }

  private double preciseNow() {
    return (System.nanoTime() - origin) / 1e6;
  }

  private final class Post implements Mailbox.Listener {
    @Override
    public void mailboxIs(int partition) {
      change(() -> slots.mailboxIs(partition));
    }

    /** Takes in a whole poll before it starts anything, so that the earliest deadline is first. */
    @Override
    public void receive(List<Mail> mail) {
      change(
          () -> {
            for (Mail letter : mail) {
              if (letter instanceof Mail.Delivery delivery) {
                slots.receive(delivery, now());
              }
            }
          });
    }

    @Override
    public void failed(SheafException cause) {
      fail(cause);
    }
  }
}
