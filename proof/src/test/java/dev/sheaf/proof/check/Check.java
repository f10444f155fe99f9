package dev.sheaf.proof.check;

import dev.sheaf.protocol.internal.wire.Frame;
import java.util.Locale;

/** The promises that are checked, in the simulation and on real clusters alike. */
public enum Check {
  /** Accepted items = waiting + running + completed + dead + collapsed + deleted. */
  CONSERVATION,
  /** An accepted item enters one batch, once. */
  FOLDED_ONCE,
  /** No item is in two live jobs, and none runs again once it is done. */
  ONE_LIVE_JOB,
  /** A sealed job never gains items. */
  SEALED,
  /** A batch keeps to its key, its limit, its bytes and its sorting. */
  LIMITS,
  /** Nothing starts before its {@code run_at}, or before its backoff or snooze is over. */
  NOT_EARLY,
  /** Only the first result of a job's current lease changes the job, and as it says. */
  STALE_RESULT,
  /** The jobs of an order key run one at a time, in enqueue order. */
  ORDER_KEY,
  /** One job at a time holds a unique key, for as long as its scope says. */
  UNIQUE_KEY,
  /** A resend within its window adds nothing, and gets the first receipt. */
  RESEND,
  /**
   * With {@code dedup_by}, an item gives way only to a later one of its batch, and always to that.
   */
  LATEST_WINS,
  /** A batch with {@code quiet} starts only when quiet, delayed long enough, or nearly due. */
  QUIET,
  /** The batches of a key with {@code min_interval} first start in order, and that far apart. */
  INTERVAL,
  /**
   * A job shows its items' first 128 trace contexts, once each, and none of another batch key's.
   */
  TRACES,
  /** A patch changes just the jobs that can take it, and their later deliveries keep to it. */
  PATCH,
  /** Chunks are removed when their last job goes, and not before. */
  CHUNKS,
  /** In no span do more jobs or items start than a rate allows, of a queue or of a tenant. */
  RATE,
  /** No queue or tenant ever has more jobs in flight than its concurrency. */
  CONCURRENCY,
  /** A shard that has stored a throttle leases nothing of that queue until it ends. */
  THROTTLE,
  /** Tenants that have ready jobs share the starts by weight. */
  SHARES,
  /** A tick of a schedule enqueues once and not early. Only an outage merges an entry's ticks. */
  TICKS,
  /** Every index, count and gauge agrees with the stored jobs, and nothing is orphaned. */
  INDEXES,
  /** A start on the changelog, with its journal, finds just what was written. */
  JOURNAL,
  /** No record or stored value is larger than a broker takes. */
  RECORD_SIZE,
  /** A job stalls only if its worker died, hung or lost Kafka while others did not. */
  NO_FALSE_STALL,
  /** A stage throws only where a fault makes it. It goes on, so nothing else would show. */
  NO_FAILURE,

  /** Once faults stop, every job finishes. */
  DRAINS;

  /** Throws a {@link Violation} of this check unless {@code holds}. */
  public void require(boolean holds, String format, Object... arguments) {
    if (!holds) {
      throw new Violation(this, String.format(Locale.ROOT, format, arguments));
    }
  }

  public static void recordSize(String where, int bytes) {
    if (bytes > Frame.MAX_RECORD_BYTES) {
      throw new Violation(RECORD_SIZE, where + " has a record of " + bytes + " bytes");
    }
  }
}
