package dev.sheaf.engine.internal.shard.state;

import dev.sheaf.protocol.internal.enqueue.Limits;
import dev.sheaf.protocol.internal.wire.In;
import dev.sheaf.protocol.internal.wire.Out;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A shard's queues. One that is empty and not paused is not stored, and is soon forgotten. */
public final class Queues {
  private static final long REMEMBER_MS = 600_000;
  private static final int REMEMBER_AT_MOST = 300;

  /** How many ready jobs, of all queues together, are kept in memory. */
  private static final int HEAD_ENTRIES = 32_768;

  private static final int SHORT_HEAD_ENTRIES = 16;

  /** Ends the name of a queue's lane for large payloads. No queue's own name can hold it. */
  private static final String LARGE_LANE = "*";

  private final BufferedStore store;
  private final Map<String, QueueState> byName = new LinkedHashMap<>();
  private final Set<QueueState> changed = new LinkedHashSet<>();
  private int holdingJobs;
  private boolean news = true;

  public Queues(BufferedStore store) {
    this.store = store;
    Map<String, byte[]> stored = new LinkedHashMap<>();
    store.forEach(
        Table.QUEUE.key().toBytes(),
        (key, value) -> stored.put(new In(key, 1, key.length).text(), value));
    stored.forEach(
        (name, value) -> {
          QueueState queue = create(name, true);
          queue.read(value);
          holdingJobs += queue.holdsJobs() ? 1 : 0;
          byName.put(name, queue);
        });
  }

  public @Nullable QueueState find(String name) {
    return byName.get(name);
  }

  public QueueState get(String name) {
    return byName.computeIfAbsent(name, unused -> create(name, false));
  }

  public Collection<QueueState> all() {
    return byName.values();
  }

  /** Whether a job may be added to this queue without passing the limit on queues. */
  public boolean admits(String name) {
    QueueState queue = byName.get(name);
    return holdingJobs < Limits.QUEUES_IN_SHARD || (queue != null && queue.holdsJobs());
  }

  /** Returns false, and changes nothing, if too many queues are paused already. */
  public boolean setPaused(String name, boolean paused) {
    if (paused
        && all().stream().filter(queue -> queue.paused && !queue.name.equals(name)).count()
            >= Limits.QUEUES_IN_SHARD) {
      return false;
    }
    QueueState queue = get(name);
    queue.paused = paused;
    changed.add(queue);
    news = true;
    return true;
  }

  /** Whether the jobs that workers can take have changed since {@link #clearNews}. */
  public boolean hasNews() {
    return news;
  }

  public void clearNews() {
    news = false;
  }

  public void flush(long now) {
    for (QueueState queue : changed) {
      queue.changedAt = now;
      queue.ready.flush();
      queue.readyLarge.flush();
      byte[] key = Table.QUEUE.key().text(queue.name).toBytes();
      boolean kept = queue.paused || queue.holdsJobs();
      if (kept) {
        store.set(key, queue.encode(), queue.stored);
      } else if (queue.stored) {
        store.delete(key);
      }
      queue.stored = kept;
    }
    changed.clear();
    int idle = 0;
    for (Iterator<QueueState> queues = all().iterator(); queues.hasNext(); ) {
      QueueState queue = queues.next();
      if (!queue.paused
          && !queue.holdsJobs()
          && (++idle > REMEMBER_AT_MOST || now - queue.changedAt > REMEMBER_MS)) {
        queues.remove();
      }
    }
  }

  /** Moves a job from one place in its queue's counts and order to another. */
  void reindex(String name, long serial, IndexEntries from, IndexEntries to) {
    if (from.blocked() != to.blocked()) {
      get(name).blocked.move(serial, from.blocked(), to.blocked());
    }
    if (from.status() == to.status() && from.items() == to.items() && from.rank() == to.rank()) {
      return;
    }
    QueueState queue = get(name);
    changed.add(queue);
    count(queue, from, -1);
    count(queue, to, 1);
    if (from.rank() != to.rank()) {
      news = true;
      if (from.rank() != IndexEntries.NOWHERE) {
        queue.lane(from.large()).remove(new TimeIndex.Entry(from.rank(), serial));
      }
      if (to.rank() != IndexEntries.NOWHERE) {
        queue.lane(to.large()).add(new TimeIndex.Entry(to.rank(), serial));
        queue.arrivals += from.rank() == IndexEntries.NOWHERE && !from.leased() ? 1 : 0;
      }
    }
  }

  static Out blockedKey(String queue) {
    return Table.BLOCKED.key().text(queue);
  }

  private void count(QueueState queue, IndexEntries entries, int sign) {
    if (entries.status() != null) {
      holdingJobs -= queue.holdsJobs() ? 1 : 0;
      queue.jobs[entries.status().ordinal()] += sign;
      queue.items[entries.status().ordinal()] += (long) sign * entries.items();
      queue.held += sign;
      holdingJobs += queue.holdsJobs() ? 1 : 0;
    }
  }

  private QueueState create(String name, boolean stored) {
    return new QueueState(
        name,
        new ReadyJobs(
            store,
            name,
            stored,
            () -> Math.max(64, Math.min(1_024, HEAD_ENTRIES / Math.max(1, holdingJobs)))),
        new ReadyJobs(store, name + LARGE_LANE, stored, () -> SHORT_HEAD_ENTRIES),
        new TimeIndex(store, blockedKey(name).toBytes(), !stored, () -> SHORT_HEAD_ENTRIES));
  }
}
