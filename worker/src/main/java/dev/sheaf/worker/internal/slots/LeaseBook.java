package dev.sheaf.worker.internal.slots;

import static java.util.Objects.requireNonNull;

import dev.sheaf.protocol.internal.enqueue.Policy;
import dev.sheaf.protocol.internal.wire.JobId;
import dev.sheaf.protocol.internal.wire.LeaseTerms;
import dev.sheaf.protocol.internal.wire.Mail;
import dev.sheaf.protocol.internal.wire.Outcome;
import dev.sheaf.protocol.internal.wire.PacedWindow;
import dev.sheaf.protocol.internal.wire.Result;
import dev.sheaf.protocol.internal.wire.WorkRequest;
import dev.sheaf.protocol.internal.wire.WorkerId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One worker's side of the lease protocol: it asks for work, confirms the jobs that are delivered,
 * buffers them by deadline, renews their leases, and hands back those that wait too long. A
 * subclass says how many jobs it wants and what starting one means: {@link Slots} gives it to a
 * handler, and an HTTP take stream writes it to its client.
 *
 * <pre>
 * delivered -> buffered -> started -> released, or forgotten
 *     `------------`-> handed back
 * </pre>
 */
public abstract class LeaseBook<L extends HeldLease> implements Bookkeeping {
  public static final long RENEW_EVERY_MS = 3_000;

  /**
   * A delivery this old is not run. The shard ends a lease that no worker has confirmed, and the
   * confirmation must have a whole term in which to reach it before then.
   */
  private static final long MAIL_EXPIRY_MS = LeaseTerms.UNCONFIRMED_TERM_MS - LeaseTerms.TERM_MS;

  /** How much work a worker wants. The numbers are those of a {@link WorkRequest}. */
  public record Demand(int slots, int idle, int ahead, int large, int jobBytes) {}

  /** A large grant is answered by several deliveries. */
  private record DeliveryKey(int shard, long grant, long firstToken) {}

  /** A throttle that this worker has reported, and that the deliveries now on their way predate. */
  private record Throttle(String queue, boolean onlyTenant, @Nullable String tenant, long until) {
    boolean holds(String otherQueue, @Nullable String otherTenant) {
      return queue.equals(otherQueue) && (!onlyTenant || Objects.equals(tenant, otherTenant));
    }
  }

  /** The jobs that wait to start. Add to it only jobs that are held. */
  protected final NavigableSet<L> buffer = new TreeSet<>(HeldLease.BY_DEADLINE);

  private final WorkerId id;
  private final String pool;
  private final List<String> queues;
  private final boolean wantsEndings;
  private final Outbox outbox;
  private final Map<Outbox.LeaseKey, L> held = new LinkedHashMap<>();
  private final Map<DeliveryKey, Long> readAt = new LinkedHashMap<>();
  private final Map<Integer, Long> lastGrantByShard = new HashMap<>();
  private final PacedWindow window = new PacedWindow();
  private final List<Throttle> throttles = new ArrayList<>();
  private int mailbox = WorkRequest.NO_MAILBOX;
  private @Nullable WorkRequest lastRequest;

  /** After a standing grant's job, the dispatcher waits for a sign of life. */
  private boolean owesWord;

  /** All but {@code outbox} go into each {@link WorkRequest} as they are. */
  protected LeaseBook(
      WorkerId id, String pool, List<String> queues, boolean wantsEndings, Outbox outbox) {
    this.id = id;
    this.pool = pool;
    this.queues = queues;
    this.wantsEndings = wantsEndings;
    this.outbox = outbox;
  }

  protected abstract Demand demand(long now);

  /**
   * Takes in the new jobs of one delivery, which may be none. Each must be held or handed back.
   *
   * @param askedAt when the worker asked for them
   */
  protected abstract void accept(List<Mail.Leased> jobs, long askedAt, long now);

  /** Whether a job that has not started should go back, for another worker to run. */
  protected abstract boolean hasWaitedTooLong(L lease, long now);

  /** Called once the worker no longer holds the lease, for whatever reason. */
  protected abstract void dropped(L lease);

  @Override
  public final long process() {
    return id.process();
  }

  @Override
  public final Outbox outbox() {
    return outbox;
  }

  @Override
  public final void mailboxIs(int partition, long now) {
    mailbox = partition;
  }

  @Override
  public final void receive(Mail mail, long now) {
    boolean ours = mail.worker().process() == id.process();
    if (!(mail instanceof Mail.Delivery delivery) || (ours && !isFirstReading(delivery, now))) {
      return;
    }
    if (ours && delivery.grant() == Mail.STANDING) {
      owesWord = true;
    } else if (ours) {
      lastGrantByShard.put(delivery.shard(), delivery.grant());
    }
    List<Mail.Leased> jobs =
        delivery.jobs().stream().filter(job -> !held.containsKey(Outbox.LeaseKey.of(job))).toList();
    if (ours && now - delivery.askedAt() < MAIL_EXPIRY_MS) {
      window.saw(now - delivery.askedAt(), now);
      Map<Boolean, List<Mail.Leased>> byLateness =
          jobs.stream()
              .collect(Collectors.partitioningBy(job -> mustGoBack(job, delivery.askedAt(), now)));
      requireNonNull(byLateness.get(true)).forEach(outbox::handBack);
      accept(requireNonNull(byLateness.get(false)), delivery.askedAt(), now);
      for (Mail.Leased job : jobs) {
        L lease = job.paced() ? find(job.job().id(), job.token()) : null;
        if (lease != null) {
          lease.startBy = delivery.askedAt() + window.millis();
        }
      }
    } else {
      jobs.forEach(outbox::unclaimed);
    }
  }

