package dev.sheaf.streamapp.internal.http.take;

import dev.sheaf.protocol.internal.wire.JobId;
import dev.sheaf.protocol.internal.wire.JobView;
import dev.sheaf.protocol.internal.wire.LeaseTerms;
import dev.sheaf.protocol.internal.wire.Mail;
import dev.sheaf.protocol.internal.wire.Outcome;
import dev.sheaf.protocol.internal.wire.WorkRequest;
import dev.sheaf.protocol.internal.wire.WorkerId;
import dev.sheaf.worker.internal.slots.Bookkeeping;
import dev.sheaf.worker.internal.slots.Outbox;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * An instance's take streams, which share one mailbox. It does no I/O of its own.
 *
 * <p>Mail from the shard says when a lease has ended, which frees its slot. That mail is lost if
 * the mailbox has gone to another instance meanwhile. So the shard is also asked about each job:
 * every few seconds after a change of mailbox, and otherwise once a minute.
 */
final class HttpWorkerSessions implements Bookkeeping {
  static final long CHECK_EVERY_MS = 60_000;
  static final long CHECK_ORPHANS_EVERY_MS = 2_000;

  private static final long MAX_UNWRITTEN_BYTES = 64 << 20;

  /** Kept low because each answer carries the job's payload. */
  private static final int MAX_CHECKS_AT_ONCE = 32;

  /** A question to a shard about one job. */
  record Check(HttpWorkerSession session, StreamedJob job) {}

  private final long process;
  private final LargeFetches fetches;
  private final Map<WorkerId, HttpWorkerSession> sessions = new LinkedHashMap<>();
  private final Outbox outbox = new Outbox();
  private final List<WorkRequest> goodbyes = new ArrayList<>();
  private int nextNumber;
  private int mailbox = WorkRequest.NO_MAILBOX;
  private int checks;

  /** A job received up to this time may have the end of its lease mailed to an earlier mailbox. */
  private long unsureUntil = Long.MIN_VALUE;

  HttpWorkerSessions(long process, LargeFetches fetches) {
    this.fetches = fetches;
    this.process = process;
  }

  @Override
  public long process() {
    return process;
  }

  int size() {
    return sessions.size();
  }

  void open(List<String> queues, int prefetch, Reader reader, long now) {
    WorkerId id = new WorkerId(process, nextNumber);
    nextNumber = (nextNumber + 1) & Integer.MAX_VALUE;
    HttpWorkerSession session =
        new HttpWorkerSession(id, queues, prefetch, reader, outbox, this::room, fetches, now);
    session.mailboxIs(mailbox, now);
    sessions.put(id, session);
  }

  /** Closes the sessions whose readers have gone, and writes to the others. */
  void write(long now) {
    for (Iterator<HttpWorkerSession> all = sessions.values().iterator(); all.hasNext(); ) {
      HttpWorkerSession session = all.next();
      if (session.isGone()) {
        goodbyes.add(session.close(now));
        all.remove();
      } else {
        session.write(now);
      }
    }
  }

  void heed(JobId job, long token, Outcome throttle, long now) {
    sessions.values().forEach(session -> session.throttled(job, token, throttle, now));
  }

  void reviewLeases(long now) {
    sessions.values().forEach(session -> session.reviewLeases(now));
  }

  void closeAll(long now) {
    sessions.values().forEach(session -> goodbyes.add(session.close(now)));
    sessions.clear();
  }

  @Override
  public void mailboxIs(int partition, long now) {
    if (mailbox != WorkRequest.NO_MAILBOX) {
      unsureUntil = now + WorkRequest.STALE_MS + LeaseTerms.TERM_MS;
    }
    mailbox = partition;
    sessions.values().forEach(session -> session.mailboxIs(partition, now));
  }

  @Override
  public void receive(Mail mail, long now) {
    HttpWorkerSession session = sessions.get(mail.worker());
    if (session != null && mail instanceof Mail.LeaseEnded ended) {
      session.ended(ended);
    } else if (session != null) {
      session.receive(mail, now);
    } else if (mail instanceof Mail.Delivery delivery) {
      boolean forClosedStream = mail.worker().process() == process;
      delivery.jobs().forEach(forClosedStream ? outbox::handBack : outbox::unclaimed);
    }
  }

  @Override
  public List<WorkRequest> takeRequests(long now) {
    List<WorkRequest> requests = new ArrayList<>(goodbyes);
    goodbyes.clear();
    sessions.values().forEach(session -> requests.addAll(session.takeRequests(now)));
    return requests;
  }

  @Override
  public Outbox outbox() {
    return outbox;
  }

  /**
   * The jobs to ask about now, longest unchecked first. Report each to {@link #checked} or {@link
   * #unanswered}.
   */
  List<Check> takeChecks(long now) {
    List<Check> due =
        sessions.values().stream()
            .flatMap(
                session ->
                    session.jobs().stream()
                        .filter(job -> isDue(job, now))
                        .map(job -> new Check(session, job)))
            .sorted(Comparator.comparingLong(check -> check.job.checkedAt))
            .limit(MAX_CHECKS_AT_ONCE - checks)
            .toList();
    due.forEach(check -> check.job.beingChecked = true);
    checks += due.size();
    return due;
  }

  void checked(Check check, Optional<JobView> job, long now) {
    unanswered(check, now);
    check.session.checked(check.job, job);
  }

  void unanswered(Check check, long now) {
    checks--;
    check.job.beingChecked = false;
    check.job.checkedAt = now;
  }

  private boolean isDue(StreamedJob job, long now) {
    long every = job.receivedAt <= unsureUntil ? CHECK_ORPHANS_EVERY_MS : CHECK_EVERY_MS;
    return !job.beingChecked && now - job.checkedAt >= every;
  }

  private long room() {
    return MAX_UNWRITTEN_BYTES
        - sessions.values().stream().mapToLong(HttpWorkerSession::unwrittenBytes).sum();
  }
}
