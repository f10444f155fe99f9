package dev.sheaf.streamapp.internal.http.take;

import dev.sheaf.protocol.internal.wire.JobId;
import dev.sheaf.protocol.internal.wire.JobView;
import dev.sheaf.protocol.internal.wire.LeaseTerms;
import dev.sheaf.protocol.internal.wire.Mail;
import dev.sheaf.protocol.internal.wire.Result;
import dev.sheaf.protocol.internal.wire.Topics;
import dev.sheaf.protocol.internal.wire.WorkRequest;
import dev.sheaf.protocol.internal.wire.WorkerId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * An instance's lanes and the mailbox that they share. It does no I/O of its own and is not
 * thread-safe.
 *
 * <p>A slot is freed by mail. Mail for a partition that has gone to another instance is lost, so
 * the shard is then asked about each job every few seconds; otherwise, once a minute.
 */
final class HttpWorkerSessions {
  static final String POOL = Topics.HTTP_POOL;
  static final long CHECK_EVERY_MS = 60_000;
  static final long CHECK_ORPHANS_EVERY_MS = 2_000;

  private static final long MAX_UNWRITTEN_BYTES = 64 << 20;

  /** Each answer carries a payload. */
  private static final int MAX_CHECKS_AT_ONCE = 32;

  /** A question to a shard about one job. */
  record Check(HttpWorkerSession lane, Taken job) {}

  private record LeaseKey(JobId job, long token) {}

  private final long process;
  private final Map<Integer, HttpWorkerSession> lanes = new LinkedHashMap<>();
  private final Map<LeaseKey, Result> unsent = new LinkedHashMap<>();
  private final List<WorkRequest> goodbyes = new ArrayList<>();
  private int nextLane;
  private int mailbox = WorkRequest.NO_MAILBOX;
  private int checks;

  /** Leases granted before this may name a mailbox that is no longer, or was not always, ours. */
  private long unsureUntil = Long.MIN_VALUE;

  HttpWorkerSessions(long process) {
    this.process = process;
  }

  int size() {
    return lanes.size();
  }

  void open(List<String> queues, int prefetch, Reader reader, long now) {
    WorkerId id = new WorkerId(process, nextLane);
    nextLane = (nextLane + 1) & Integer.MAX_VALUE;
    lanes.put(id.lane(), new HttpWorkerSession(id, queues, prefetch, reader, this::say, now));
  }

  void mailboxIs(int partition, long now) {
    if (mailbox != WorkRequest.NO_MAILBOX) {
      unsureUntil = now + WorkRequest.STALE_MS + LeaseTerms.TERM_MS;
    }
    mailbox = partition;
  }

  void receive(Mail mail, long now) {
    boolean ours = mail.worker().process() == process;
    HttpWorkerSession lane = ours ? lanes.get(mail.worker().lane()) : null;
    if (mail instanceof Mail.LeaseEnded ended && lane != null) {
      lane.ended(ended.job(), ended.token());
    } else if (mail instanceof Mail.Delivery delivery && lane != null) {
      long unwritten = lanes.values().stream().mapToLong(HttpWorkerSession::unwrittenBytes).sum();
      lane.receive(delivery, MAX_UNWRITTEN_BYTES - unwritten, now);
    } else if (mail instanceof Mail.Delivery delivery) {
      Result.Signal signal = ours ? Result.Signal.HANDED_BACK : Result.Signal.UNCLAIMED;
      delivery.jobs().forEach(leased -> say(new Result(leased.job().id(), leased.token(), signal)));
    }
  }

  void tick(long now) {
    for (Iterator<HttpWorkerSession> all = lanes.values().iterator(); all.hasNext(); ) {
      HttpWorkerSession lane = all.next();
      if (lane.isGone()) {
        goodbyes.add(lane.close(mailbox, now));
        all.remove();
      } else {
        lane.tick(now);
      }
    }
  }

  void closeAll(long now) {
    lanes.values().forEach(lane -> goodbyes.add(lane.close(mailbox, now)));
    lanes.clear();
  }

  List<WorkRequest> takeLeases(long now) {
    List<WorkRequest> leases = new ArrayList<>(goodbyes);
    goodbyes.clear();
    for (HttpWorkerSession lane : lanes.values()) {
      WorkRequest lease = lane.lease(mailbox, now);
      if (lease != null) {
        leases.add(lease);
      }
    }
    return leases;
  }

  /** For each lease, only the latest word. */
  List<Result> takeResults() {
    List<Result> results = List.copyOf(unsent.values());
    unsent.clear();
    return results;
  }

  /** Keeps the hand-backs for another try. Renewals are repeated anyway. */
  void notSent(List<Result> results) {
    results.stream()
        .filter(result -> result.report() == Result.Signal.HANDED_BACK)
        .forEach(this::say);
  }

  /** The jobs to ask about now, longest unchecked first. Report each to {@link #checked}. */
  List<Check> takeChecks(long now) {
    List<Check> due =
        lanes.values().stream()
            .flatMap(
                lane ->
                    lane.jobs().stream()
                        .filter(job -> isDue(job, now))
                        .map(job -> new Check(lane, job)))
            .sorted(Comparator.comparingLong(check -> check.job.checkedAt))
            .limit(MAX_CHECKS_AT_ONCE - checks)
            .toList();
    due.forEach(check -> check.job.beingChecked = true);
    checks += due.size();
    return due;
  }

  void checked(Check check, Optional<JobView> job, long now) {
    unanswered(check, now);
    check.lane.checked(check.job, job, now);
  }

  void unanswered(Check check, long now) {
    checks--;
    check.job.beingChecked = false;
    check.job.checkedAt = now;
  }

  private boolean isDue(Taken job, long now) {
    long every = job.receivedAt <= unsureUntil ? CHECK_ORPHANS_EVERY_MS : CHECK_EVERY_MS;
    return !job.beingChecked && now - job.checkedAt >= every;
  }

  private void say(Result result) {
    unsent.put(new LeaseKey(result.job(), result.token()), result);
  }
}
