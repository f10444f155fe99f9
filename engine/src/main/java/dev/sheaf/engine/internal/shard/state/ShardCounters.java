package dev.sheaf.engine.internal.shard.state;

import dev.sheaf.engine.internal.route.Routed;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A shard's counters, and how far it has applied each partition of the enqueue topic. */
public final class ShardCounters {
  private static final byte[] KEY = Table.COUNTERS.key().toBytes();

  /** The count of entries, in a store that release 0.1.0 wrote last. */
  static final long UNCOUNTED = -1;

  record Stored(
      int shards,
      long lastSerial,
      long lastToken,
      List<Routed.Source> applied,
      Map<Integer, Long> earlierTopic,
      long entries,
      long runningMs) {}

  private final BufferedStore store;
  private final int shards;

  /** Each has the latest timestamp of its partition so far, not that of its own record. */
  private final Map<Integer, Routed.Source> applied = new TreeMap<>();

  /** By partition, the latest timestamp of an earlier topic of the same name, if there was one. */
  private final Map<Integer, Long> earlierTopic = new TreeMap<>();

  private long lastSerial;
  private long lastToken;
  private long entries = UNCOUNTED;
  private long runningMs;
  private boolean changed;

  public ShardCounters(BufferedStore store, int shards) {
    this.store = store;
    this.shards = shards;
    byte[] value = store.get(KEY);
    if (value == null) {
      return;
    }
    Stored stored = Table.decode(value, Stored.class, V1Store::readCounters);
    if (stored.shards != shards) {
      throw new ShardCountException(stored.shards, shards);
    }
    lastSerial = stored.lastSerial;
    lastToken = stored.lastToken;
    stored.applied.forEach(source -> applied.put(source.partition(), source));
    earlierTopic.putAll(stored.earlierTopic);
    entries = stored.entries;
    runningMs = stored.runningMs;
  }

  /**
   * Notes an enqueue as applied, or returns false if it was before: the input replays when its
   * committed offsets are lost. An old offset with a new timestamp is not a replay: it means that
   * the topic was deleted and made again.
   */
  public boolean apply(Routed.Source source) {
    int partition = source.partition();
    Routed.Source last = applied.getOrDefault(partition, new Routed.Source(partition, -1, 0, 0));
    boolean later = source.timestamp() > last.timestamp();
    boolean behind =
        source.offset() < last.offset()
            || (source.offset() == last.offset() && source.index() <= last.index());
    if ((behind && !later)
        || source.timestamp() <= earlierTopic.getOrDefault(partition, Long.MIN_VALUE)) {
      return false;
    }
    if (behind) {
      earlierTopic.put(partition, last.timestamp());
    }
    applied.put(
        partition,
        later
            ? source
            : new Routed.Source(partition, source.offset(), source.index(), last.timestamp()));
    changed = true;
    return true;
  }

  /** A new serial: {@code age}, or the last serial plus one if that is higher. */
  public long nextSerial(long age) {
    changed = true;
    lastSerial = Math.max(lastSerial + 1, age);
    return lastSerial;
  }

  public long lastSerial() {
    return lastSerial;
  }

  public long nextToken() {
    changed = true;
    return ++lastToken;
  }

  /** A clock that moves only while the shard runs. It is stored only while a lease is silent. */
  public long runningMs() {
    return runningMs;
  }

  public void setRunningMs(long time) {
    runningMs = time;
    changed = true;
  }

  /** How many entries the counted tables had at the last {@link #flush}. See {@link Census}. */
  long entries() {
    return entries;
  }

  /** Writes that are still held count on top of this. */
  void setEntries(long count) {
    entries = count;
    changed = true;
  }

  /** To be called after all other writes of a step, since it counts them. */
  public void flush() {
    long gained = store.takeEntriesGained();
    if (gained != 0 && entries != UNCOUNTED) {
      setEntries(entries + gained);
    }
    if (changed) {
      changed = false;
      store.put(
          KEY,
          Table.encode(
              new Stored(
                  shards,
                  lastSerial,
                  lastToken,
                  List.copyOf(applied.values()),
                  earlierTopic,
                  entries,
                  runningMs)));
    }
  }
}
