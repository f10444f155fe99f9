package dev.sheaf.engine.internal.dispatch;

import dev.sheaf.protocol.internal.wire.Versioned;
import dev.sheaf.protocol.internal.wire.WorkRequest;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Leaves a grant of one job with each shard while a queue is empty and a worker is idle. The next
 * job is then delivered in the commit that makes it, with no offer and no grant in between.
 *
 * <p>All of a worker's may be used at once. So it gets no more than the jobs that it wants ahead,
 * and they count against nothing.
 */
final class StandingGrants {
  /** Each costs a message a shard a second, so only so many queues have them. */
  private static final int MOST_QUEUES = 8;

  private static final long REMEMBER_MS = 60_000;

  /** A queue whose jobs come closer together than this gets none: it does better in bulk. */
  private static final long QUIET_MS = 15;

  /** After a withdrawal, or a worker that is busy on and off would cause a stream of them. */
  private static final long REST_MS = 200;

  /** {@code request} is the one that it was made for. */
  private record Stand(WorkerBook worker, WorkRequest request, long sentAt, boolean maybeUsed) {}

  private static final class Watched {
    /** By shard. */
    final @Nullable Stand[] stands;

    long activeAt;
    long withdrawnAt;

    Watched(int shards) {
      stands = new Stand[shards];
    }

    /** Until it may get new ones. */
    long waitMs(long now) {
      return Math.max(
          0, Math.max(QUIET_MS - Math.abs(now - activeAt), REST_MS - Math.abs(now - withdrawnAt)));
    }
  }

  private final List<ShardBook> shards;
  private final FlowControl flow;
  private final BiConsumer<ShardBook, Grant> sender;
  private final Map<String, Watched> queues = new LinkedHashMap<>();
  private long dueAt = Long.MAX_VALUE;
  private long stood;

  StandingGrants(List<ShardBook> shards, FlowControl flow, BiConsumer<ShardBook, Grant> sender) {
    this.shards = shards;
    this.flow = flow;
    this.sender = sender;
  }

  /** For each queue of each offer. */
  void hear(ShardBook shard, Offer.Supply supply, long now) {
    if (supply.activity().arrivals() == 0 && supply.lanes().isEmpty()) {
      return;
    }
    if (!queues.containsKey(supply.queue()) && queues.size() == MOST_QUEUES) {
      queues.values().removeIf(StandingGrants::hasNone);
    }
    if (queues.containsKey(supply.queue()) || queues.size() < MOST_QUEUES) {
      Watched queue = queues.computeIfAbsent(supply.queue(), unused -> new Watched(shards.size()));
      queue.activeAt = now;
      Stand stand = queue.stands[shard.number];
      if (stand != null && !stand.maybeUsed) {
        stand.worker.owesWord |= stand.worker.request.equals(stand.request);
        queue.stands[shard.number] = new Stand(stand.worker, stand.request, stand.sentAt, true);
      }
    }
  }

  /** Whether a queue has gone quiet since the last review. */
  boolean isDue(long now) {
    return now >= dueAt;
  }

  /** Whether some queue has standing grants, or could get them. */
  boolean needsWorkers(long now) {
    return queues.values().stream().anyMatch(queue -> queue.waitMs(now) == 0 || !hasNone(queue));
  }

  /** Ends each round of matching. {@code reachable} are the workers that want any job. */
  void review(List<WorkerBook> reachable, long now) {
    dueAt = Long.MAX_VALUE;
    Map<WorkerBook, Integer> room = new LinkedHashMap<>();
    for (WorkerBook worker : needsWorkers(now) ? reachable : List.<WorkerBook>of()) {
      WorkRequest request = worker.request;
      if (request.idle() > 0
          && request.ahead() > 0
          && request.worker().protocol() > Versioned.FIRST) {
        room.put(worker, request.ahead());
      }
    }
    queues.forEach((name, queue) -> withdrawUnsafe(name, queue, room, now));
    queues
        .values()
        .removeIf(queue -> Math.abs(now - queue.activeAt) > REMEMBER_MS && hasNone(queue));
    queues.forEach(
        (name, queue) -> {
          if (queue.waitMs(now) > 0) {
            dueAt = Math.min(dueAt, now + queue.waitMs(now));
          } else if (Math.abs(now - queue.activeAt) <= REMEMBER_MS && flow.isFree(name)) {
            renew(name, queue, room, now);
          }
        });
  }

  /** Takes those that may stay out of their workers' room. */
  private void withdrawUnsafe(String name, Watched queue, Map<WorkerBook, Integer> room, long now) {
    for (ShardBook shard : shards) {
      Stand stand = queue.stands[shard.number];
      if (stand == null) {
        continue;
      }
      if (Math.abs(now - stand.sentAt) > Grant.STANDS_MS
          || room.getOrDefault(stand.worker, 0) == 0
          || stand.worker.request.mailbox() != stand.request.mailbox()
          || !flow.isFree(name)) {
        queue.stands[shard.number] = null;
        queue.withdrawnAt = now;
        sender.accept(shard, Grant.standing(stand.request, name, 0, 0));
      } else {
        room.merge(stand.worker, -1, Integer::sum);
      }
    }
  }

  /** The idle workers take turns, shard by shard. */
  private void renew(String name, Watched queue, Map<WorkerBook, Integer> room, long now) {
    List<WorkerBook> idle = null;
    for (ShardBook shard : shards) {
      Stand old = queue.stands[shard.number];
      if (shard.silent || (old != null && !old.maybeUsed && isOfThisSecond(old.sentAt, now))) {
        continue;
      }
      idle = idle != null ? idle : idleFor(name, room.keySet());
      WorkerBook holder = old == null ? null : old.worker;
      WorkerBook worker =
          idle.stream()
              .filter(each -> each.equals(holder) || room.getOrDefault(each, 0) > 0)
              .min(Comparator.comparingLong(each -> each.lastStood))
              .orElse(null);
      if (worker == null) {
        continue;
      }
      if (holder != null) {
        room.merge(holder, 1, Integer::sum);
      }
      room.merge(worker, -1, Integer::sum);
      worker.lastStood = ++stood;
      queue.stands[shard.number] = new Stand(worker, worker.request, now, false);
      sender.accept(shard, Grant.standing(worker.request, name, 1, worker.askedAt(now)));
    }
  }

  /** Renewals go by the second, so that they share a commit. */
  private static boolean isOfThisSecond(long time, long now) {
    return time / WorkRequest.REPEAT_MS == now / WorkRequest.REPEAT_MS;
  }

  /** A slot that the matching has left idle shows that the queue has nothing on offer. */
  private static List<WorkerBook> idleFor(String queue, Set<WorkerBook> workers) {
    return workers.stream()
        .filter(worker -> !worker.owesWord && worker.request.idle() > worker.expected())
        .filter(
            worker -> worker.request.queues().isEmpty() || worker.request.queues().contains(queue))
        .toList();
  }

  private static boolean hasNone(Watched queue) {
    return Stream.of(queue.stands).allMatch(Objects::isNull);
  }
}
