package dev.sheaf.proof.check;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.protocol.internal.enqueue.PayloadRef;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.wire.Frame;
import dev.sheaf.protocol.internal.wire.JobView;
import dev.sheaf.protocol.internal.wire.Mail;
import dev.sheaf.protocol.internal.wire.Outcome;
import dev.sheaf.protocol.internal.wire.Result;
import dev.sheaf.protocol.internal.wire.Status;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What was observed of a cluster from the outside, and the checks over it. Thread-safe.
 *
 * <p>Every payload lists its items at {@code .ids}: integers, or strings of an integer, a colon and
 * padding, or objects with that integer as {@code id}. A large payload has one item: its size less
 * {@link #LARGE_BYTES}. An id is enqueued once, except into batches with {@code dedup}; resends are
 * not recorded. Enqueues are recorded in enqueue order, and results and direct records in the order
 * of their partition; no order is assumed between topics. Read topics with {@code read_committed}.
 *
 * <p>Give either all deliveries and all results, or only what handlers saw. The checks of stale
 * results, order keys and unique keys need the former.
 */
public final class History {
  public static final int LARGE_BYTES = 1_000_000;

  /** A job that was moved to a direct queue is written there last of all. */
  private static final long AFTER_ALL_LEASES = 1L << 62;

  record LeaseKey(String job, long token) {}

  final Map<Long, List<Sent>> sent = new HashMap<>();
  final Map<String, Sent> sentByTrace = new HashMap<>();
  final LatestWins latestWins = new LatestWins();
  final List<Seen> seen = new ArrayList<>();
  final Map<LeaseKey, Result.Report> endings = new HashMap<>();
  final Set<Long> handledItems = new HashSet<>();
  final Set<Long> duplicates = new HashSet<>();
  final Set<Long> deletedItems = new HashSet<>();
  final Set<String> retriedJobs = new HashSet<>();
  final Set<String> patchedJobs = new HashSet<>();
  final long clockErrorMs;

  private long places;

  /** {@code clockErrorMs} is the most by which any two readings of the same moment differ. */
  public History(long clockErrorMs) {
    this.clockErrorMs = clockErrorMs;
  }

  public static List<Long> itemsOf(JsonNode payload) {
    List<Long> items = new ArrayList<>(payload.path("ids").size());
    for (JsonNode item : payload.path("ids")) {
      JsonNode id = item.isObject() ? item.get("id") : item;
      items.add(id.isNumber() ? id.asLong() : Long.parseLong(id.asText().split(":", 2)[0]));
    }
    return items;
  }

  public static List<Long> itemsOf(JobView job) {
    PayloadRef large = job.policy().large();
    return large == null
        ? itemsOf(Json.read(job.payload()))
        : largeItems(job.items(), large.bytes());
  }

  static List<Long> largeItems(int count, long bytes) {
    return count == 0 ? List.of() : List.of(bytes - LARGE_BYTES);
  }

  private static List<Long> itemsSentIn(JsonNode enqueue) {
    return enqueue.has(PayloadRef.FIELD)
        ? largeItems(1, enqueue.get(PayloadRef.FIELD).get("bytes").asLong())
        : itemsOf(enqueue.path("payload"));
  }

  /** Kafka has this valid enqueue. */
  public void accepted(JsonNode enqueue) {
    send(enqueue, true);
  }

  /** The send failed or timed out, so Kafka may have the enqueue once or not at all. */
  public void maybeAccepted(JsonNode enqueue) {
    send(enqueue, false);
  }

  /** The receipt of this enqueue said {@code duplicate}. */
  public synchronized void duplicate(JsonNode enqueue) {
    duplicates.addAll(itemsSentIn(enqueue));
  }

  /** A record of a pool's topic. Each is to be given once. */
  public synchronized void mail(byte[] record) {
    Check.recordSize("a mailbox", record.length);
    if (Mail.decode(record) instanceof Mail.Delivery delivery) {
      for (Mail.Leased leased : delivery.jobs()) {
        seen.add(Seen.of(Seen.Where.MAILBOX, leased.job(), leased.token(), leased.suspect()));
      }
    }
  }

  /** A record of the results topic. Clock marks are passed over. */
  public void results(byte[] record) {
    Check.recordSize("the results topic", record.length);
    if (Frame.RESULTS.labels(record)) {
      Result.decode(record).forEach(this::reported);
    }
  }

  /** One result, however it reached its shard. */
  public synchronized void reported(Result result) {
    if (result.report() instanceof Outcome || result.report() == Result.Signal.HANDED_BACK) {
      endings.putIfAbsent(new LeaseKey(result.job().toString(), result.token()), result.report());
    }
  }

  /**
   * A handler ran this job and finished the items {@code done}. The job is its public JSON, of
   * which {@code id}, any {@code parent_id} and {@code payload} are enough.
   */
  public synchronized void handled(JsonNode job, Collection<Long> done) {
    seen.add(Seen.of(Seen.Where.HANDLER, job, 0, false));
    handledItems.addAll(done);
  }

  /** A record of the dead topic. */
  public synchronized void dead(byte[] record) {
    Check.recordSize("the dead topic", record.length);
    seen.add(Seen.of(Seen.Where.DEAD, Json.read(record), 0, false));
  }

  /** A record of a direct queue's topic. */
  public synchronized void direct(byte[] record) {
    Check.recordSize("a direct topic", record.length);
    seen.add(Seen.of(Seen.Where.DIRECT, Json.read(record), AFTER_ALL_LEASES + ++places, false));
  }

  /** These items were in a job when it was deleted. */
  public synchronized void deleted(Collection<Long> items) {
    deletedItems.addAll(items);
  }

  /** The job was retried by hand. */
  public synchronized void retried(String job) {
    retriedJobs.add(job);
  }

  /** The job took a patch, which may have ended its waits and changed its retries. */
  public synchronized void patched(String job) {
    patchedJobs.add(job);
  }

  /** Whether an operator may have ended the job's wait. */
  boolean wasHurried(String job) {
    return retriedJobs.contains(job) || patchedJobs.contains(job);
  }

  /** Throws a {@link Violation}. {@code listing} is every job that exists now, with its payload. */
  public synchronized Ledger check(Collection<JobView> listing) {
    List<Seen> all = new ArrayList<>(seen);
    listing.forEach(job -> all.add(Seen.of(Seen.Where.LISTING, job, 0, false)));
    Families families = new Families(all);
    Batches.check(this, families);
    latestWins.check(families);
    Waits.check(this, families);
    Leases.check(this, families);
    Keys.check(this, families);
    Ledger ledger = Fates.count(this, families);
    TraceContexts.check(this, all);
    return ledger;
  }

  /** Like {@link #check}, and no job may still wait or run. */
  public Ledger checkDrained(Collection<JobView> listing) {
    Ledger ledger = check(listing);
    for (JobView job : listing) {
      Check.DRAINS.require(
          job.status() == Status.COMPLETED || job.status() == Status.DEAD,
          "job %s is still %s: %s",
          job.id(),
          job.status(),
          job.times());
    }
    return ledger;
  }

  private synchronized void send(JsonNode enqueue, boolean sure) {
    Sent one = Sent.of(enqueue, ++places, sure);
    if (!one.traceparent().isEmpty()) {
      sentByTrace.putIfAbsent(one.traceparent(), one);
    }
    latestWins.sent(enqueue, one.group());
    for (long item : itemsSentIn(enqueue)) {
      sent.computeIfAbsent(item, unused -> new ArrayList<>(1)).add(one);
    }
  }
}
