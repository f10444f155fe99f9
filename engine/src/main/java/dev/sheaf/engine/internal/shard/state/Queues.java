package dev.sheaf.engine.internal.shard.state;

import dev.sheaf.protocol.internal.config.QueueLimits;
import dev.sheaf.protocol.internal.enqueue.Limits;
import dev.sheaf.protocol.internal.enqueue.Policy;
import dev.sheaf.protocol.internal.wire.In;
import dev.sheaf.protocol.internal.wire.Out;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A shard's queues. One that is empty and not paused is not stored, and is soon forgotten. */
public final class Queues {
  private static final long REMEMBER_MS = 600_000;
  private static final int REMEMBER_AT_MOST = 300;

  /** How many ready jobs, of all queues together, are kept in memory. */
  private static final int HEAD_ENTRIES = 32_768;

  public final Tenants tenants;

  private final BufferedStore store;
  private final Map<String, QueueState> byName = new LinkedHashMap<>();
  private final Set<QueueState> changed = new LinkedHashSet<>();
  private int holdingJobs;

  /** How many hold no jobs, and are kept for a throttle or a rate. */
  private int resting;

  private boolean news = true;

  /** The tenants in memory may take {@code heapBytes}. */
  public Queues(BufferedStore store, Function<String, QueueLimits> limits, long heapBytes) {
    this.store = store;
    this.tenants = new Tenants(store, this, limits, heapBytes);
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
    return holdingJobs + resting < Limits.QUEUES_IN_SHARD
        || (queue != null
            && (queue.holdsJobs() || (queue.stored && !queue.paused) || !queue.tenants.isEmpty()));
  }

  /**
   * Returns false, and changes nothing, if too many queues are paused already. Resuming also lifts
   * throttles.
   */
  public boolean setPaused(String name, boolean paused) {
    if (paused
        && all().stream().filter(queue -> queue.paused && !queue.name.equals(name)).count()
            >= Limits.QUEUES_IN_SHARD) {
      return false;
    }
    QueueState queue = get(name);
    queue.paused = paused;
    if (!paused) {
      queue.throttledUntil = 0;
      queue.untenantedUntil = 0;
      queue.notice(null, 0);
      tenants.liftThrottles(queue);
    }
    changed.add(queue);
    news = true;
    return true;
  }

  /** Holds a job's queue, or only its tenant there. The longest hold wins. */
  public void throttle(Policy policy, boolean onlyTenant, long until) {
    QueueState queue = get(policy.queue());
    if (!onlyTenant) {
      queue.throttledUntil = Math.max(queue.throttledUntil, until);
    } else if (policy.tenant() == null) {
      queue.untenantedUntil = Math.max(queue.untenantedUntil, until);
    } else {
      tenants.throttle(policy, until);
    }
    changed.add(queue);
    news = true;
  }

  /** Notes that this shard has leased more items than its queue's rate had granted. */
  public void owe(QueueState queue, long until) {
    queue.owedUntil = Math.max(queue.owedUntil, until);
    changed.add(queue);
  }

  public void noteNews() {
    news = true;
  }

  /** Whether the jobs that workers can take have changed since {@link #clearNews}. */
  public boolean hasNews() {
    return news;
  }

  public void clearNews() {
    news = false;
  }

  public void flush(long now) {
    tenants.flush(now);
    for (QueueState queue : changed) {
      queue.changedAt = now;
      queue.flushLanes();
      if (isKept(queue, now)) {
        store.set(key(queue), queue.encode(), queue.stored);
        queue.stored = true;
      }
    }
    changed.clear();
    int idle = 0;
    resting = 0;
    for (Iterator<QueueState> queues = all().iterator(); queues.hasNext(); ) {
      QueueState queue = queues.next();
      if (queue.stored && !isKept(queue, now)) {
        store.delete(key(queue));
        queue.stored = false;
      }
      if (queue.paused || queue.holdsJobs()) {
        continue;
      }
      if (queue.stored || !queue.tenants.isEmpty()) {
        resting++;
      } else if (++idle > REMEMBER_AT_MOST || now - queue.changedAt > REMEMBER_MS) {
        queues.remove();
      }
    }
  }

  /** Moves a job from one place in its queue's counts and order to another. */
  void reindex(Policy policy, long serial, IndexEntries from, IndexEntries to) {
    if (from.blocked() != to.blocked()) {
      get(policy.queue()).blocked.move(serial, from.blocked(), to.blocked());
    }
    if (from.status() == to.status()
        && from.items() == to.items()
        && from.rank() == to.rank()
        && from.leased() == to.leased()) {
      return;
    }
    QueueState queue = get(policy.queue());
    changed.add(queue);
    count(queue, from, -1);
    count(queue, to, 1);
    if (policy.tenant() != null) {
      if (from.readyJobs() + to.readyJobs() > 0 || from.leased() != to.leased()) {
        tenants.reindex(policy, serial, from, to);
      }
    } else if (from.rank() != to.rank()) {
      (policy.large() == null ? queue.plain : queue.large).move(serial, from.rank(), to.rank());
    }
    if (from.rank() != to.rank()) {
      news = true;
      queue.arrivals += from.rank() == IndexEntries.NOWHERE && !from.leased() ? 1 : 0;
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
    } else if (entries.leased()) {
      // Release 0.1.0 did not count these.
      queue.deletedInFlight = Math.max(0, queue.deletedInFlight + sign);
    }
  }

  private static boolean isKept(QueueState queue, long now) {
    return queue.paused || queue.holdsJobs() || queue.hasWaitToKeep(now);
  }

  private static byte[] key(QueueState queue) {
    return Table.QUEUE.key().text(queue.name).toBytes();
  }

  private QueueState create(String name, boolean stored) {
    return new QueueState(
        store,
        name,
        stored,
        () -> Math.max(64, Math.min(1_024, HEAD_ENTRIES / Math.max(1, holdingJobs))));
  }
}