  /** One work request, if the demand has changed or is due to be repeated. Otherwise none. */
  @Override
  public final List<WorkRequest> takeRequests(long now) {
    WorkRequest last = lastRequest;
    if (last != null && now - last.sentAt() < WorkRequest.MIN_GAP_MS) {
      return List.of();
    }
    WorkRequest next = request(demand(now), now);
    if (last != null
        && !owesWord
        && now - last.sentAt() < WorkRequest.REPEAT_MS
        && next.asksTheSameAs(last)) {
      return List.of();
    }
    lastRequest = next;
    owesWord = false;
    return List.of(next);
  }

  /** A worker with no mailbox asks for nothing, since no job could reach it. */
  protected final WorkRequest request(Demand demand, long now) {
    boolean reachable = mailbox != WorkRequest.NO_MAILBOX;
    return new WorkRequest(
        id,
        pool,
        mailbox,
        queues,
        demand.slots,
        reachable ? demand.idle : 0,
        reachable ? demand.ahead : 0,
        now,
        wantsEndings,
        Map.copyOf(lastGrantByShard),
        reachable ? demand.large : 0,
        demand.jobBytes);
  }

  /** Confirms a job to its shard. The subclass keeps it waiting, outside the buffer. */
  protected final void hold(L lease) {
    held.put(lease.key, lease);
    outbox.put(lease.key, Result.Signal.HELD);
  }

  /** Confirms a job to its shard, and has it wait in the buffer. */
  protected final void holdInBuffer(L lease) {
    hold(lease);
    buffer.add(lease);
  }

  /** Tells the shard that the job runs, unless it has been told. */
  protected final void announce(L lease) {
    if (!lease.announced) {
      lease.announced = true;
      outbox.put(lease.key, Result.Signal.RUNNING);
    }
  }

  /** Records the start of a job that is no longer in the buffer. */
  protected final void start(L lease) {
    lease.started = true;
    announce(lease);
  }

  protected final @Nullable L find(JobId job, long token) {
    return held.get(new Outbox.LeaseKey(job, token));
  }

  /** Hands back the jobs that have waited too long, and renews the leases that are due. */
  protected final void keepLeases(long now) {
    handBack(lease -> !lease.started && (lease.isTooLate(now) || hasWaitedTooLong(lease, now)));
    for (L lease : held.values()) {
      if (!lease.abandoned && now - lease.renewedAt >= RENEW_EVERY_MS) {
        lease.renewedAt = now;
        outbox.put(lease.key, lease.announced ? Result.Signal.RUNNING : Result.Signal.HELD);
      }
    }
  }

  protected final void handBack(Predicate<L> which) {
    for (L lease : held.values().stream().filter(which).toList()) {
      release(lease, Result.Signal.HANDED_BACK);
    }
  }

  /** If the outcome is a throttle, hands back the jobs that it holds and that have not started. */
  protected final void heed(L lease, Outcome outcome, long now) {
    boolean onlyTenant = outcome.kind() == Outcome.Kind.TENANT_THROTTLED;
    if ((onlyTenant || outcome.kind() == Outcome.Kind.THROTTLED) && outcome.time() > 0) {
      Throttle throttle =
          new Throttle(
              lease.queue,
              onlyTenant,
              lease.tenant,
              now + Math.min(outcome.time(), window.millis()));
      throttles.removeIf(earlier -> earlier.until < now);
      throttles.add(throttle);
      handBack(other -> !other.started && throttle.holds(other.queue, other.tenant));
    }
  }

  /** Ends a lease with a last report to its shard. */
  protected final void release(L lease, Result.Report report) {
    forget(lease);
    outbox.put(lease.key, report);
  }

  /** Drops a lease without telling its shard, which has ended it or will let it lapse. */
  protected final void forget(L lease) {
    held.remove(lease.key);
    if (!lease.started) {
      buffer.remove(lease);
    }
    dropped(lease);
  }

  private boolean mustGoBack(Mail.Leased job, long askedAt, long now) {
    if (job.paced() && now > askedAt + window.millis()) {
      return true;
    }
    throttles.removeIf(throttle -> throttle.until < now);
    Policy policy = job.job().policy();
    return !throttles.isEmpty()
        && throttles.stream().anyMatch(each -> each.holds(policy.queue(), policy.tenant()));
  }

  /** Mail can be read twice, as after a rebalance. It is remembered until it would have expired. */
  private boolean isFirstReading(Mail.Delivery delivery, long now) {
    Iterator<Long> oldest = readAt.values().iterator();
    while (oldest.hasNext() && now - oldest.next() > MAIL_EXPIRY_MS) {
      oldest.remove();
    }
    long firstToken = delivery.jobs().isEmpty() ? 0 : delivery.jobs().get(0).token();
    DeliveryKey key = new DeliveryKey(delivery.shard(), delivery.grant(), firstToken);
    return readAt.putIfAbsent(key, now) == null;
  }
}
