package dev.sheaf.worker.internal.slots;

import dev.sheaf.protocol.internal.wire.LeaseTerms;
import dev.sheaf.protocol.internal.wire.Mail;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;

/** Decides whether a delivery is this worker's to run, and remembers the grants it has seen. */
public final class MailFilter {
  /** Leaves a whole term for the confirmation before an unconfirmed lease can end. */
  private static final long EXPIRY_MS = LeaseTerms.UNCONFIRMED_TERM_MS - LeaseTerms.TERM_MS;

  /** What to do with a delivery. */
  public enum Verdict {
    RUN,
    /** It is another worker's, or expired. */
    UNCLAIMED,
    /** It was read before, as after a rebalance. */
    SEEN
  }

  private record Part(int shard, long grant, long firstToken) {}

  private final long process;
  private final Map<Integer, Long> grants = new HashMap<>();
  private final Map<Part, Long> seenAt = new LinkedHashMap<>();

  public MailFilter(long process) {
    this.process = process;
  }

  public Verdict judge(Mail.Delivery delivery, long now) {
    if (delivery.worker().process() != process) {
      return Verdict.UNCLAIMED;
    }
    Iterator<Long> oldest = seenAt.values().iterator();
    while (oldest.hasNext() && now - oldest.next() > EXPIRY_MS) {
      oldest.remove();
    }
    long firstToken = delivery.jobs().isEmpty() ? 0 : delivery.jobs().get(0).token();
    if (seenAt.putIfAbsent(new Part(delivery.shard(), delivery.grant(), firstToken), now) != null) {
      return Verdict.SEEN;
    }
    grants.put(delivery.shard(), delivery.grant());
    return now - delivery.askedAt() >= EXPIRY_MS ? Verdict.UNCLAIMED : Verdict.RUN;
  }

  /** By shard, the last grant answered, for the next lease. */
  public Map<Integer, Long> seenGrants() {
    return Map.copyOf(grants);
  }
}
