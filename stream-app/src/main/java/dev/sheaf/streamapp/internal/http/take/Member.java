package dev.sheaf.streamapp.internal.http.take;

import dev.sheaf.client.SheafException;
import dev.sheaf.client.internal.kafka.KafkaClients;
import dev.sheaf.client.internal.kafka.Threads;
import dev.sheaf.client.internal.query.JobQueries;
import dev.sheaf.protocol.internal.wire.Mail;
import dev.sheaf.protocol.internal.wire.Result;
import dev.sheaf.protocol.internal.wire.WorkRequest;
import dev.sheaf.worker.internal.work.Crash;
import dev.sheaf.worker.internal.work.Mailbox;
import dev.sheaf.worker.internal.work.Uplink;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * This instance as a member of the pool: it gives {@link HttpWorkerSessions} its threads. One reads
 * the mailbox, one sends to Kafka, and one never touches Kafka, so that heartbeats go on while it
 * is away. If any of them throws, the streams end, and the next one to open gets a new member.
 */
final class Member implements Mailbox.Listener, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Member.class);
  private static final long TICK_NANOS = TimeUnit.MILLISECONDS.toNanos(100);
  private static final long SEND_GAP_NANOS = TimeUnit.MILLISECONDS.toNanos(3);

  /** Deliveries that were on their way when the lanes said goodbye arrive within this. */
  private static final long LATE_MAIL_MS = 300;

  /**
   * A member with no stream sends no lease, so the service would not count the mailbox it holds.
   */
  private static final long LEAVE_AFTER_MS = 30_000;

  private final long origin = System.nanoTime();

  /** Also the lock over itself, {@link #closed} and {@link #wantedAt}. */
  private final HttpWorkerSessions lanes = new HttpWorkerSessions(new SecureRandom().nextLong());

  private final JobQueries queries;
  private final Uplink uplink;
  private final Mailbox mailbox;
  private final Thread sender =
      Threads.named("take-uplink").newThread(() -> orFail(this::sendLoop));
  private final Thread ticker = Threads.named("take").newThread(this::serve);
  private final AtomicBoolean outOfTouch = new AtomicBoolean();
  private boolean closed;
  private long wantedAt;
  private volatile long stopAt = Long.MAX_VALUE;
  private volatile long changedAt;
  private volatile boolean senderIdle;

  /** Throws {@link SheafException}. */
  Member(KafkaClients kafka, Uplink uplink, JobQueries queries) {
    this.queries = queries;
    this.uplink = uplink;
    this.mailbox = new Mailbox(kafka, HttpWorkerSessions.POOL, this);
  }

  void start() {
    ticker.start();
  }

  int streams() {
    synchronized (lanes) {
      return lanes.size();
    }
  }

  /** Whether it is still in the pool. If so, it stays for long enough to open a stream. */
  boolean retain() {
    synchronized (lanes) {
      wantedAt = now();
      return !closed;
    }
  }

  void open(List<String> queues, int prefetch, Reader reader) {
    change(
        () -> {
          if (closed) {
            reader.end();
          } else {
            lanes.open(queues, prefetch, reader, now());
          }
        });
  }

  /** A reader has gone, or can be written to again. Takes no lock. */
  void wake() {
    LockSupport.unpark(ticker);
  }

  @Override
  public void mailboxIs(int partition) {
    change(() -> lanes.mailboxIs(partition, now()));
  }

  @Override
  public void receive(List<Mail> mail) {
    change(() -> mail.forEach(letter -> lanes.receive(letter, now())));
  }

  @Override
  public void failed(SheafException cause) {
    LOG.error("The take streams are closed: {}", cause.getMessage(), cause.getCause());
    stop();
  }

  @Override
  public void close() {
    stop();
    wake();
    Threads.join(ticker, Duration.ofSeconds(10));
  }

  private void stop() {
    change(
        () -> {
          closed = true;
          stopAt = Math.min(stopAt, now() + LATE_MAIL_MS);
          lanes.closeAll(now());
        });
  }

  private void orFail(Runnable step) {
    try {
      step.run();
    } catch (Throwable thrown) {
      failed(Crash.of(thrown));
    }
  }

  private void serve() {
    try {
      orFail(
          () -> {
            mailbox.start();
            sender.start();
            tickLoop();
          });
    } finally {
      Threads.join(sender, Duration.ofSeconds(2));
      mailbox.close();
      uplink.send(takeResults(), (part, failure) -> noteContact(failure));
    }
  }

  private void tickLoop() {
    long checkedAt = 0;
    while (isWanted()) {
      LockSupport.parkNanos(TICK_NANOS);
      SheafException crash = uplink.crash();
      if (crash != null) {
        throw crash;
      }
      change(() -> lanes.tick(now()));
      if (TimeUnit.MILLISECONDS.toNanos(now() - checkedAt) >= TICK_NANOS) {
        checkedAt = now();
        List<HttpWorkerSessions.Check> checks;
        synchronized (lanes) {
          checks = lanes.takeChecks(checkedAt);
        }
        checks.forEach(this::ask);
      }
    }
  }

  private boolean isWanted() {
    synchronized (lanes) {
      if (lanes.size() > 0) {
        wantedAt = now();
      } else if (now() - wantedAt > LEAVE_AFTER_MS) {
        stop();
      }
      return !closed;
    }
  }

  private void ask(HttpWorkerSessions.Check check) {
    queries
        .get(check.job().id)
        .thenAccept(job -> change(() -> lanes.checked(check, job, now())))
        .exceptionally(
            failure -> {
              change(() -> lanes.unanswered(check, now()));
              return null;
            });
  }

  private void sendLoop() {
    while (now() < stopAt) {
      List<WorkRequest> leases;
      List<Result> results;
      synchronized (lanes) {
        leases = lanes.takeLeases(now());
        results = lanes.takeResults();
      }
      // Goodbyes first, or the jobs that a lane hands back could be granted to it again.
      for (WorkRequest lease : leases) {
        if (now() - lease.sentAt() < WorkRequest.STALE_MS) {
          uplink.send(lease, this::noteContact);
        }
      }
      uplink.send(results, this::sent);
      senderIdle =
          leases.isEmpty() && results.isEmpty() && now() - changedAt > WorkRequest.MIN_GAP_MS;
      LockSupport.parkNanos(senderIdle ? TICK_NANOS : SEND_GAP_NANOS);
      senderIdle = false;
    }
  }

  private List<Result> takeResults() {
    synchronized (lanes) {
      return lanes.takeResults();
    }
  }

  private void sent(List<Result> results, @Nullable SheafException failure) {
    noteContact(failure);
    if (failure != null) {
      change(() -> lanes.notSent(results));
    }
  }

  private void noteContact(@Nullable SheafException failure) {
    if (failure == null) {
      outOfTouch.set(false);
    } else if (uplink.crash() == null && !outOfTouch.getAndSet(true)) {
      LOG.warn("The take streams keep trying: {}", failure.getMessage());
    }
  }

  private void change(Runnable change) {
    synchronized (lanes) {
      change.run();
    }
    changedAt = now();
    if (senderIdle) {
      LockSupport.unpark(sender);
    }
  }

  private long now() {
    return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - origin);
  }
}
