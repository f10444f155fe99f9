package dev.sheaf.worker.internal.work;

import dev.sheaf.client.Connection;
import dev.sheaf.client.SheafException;
import dev.sheaf.client.internal.chunk.ChunkReader;
import dev.sheaf.client.internal.kafka.KafkaClients;
import dev.sheaf.client.internal.kafka.Threads;
import dev.sheaf.client.internal.send.Channel;
import dev.sheaf.protocol.internal.wire.WorkerId;
import dev.sheaf.worker.internal.handle.JobRunner;
import dev.sheaf.worker.internal.slots.Slots;
import dev.sheaf.worker.internal.slots.WorkerSettings;
import io.micrometer.core.instrument.MeterRegistry;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The life of a Java worker: it starts, runs until it has drained, and ends. A worker that fails
 * logs the cause, and drains as far as it still can.
 */
public final class WorkerRuntime implements PoolMember.Owner, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(WorkerRuntime.class);
  private static final Duration TICK = Duration.ofMillis(50);

  /** How long a worker whose handlers have ended waits for the broker to take its last results. */
  private static final long SETTLE_MS = 5_000;

  /** Large payloads get this part of the heap, as a handler's objects take many times the bytes. */
  private static final int HEAP_PARTS = 16;

  private final Slots slots;
  private final WorkerMeters meters;
  private final Uplink uplink;
  private final PoolMember member;
  private final HandlerThreads handlers;
  private final CompletableFuture<Void> ended = new CompletableFuture<>();
  private long drainingSince = -1;
  private long drainedSince = -1;

  private WorkerRuntime(
      Connection connection, WorkerSettings settings, JobRunner runner, MeterRegistry registry) {
    KafkaClients kafka = new KafkaClients(connection);
    this.slots =
        new Slots(
            new WorkerId(new SecureRandom().nextLong(), 0),
            settings,
            Runtime.getRuntime().maxMemory() / HEAP_PARTS);
    this.meters = new WorkerMeters(registry, settings.pool());
    this.uplink = new Uplink(kafka);
    try {
      this.member = new PoolMember(kafka, settings.pool(), uplink, slots, this, TICK);
    } catch (RuntimeException | Error e) {
      uplink.close();
      throw e;
    }
    this.handlers = new HandlerThreads(slots, member, runner, new ChunkReader(kafka), meters);
  }

  public static WorkerRuntime start(
      Connection connection, WorkerSettings settings, JobRunner runner, MeterRegistry registry) {
    WorkerRuntime worker = new WorkerRuntime(connection, settings, runner, registry);
    // Not a daemon: a started worker keeps the JVM alive.
    Thread thread = Threads.named("worker").newThread(worker::run);
    thread.setDaemon(false);
    thread.start();
    return worker;
  }

  /** Begins to drain, and returns at once. */
  public void drain() {
    member.change(() -> slots.drain(member.now()));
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
    return member.failure();
  }

  /** Why its last send failed, while it keeps trying. */
  public @Nullable SheafException outage() {
    return member.outage();
  }

  /** Drains, and waits for that unless a handler is the caller: it would wait for itself. */
  @Override
  public void close() {
    drain();
    if (!handlers.includes(Thread.currentThread())) {
      ended.join();
    }
  }

  @Override
  public boolean tick() {
    long now = member.now();
    synchronized (slots) {
      slots.tick(now).forEach(handlers::interrupt);
      handlers.startRuns();
      drainingSince = drainingSince < 0 && slots.isDraining() ? now : drainingSince;
      drainedSince = drainedSince < 0 && slots.isDrained() ? now : drainedSince;
      // Deliveries that were on their way when draining began must still be handed back.
      boolean mailMayCome = now - drainingSince <= Math.min(2_000, 200 + 2 * slots.roundTripMs());
      return drainedSince < 0
          || ((mailMayCome || !slots.outbox().isSettled()) && now - drainedSince <= SETTLE_MS);
    }
  }

  @Override
  public void changed() {
    handlers.startRuns();
  }

  @Override
  public boolean isFatal(SheafException sendFailure) {
    return sendFailure.getCause() instanceof AuthorizationException
        || sendFailure.getCause() instanceof AuthenticationException;
  }

  @Override
  public void failed(SheafException cause) {
    try {
      LOG.error("The worker cannot go on, and stops: {}", cause.getMessage(), cause.getCause());
      meters.crashed();
    } finally {
      drain();
    }
  }

  private void run() {
    try {
      member.run();
      member.orFail(uplink::close);
    } finally {
      handlers.shutDown();
      ended.complete(null);
    }
  }
}
