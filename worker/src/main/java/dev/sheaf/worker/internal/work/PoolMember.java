package dev.sheaf.worker.internal.work;

import dev.sheaf.client.SheafException;
import dev.sheaf.client.internal.kafka.KafkaClients;
import dev.sheaf.client.internal.kafka.Threads;
import dev.sheaf.protocol.internal.wire.Result;
import dev.sheaf.protocol.internal.wire.WorkRequest;
import dev.sheaf.worker.internal.slots.Bookkeeping;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Connects a {@link Bookkeeping} to Kafka, as one member of a pool's consumer group. It takes three
 * threads. One reads the mailbox and one sends. The third, which calls {@link #run}, keeps time and
 * never waits for Kafka, so that timeouts and heartbeats go on while Kafka is away.
 *
 * <p>The bookkeeping is its own lock: synchronize on it, or use {@link #change}.
 */
public final class PoolMember {
  private static final Logger LOG = LoggerFactory.getLogger(PoolMember.class);
  private static final long SEND_GAP_NANOS = TimeUnit.MILLISECONDS.toNanos(3);

  /** What differs between a Java worker and an instance's HTTP take streams. */
  public interface Owner {
    /** Does the timed work, without the lock held. Returns false to leave the pool. */
    boolean tick();

    /** Called with the lock held, at the end of each {@link PoolMember#change}. */
    default void changed() {}

    /** Whether a send that failed in this way fails the member. Otherwise it keeps trying. */
    default boolean isFatal(SheafException sendFailure) {
      return false;
    }

    /** Called once, on any thread. The owner should wind down, and then leave the pool. */
    void failed(SheafException cause);
  }

  private final long origin = System.nanoTime();
  private final String pool;
  private final Uplink uplink;
  private final Bookkeeping books;
  private final Owner owner;
  private final long tickNanos;
  private final Mailbox mailbox;
  private final Thread sender = Threads.named("uplink").newThread(this::sendUntilLeft);
  private final AtomicReference<@Nullable SheafException> outOfTouch = new AtomicReference<>();
  private final AtomicReference<@Nullable SheafException> failure = new AtomicReference<>();
  private volatile boolean left;
  private volatile boolean senderIdle;
  private volatile long changedAt;

  /** The caller closes {@code uplink}. Throws {@link SheafException}. */
  public PoolMember(
      KafkaClients kafka,
      String pool,
      Uplink uplink,
      Bookkeeping books,
      Owner owner,
      Duration tickEvery) {
    this.pool = pool;
    this.uplink = uplink;
    this.books = books;
    this.owner = owner;
    this.tickNanos = tickEvery.toNanos();
    this.mailbox = new Mailbox(kafka, pool, books, this);
  }

  /**
   * Joins the pool, and returns once it has left. Unparking the calling thread brings the next tick
   * forward.
   */
  public void run() {
    orFail(this::tickUntilDone);
    orFail(mailbox::close);
    left = true;
    LockSupport.unpark(sender);
    Threads.join(sender, Duration.ofSeconds(1));
  }

  /** Changes the bookkeeping under its lock, and sends whatever follows from that. */
  public void change(Runnable change) {
    synchronized (books) {
      change.run();
      owner.changed();
    }
    wakeSender();
  }

  /** The bookkeeping's clock. */
  public long now() {
    return (long) preciseNow();
  }

  double preciseNow() {
    return (System.nanoTime() - origin) / 1e6;
  }

  /** Must follow a change that was not made through {@link #change}. */
  void wakeSender() {
    changedAt = now();
    if (senderIdle) {
      LockSupport.unpark(sender);
    }
  }

  void fail(SheafException cause) {
    if (failure.compareAndSet(null, cause)) {
      owner.failed(cause);
    }
  }

  @Nullable SheafException failure() {
    return failure.get();
  }

  @Nullable SheafException outage() {
    return outOfTouch.get();
  }

  void orFail(Runnable step) {
    try {
      step.run();
    } catch (Throwable thrown) {
      fail(Crash.of(thrown));
    }
  }

  private void tickUntilDone() {
    mailbox.start();
    sender.start();
    do {
      LockSupport.unpark(sender);
      LockSupport.parkNanos(tickNanos);
      SheafException crash = uplink.crash();
      if (crash != null) {
        fail(crash);
      }
    } while (owner.tick());
  }

  private void sendUntilLeft() {
    orFail(
        () -> {
          while (!left) {
            // Soon after a change, a work request may still be waiting for its least gap to pass.
            senderIdle = !sendWhatIsDue() && now() - changedAt > WorkRequest.MIN_GAP_MS;
            LockSupport.parkNanos(senderIdle ? tickNanos : SEND_GAP_NANOS);
            senderIdle = false;
          }
        });
    orFail(this::sendWhatIsDue);
  }

  /** Returns whether there was anything to send. */
  private boolean sendWhatIsDue() {
    long takenAt;
    List<WorkRequest> requests;
    List<Result> results;
    synchronized (books) {
      takenAt = now();
      requests = books.takeRequests(takenAt);
      results = books.outbox().take();
    }
    // A goodbye goes first, or the jobs that the worker hands back could be granted to it again.
    // Other requests go last, so that the slots that they offer are free when the grants come.
    send(requests, takenAt, true);
    uplink.send(
        results,
        (part, problem) -> {
          noteContact(problem);
          change(
              problem == null
                  ? () -> books.stored(part, takenAt)
                  : () -> books.outbox().failed(part));
        });
    send(requests, takenAt, false);
    return !requests.isEmpty() || !results.isEmpty();
  }

  private void send(List<WorkRequest> requests, long takenAt, boolean goodbyes) {
    for (WorkRequest request : requests) {
      // The sends before it may have blocked.
      if ((request.slots() == 0) == goodbyes && now() - takenAt < WorkRequest.STALE_MS) {
        uplink.send(request, this::noteContact);
      }
    }
  }

  /** Logs when sends begin to fail, and when they work again. */
  private void noteContact(@Nullable SheafException problem) {
    if (problem == null) {
      if (outOfTouch.getAndSet(null) != null) {
        LOG.info("The worker has reached Kafka again, in pool {}", pool);
      }
    } else if (owner.isFatal(problem)) {
      fail(problem);
    } else if (!left && uplink.crash() == null && outOfTouch.getAndSet(problem) == null) {
      LOG.warn("The worker keeps trying, in pool {}: {}", pool, problem.getMessage());
    }
  }
}
