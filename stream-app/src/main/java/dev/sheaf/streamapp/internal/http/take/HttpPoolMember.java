package dev.sheaf.streamapp.internal.http.take;

import dev.sheaf.client.SheafException;
import dev.sheaf.client.internal.kafka.KafkaClients;
import dev.sheaf.client.internal.kafka.Threads;
import dev.sheaf.client.internal.query.JobQueries;
import dev.sheaf.protocol.internal.wire.JobId;
import dev.sheaf.protocol.internal.wire.Outcome;
import dev.sheaf.protocol.internal.wire.Topics;
import dev.sheaf.worker.internal.work.PoolMember;
import dev.sheaf.worker.internal.work.Uplink;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One stay of this instance in the pool {@code http}, which lasts while it has take streams. If one
 * of its threads fails, the streams end, and the next stream to open gets a new member.
 */
final class HttpPoolMember implements PoolMember.Owner, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(HttpPoolMember.class);
  private static final Duration TICK = Duration.ofMillis(100);

  /** How long to stay after closing, to hand back the deliveries that were on their way. */
  private static final long LATE_MAIL_MS = 300;

  /**
   * How long to stay with no stream. The service counts work requests to decide how many partitions
   * a pool needs, so a member that sends none holds a partition that another may be waiting for.
   */
  private static final long LEAVE_AFTER_MS = 30_000;

  /** Large payloads on their way to readers get this part of the heap. */
  private static final int HEAP_PARTS = 8;

  private final LargeFetches fetches =
      new LargeFetches(Runtime.getRuntime().maxMemory() / HEAP_PARTS);

  /** Also the lock over the fields that change. */
  private final HttpWorkerSessions sessions =
      new HttpWorkerSessions(new SecureRandom().nextLong(), fetches);

  private final JobQueries queries;
  private final PoolMember member;
  private final FetchThread fetcher;
  private final Thread ticker;
  private boolean closed;
  private long leaveAt = Long.MAX_VALUE;
  private long wantedAt;
  private long reviewedAt;

  /** Joins the pool. Throws {@link SheafException}. */
  static HttpPoolMember join(KafkaClients kafka, Uplink uplink, JobQueries queries) {
    HttpPoolMember joined = new HttpPoolMember(kafka, uplink, queries);
    joined.ticker.start();
    return joined;
  }

  private HttpPoolMember(KafkaClients kafka, Uplink uplink, JobQueries queries) {
    this.queries = queries;
    this.member = new PoolMember(kafka, Topics.HTTP_POOL, uplink, sessions, this, TICK);
    this.fetcher = new FetchThread(kafka, fetches, member);
    this.ticker = Threads.named("take").newThread(this::run);
  }

  int streams() {
    synchronized (sessions) {
      return sessions.size();
    }
  }

  /** Whether it is still in the pool. If so, it stays for long enough to open a stream. */
  boolean retain() {
    synchronized (sessions) {
      wantedAt = member.now();
      return !closed;
    }
  }

  void open(List<String> queues, int prefetch, Reader reader) {
    member.change(
        () -> {
          if (closed) {
            reader.end();
          } else {
            sessions.open(queues, prefetch, reader, member.now());
          }
        });
  }

  void heed(JobId job, long token, Outcome throttle) {
    member.change(() -> sessions.heed(job, token, throttle, member.now()));
  }

  /** Call this when a reader has gone, or can be written to again. Takes no lock. */
  void wake() {
    LockSupport.unpark(ticker);
  }

  @Override
  public boolean tick() {
    member.change(() -> sessions.write(member.now()));
    List<HttpWorkerSessions.Check> checks = List.of();
    synchronized (sessions) {
      long now = member.now();
      if (sessions.size() > 0) {
        wantedAt = now;
      } else if (now - wantedAt > LEAVE_AFTER_MS) {
        stop();
      }
      if (now >= leaveAt) {
        return false;
      }
      // These visit every job, and wake() can make ticks far more frequent.
      if (now - reviewedAt >= TICK.toMillis()) {
        reviewedAt = now;
        sessions.reviewLeases(now);
        checks = sessions.takeChecks(now);
      }
    }
    checks.forEach(this::ask);
    return true;
  }

  @Override
  public void changed() {
    if (!closed) {
      fetcher.beginNext();
    }
  }

  @Override
  public void failed(SheafException cause) {
    LOG.error("The take streams are closed: {}", cause.getMessage(), cause.getCause());
    stop();
  }

  @Override
  public void close() {
    stop();
    Threads.join(ticker, Duration.ofSeconds(10));
  }

  private void run() {
    try (fetcher) {
      member.run();
    }
  }

  private void stop() {
    member.change(
        () -> {
          closed = true;
          leaveAt = Math.min(leaveAt, member.now() + LATE_MAIL_MS);
          sessions.closeAll(member.now());
        });
  }

  private void ask(HttpWorkerSessions.Check check) {
    queries
        .stored(check.job().jobId())
        .thenAccept(job -> member.change(() -> sessions.checked(check, job, member.now())))
        .exceptionally(
            failure -> {
              member.change(() -> sessions.unanswered(check, member.now()));
              return null;
            });
  }
}
