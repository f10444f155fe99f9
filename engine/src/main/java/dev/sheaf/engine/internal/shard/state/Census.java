package dev.sheaf.engine.internal.shard.state;

import dev.sheaf.engine.internal.stage.Attempt;
import dev.sheaf.engine.internal.stage.Store;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Checks a local copy of a shard's store before the shard runs on it.
 *
 * <p>Kafka forgets a deletion after a while. A copy that was not following the changelog just then
 * keeps the deleted entry, and a completed job would run again. But such a copy misses nothing
 * else, so it is right exactly if it has as many entries as the shard recorded with its last write.
 * This counts them, a slice at a time. It needs no clock, and no setting of the broker's.
 */
public final class Census {
  private static final int SLICE_BYTES = 4 << 20;

  /** What visiting an entry costs, whatever its size. */
  private static final int ENTRY_BYTES = 200;

  /** What the census has found so far. */
  public enum Finding {
    UNFINISHED,
    SOUND,
    /** The count is wrong, or there is none to compare with. */
    DOUBTFUL
  }

  private final BufferedStore store;
  private final ShardCounters counters;
  private final boolean trusted;
  private final boolean stale;
  private final ArrayDeque<Table> tables = new ArrayDeque<>();
  private byte @Nullable [] resumeAt;
  private long found;
  private int room;

  /**
   * A copy is {@code trusted} if it has just been restored from nothing. It is then sound whatever
   * its count. The census stores that count and rebuilds the index of blocked jobs, since release
   * 0.1.0 keeps neither.
   */
  public Census(Store copy, int shards, boolean trusted) {
    this.store = new BufferedStore(copy);
    this.counters = new ShardCounters(store, shards);
    this.trusted = trusted;
    this.stale = copy.isKnownStale();
    // By letter, so that the blocked jobs' index is cleared before the jobs fill it again.
    Stream.of(Table.values())
        .filter(table -> Table.isCounted(table.key().toBytes()))
        .sorted(Comparator.comparingInt(table -> table.key().toBytes()[0]))
        .forEach(tables::add);
  }

  /** Changes whenever the shard adds or removes a job, wherever it runs. */
  public static byte[] fingerprint(Store copy) {
    return Objects.requireNonNullElse(copy.get(Table.COUNTERS.key().toBytes()), new byte[0]);
  }

  /** Does all the slices that are left. */
  public Finding finish() {
    Finding finding = advance();
    while (finding == Finding.UNFINISHED) {
      finding = advance();
    }
    return finding;
  }

  /** Does the next slice. */
  public Finding advance() {
    room = SLICE_BYTES;
    while (room > 0 && !tables.isEmpty()) {
      count(tables.element());
    }
    boolean uncounted = counters.entries() == ShardCounters.UNCOUNTED;
    if (!trusted && (stale || found > Math.max(0, counters.entries()))) {
      return Finding.DOUBTFUL;
    }
    if (!tables.isEmpty()) {
      return Finding.UNFINISHED;
    }
    if (trusted || uncounted) {
      counters.setEntries(found);
      counters.flush();
      store.flush();
    }
    return trusted || uncounted || found == counters.entries() ? Finding.SOUND : Finding.DOUBTFUL;
  }

  private void count(Table table) {
    byte[] start = table.key().toBytes();
    byte[] low = resumeAt == null ? start : resumeAt;
    List<Runnable> repairs = new ArrayList<>();
    resumeAt = null;
    store.scan(
        low,
        Table.after(start),
        false,
        (key, value) -> {
          if (room <= 0) {
            resumeAt = key;
            return false;
          }
          room -= ENTRY_BYTES + value.length;
          found++;
          if (trusted && table == Table.BLOCKED) {
            repairs.add(() -> store.delete(key));
          } else if (trusted && table == Table.JOB) {
            repairs.add(
                () -> Attempt.failureOf(() -> indexIfBlocked(StoredJob.decode(key, value))));
          }
          return true;
        });
    repairs.forEach(Runnable::run);
    store.flush();
    if (resumeAt == null) {
      tables.remove();
    }
  }

  private void indexIfBlocked(StoredJob job) {
    if (job.indexEntries.blocked() != IndexEntries.NOWHERE) {
      SerialPages.set(
          store, Queues.blockedKey(job.policy.queue()).fixed(job.deadline), job.serial, true);
    }
  }
}
