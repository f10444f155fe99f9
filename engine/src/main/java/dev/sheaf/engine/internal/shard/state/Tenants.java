package dev.sheaf.engine.internal.shard.state;

import static java.util.Objects.requireNonNull;

import dev.sheaf.engine.internal.dispatch.Lane;
import dev.sheaf.protocol.internal.config.QueueLimits;
import dev.sheaf.protocol.internal.config.Rate;
import dev.sheaf.protocol.internal.enqueue.Policy;
import dev.sheaf.protocol.internal.wire.In;
import dev.sheaf.protocol.internal.wire.Tagged;
import dev.sheaf.protocol.internal.wire.TenantView;
import dev.sheaf.protocol.internal.wire.WaitReason;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A shard's tenants. All are stored, and those in memory take turns. Normally that is all of them.
 * If they do not fit, the one that has gone longest without a change makes room, and the others are
 * read in rotation, so that each still gets turns.
 *
 * <p>A change only notes the tenant. Call {@link #settle} before reading a lane.
 */
public final class Tenants {
  /** Roughly the heap that one takes. */
  private static final int TENANT_BYTES = 800;

  /** How many ready jobs, of all tenants together, are kept in memory. */
  private static final int HEAD_ENTRIES = 16_384;

  /** A resume looks at no more stored tenants than this, or it could outlast its transaction. */
  private static final int MOST_SEARCHED = 250_000;

  private static final int SLICE = 1_000;
  private static final int ROTATED_AT_ONCE = 100;
  private static final long ROTATE_EVERY_MS = 100;

  private final BufferedStore store;
  private final Queues queues;
  private final Function<String, QueueLimits> limits;
  private final long most;

  /** The one that has gone longest without a change is first. */
  private final Set<Tenant> resident = new LinkedHashSet<>();

  private final Set<Tenant> unplaced = new LinkedHashSet<>();
  private final Set<Tenant> unstored = new LinkedHashSet<>();
  private final NavigableSet<Tenant> waking =
      new TreeSet<>(
          Comparator.<Tenant>comparingLong(tenant -> tenant.wakeAt)
              .thenComparing(tenant -> tenant.name)
              .thenComparing(tenant -> tenant.queue.name));

  /** Where reading goes on; null if all are in memory. */
  private byte @Nullable [] cursor = Table.TENANT.key().toBytes();

  private boolean evictedSinceStart;
  private long rotatedAt;

  Tenants(
      BufferedStore store, Queues queues, Function<String, QueueLimits> limits, long heapBytes) {
    this.store = store;
    this.queues = queues;
    this.limits = limits;
    this.most = Math.max(3, heapBytes / TENANT_BYTES);
  }

  /** Does a slice of what time calls for. Returns whether there was any. */
  public boolean tick(long now) {
    boolean read =
        cursor != null && (resident.size() < most || Math.abs(now - rotatedAt) >= ROTATE_EVERY_MS);
    if (read) {
      rotatedAt = now;
      read(
          (int)
              Math.min(
                  SLICE, Math.max(most - resident.size(), Math.min(ROTATED_AT_ONCE, most / 2))));
    }
    for (int i = 0; i < SLICE && !waking.isEmpty() && waking.first().wakeAt <= now; i++) {
      unplaced.add(requireNonNull(waking.pollFirst()));
    }
    boolean any = !unplaced.isEmpty();
    if (any) {
      queues.noteNews();
    }
    settle(now);
    return any;
  }

  /** Gives the tenants that have changed their places in their lanes. */
  public void settle(long now) {
    if (unplaced.isEmpty()) {
      return;
    }
    for (Tenant tenant : unplaced) {
      QueueLimits ofQueue = limits.apply(tenant.queue.name);
      waking.remove(tenant);
      int room = tenant.room(ofQueue.limitOf(tenant.name), now);
      int weight = ofQueue.weightOf(tenant.name);
      if (tenant.small != null) {
        tenant.queue.turns.place(tenant.small, weight, room, tenant.held);
      }
      if (tenant.large != null) {
        tenant.queue.largeTurns.place(tenant.large, weight, room, tenant.held);
      }
      if (tenant.wakeAt != 0) {
        waking.add(tenant);
      } else if (!tenant.isWorthKeeping()) {
        unstored.add(tenant);
      }
    }
    unplaced.clear();
  }

  /** Counts a start against the job's tenant. Returns whether that is under a rate. */
  public boolean started(StoredJob job, long now) {
    Tenant tenant = changing(job.policy);
    boolean large = job.policy.large() != null;
    (large ? tenant.queue.largeTurns : tenant.queue.turns).charge(turnOf(tenant, large));
    Rate rate = limits.apply(tenant.queue.name).limitOf(tenant.name).rate();
    if (rate != null) {
      tenant.spend(rate, job.items, now);
    }
    return rate != null;
  }

  public void throttle(Policy policy, long until) {
    Tenant tenant = changing(policy);
    tenant.throttledUntil = Math.max(tenant.throttledUntil, until);
  }

  public void liftThrottles(QueueState queue) {
    if (cursor != null) {
      readThrottled(queue);
    }
    for (Tenant tenant : queue.tenants.values()) {
      if (tenant.throttledUntil != 0) {
        tenant.throttledUntil = 0;
        changing(tenant);
      }
    }
  }

  /** To be called when the queue's limits have changed. */
  public void reconsider(QueueState queue) {
    unplaced.addAll(queue.tenants.values());
  }

  /** What holds the tenant of a job with this policy, if anything does. */
  public @Nullable WaitReason held(QueueState queue, String name, long now) {
    settle(now);
    Tenant tenant = queue.tenants.get(name);
    return tenant == null ? null : tenant.held;
  }

  /** The largest backlogs, and then that of the jobs with no tenant if there are any. */
  public List<TenantView> largest(QueueState queue, long now) {
    settle(now);
    QueueLimits ofQueue = limits.apply(queue.name);
    List<TenantView> views =
        queue.tenants.values().stream()
            .filter(Tenant::isWorthKeeping)
            .sorted(
                Comparator.<Tenant>comparingLong(tenant -> -tenant.jobs)
                    .thenComparing(tenant -> tenant.name))
            .limit(TenantView.LISTED)
            .map(tenant -> tenant.view(ofQueue.weightOf(tenant.name)))
            .collect(Collectors.toCollection(ArrayList::new));
    TenantView rest = queue.untenanted(now);
    if (rest.jobs() + rest.inFlight() > 0) {
      views.add(rest);
    }
    return views;
  }

  void reindex(Policy policy, long serial, IndexEntries from, IndexEntries to) {
    Tenant tenant = changing(policy);
    tenant.jobs += to.readyJobs() - from.readyJobs();
    tenant.items += to.readyItems() - from.readyItems();
    tenant.inFlight += (to.leased() ? 1 : 0) - (from.leased() ? 1 : 0);
    if (from.rank() != to.rank()) {
      boolean large = policy.large() != null;
      TenantTurns.Turn turn = turnOf(tenant, large);
      turn.size +=
          (to.rank() != IndexEntries.NOWHERE ? 1 : 0)
              - (from.rank() != IndexEntries.NOWHERE ? 1 : 0);
      turn.jobs.move(serial, from.rank(), to.rank());
      (large ? tenant.queue.largeTurns : tenant.queue.turns).counts.move(from.rank(), to.rank());
    }
  }

  void flush(long now) {
    settle(now);
    for (Tenant tenant : unstored) {
      if (tenant.isWorthKeeping()) {
        store.set(tenant.key(), tenant.encode(), tenant.stored);
        tenant.stored = true;
      } else {
        if (tenant.stored) {
          store.delete(tenant.key());
        }
        forget(tenant);
      }
    }
    unstored.clear();
    while (resident.size() > most) {
      forget(resident.iterator().next());
      evictedSinceStart = true;
      cursor = cursor != null ? cursor : Table.TENANT.key().toBytes();
      queues.noteNews();
    }
  }

  /** Reads up to this many that are not in memory. */
  private void read(int wanted) {
    byte[] start = Table.TENANT.key().toBytes();
    byte[] from = requireNonNull(cursor);
    if (Arrays.equals(from, start)) {
      evictedSinceStart = false;
    }
    List<Map.Entry<byte[], byte[]>> entries = new ArrayList<>();
    store.scan(
        from,
        Table.after(start),
        false,
        (key, value) -> entries.add(Map.entry(key, value)) && entries.size() <= wanted);
    cursor =
        entries.size() > wanted
            ? entries.remove(wanted).getKey()
            : evictedSinceStart ? start : null;
    for (Map.Entry<byte[], byte[]> entry : entries) {
      In key = new In(entry.getKey(), 1, entry.getKey().length);
      QueueState queue = queues.get(key.text());
      String name = key.text();
      if (!queue.tenants.containsKey(name)) {
        admit(queue, name, entry.getValue());
      }
    }
  }

  private void readThrottled(QueueState queue) {
    byte[] start = Table.TENANT.key().text(queue.name).toBytes();
    Map<String, byte[]> throttled = new HashMap<>();
    int[] left = {MOST_SEARCHED};
    store.scan(
        start,
        Table.after(start),
        false,
        (key, value) -> {
          if (Tagged.read(Table.open(value), Tenant.Stored.class).throttledUntil() != 0) {
            throttled.put(new In(key, start.length, key.length).text(), value);
          }
          return --left[0] > 0 && throttled.size() < HEAD_ENTRIES;
        });
    throttled.keySet().removeAll(queue.tenants.keySet());
    throttled.forEach((name, value) -> admit(queue, name, value));
  }

  private Tenant changing(Policy policy) {
    QueueState queue = queues.get(policy.queue());
    String name = requireNonNull(policy.tenant());
    Tenant tenant = queue.tenants.get(name);
    return changing(
        tenant != null
            ? tenant
            : admit(queue, name, cursor == null ? null : store.get(Tenant.key(queue.name, name))));
  }

  private Tenant changing(Tenant tenant) {
    unplaced.add(tenant);
    if (unstored.add(tenant)) {
      resident.remove(tenant);
      resident.add(tenant);
    }
    return tenant;
  }

  private Tenant admit(QueueState queue, String name, byte @Nullable [] value) {
    Tenant.Stored stored =
        value == null ? Tenant.Stored.NEW : Tagged.read(Table.open(value), Tenant.Stored.class);
    Tenant tenant = new Tenant(queue, name);
    tenant.stored = value != null;
    tenant.small = stored.ready() == 0 ? null : newTurn(tenant, Lane.TENANTS, stored.ready());
    tenant.large = stored.large() == 0 ? null : newTurn(tenant, Lane.LARGE_TENANTS, stored.large());
    tenant.jobs = stored.jobs();
    tenant.items = stored.items();
    tenant.inFlight = stored.inFlight();
    tenant.throttledUntil = stored.throttledUntil();
    tenant.bucket = stored.bucket();
    queue.tenants.put(name, tenant);
    resident.add(tenant);
    unplaced.add(tenant);
    return tenant;
  }

  private void forget(Tenant tenant) {
    resident.remove(tenant);
    waking.remove(tenant);
    tenant.queue.tenants.remove(tenant.name);
    if (tenant.small != null) {
      tenant.queue.turns.remove(tenant.small);
    }
    if (tenant.large != null) {
      tenant.queue.largeTurns.remove(tenant.large);
    }
  }

  private TenantTurns.Turn turnOf(Tenant tenant, boolean large) {
    if (large) {
      tenant.large = tenant.large != null ? tenant.large : newTurn(tenant, Lane.LARGE_TENANTS, 0);
      return tenant.large;
    }
    tenant.small = tenant.small != null ? tenant.small : newTurn(tenant, Lane.TENANTS, 0);
    return tenant.small;
  }

  private TenantTurns.Turn newTurn(Tenant tenant, Lane lane, int size) {
    return new TenantTurns.Turn(
        store, Scope.of(tenant.queue.name, lane, tenant.name), size, this::headEntries);
  }

  private int headEntries() {
    return Math.max(2, Math.min(1_024, HEAD_ENTRIES / Math.max(1, resident.size())));
  }
}
