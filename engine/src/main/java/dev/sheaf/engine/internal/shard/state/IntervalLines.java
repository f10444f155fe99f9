package dev.sheaf.engine.internal.shard.state;

import dev.sheaf.protocol.internal.wire.Out;
import org.jspecify.annotations.Nullable;

/**
 * For each batch key with a {@code min_interval}: the batches that have yet to start, as a linked
 * list, and the time until which the key rests after its last start. The caller saves the job that
 * it passed, and one that comes first in its place.
 */
public final class IntervalLines {
  private final BufferedStore store;
  private final Jobs jobs;
  private final Expiring rests;

  public IntervalLines(BufferedStore store, Jobs jobs, Expiring rests) {
    this.store = store;
    this.jobs = jobs;
    this.rests = rests;
  }

  /** Puts the batch last. Returns the one ahead of it, or null if it is first. */
  public @Nullable StoredJob join(StoredJob batch) {
    byte[] key = name(batch).toBytes();
    byte[] last = store.get(key);
    store.set(key, Table.value().number(batch.serial).toBytes(), last != null);
    batch.inIntervalLine = true;
    if (last == null) {
      return null;
    }
    StoredJob ahead = jobs.get(Table.open(last).number());
    ahead.startsBefore = batch.serial;
    batch.startsAfter = ahead.serial;
    jobs.touch(ahead);
    return ahead;
  }

  /** Takes the batch out. Returns the one that is first because of that, or null. */
  public @Nullable StoredJob leave(StoredJob batch) {
    StoredJob ahead = batch.startsAfter == StoredJob.NONE ? null : jobs.get(batch.startsAfter);
    StoredJob behind = batch.startsBefore == StoredJob.NONE ? null : jobs.get(batch.startsBefore);
    if (ahead != null) {
      ahead.startsBefore = batch.startsBefore;
      jobs.touch(ahead);
    }
    if (behind != null) {
      behind.startsAfter = batch.startsAfter;
      jobs.touch(behind);
    } else if (ahead != null) {
      store.put(name(batch).toBytes(), Table.value().number(ahead.serial).toBytes());
    } else {
      store.delete(name(batch).toBytes());
    }
    batch.inIntervalLine = false;
    batch.startsAfter = StoredJob.NONE;
    batch.startsBefore = StoredJob.NONE;
    return ahead == null ? behind : null;
  }

  public void rest(StoredJob started, long until) {
    rests.put(rests.key(name(started)), until, nothing -> {});
  }

  /** When the last rest of this batch's key ends or ended; 0 if that is forgotten. */
  public long restEnd(StoredJob batch) {
    Expiring.Entry rest = rests.find(rests.key(name(batch)));
    return rest == null ? 0 : rest.until();
  }

  private static Out name(StoredJob batch) {
    return BatchKey.of(batch.policy).in(Table.INTERVAL_LINE);
  }
}
