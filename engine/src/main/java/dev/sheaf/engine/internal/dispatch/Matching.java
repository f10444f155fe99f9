package dev.sheaf.engine.internal.dispatch;

import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/** One round of giving the most urgent jobs to the workers that want them, in turn. */
final class Matching {
  /** The jobs of one shard's lane that go to one worker. */
  record Share(WorkerBook worker, int shard, Lane lane) {}

  private static final class Want {
    final WorkerBook worker;
    int jobs;

    Want(WorkerBook worker, int jobs) {
      this.worker = worker;
      this.jobs = jobs;
    }
  }

  private final Map<String, PriorityQueue<OfferCursor>> small = new HashMap<>();
  private final Map<String, PriorityQueue<OfferCursor>> large = new HashMap<>();
  private final Map<WorkerBook, Integer> roomForLarge = new HashMap<>();
  private final Map<Share, Integer> shares = new LinkedHashMap<>();
  private final ArrayDeque<Want> idle = new ArrayDeque<>();
  private final ArrayDeque<Want> ahead = new ArrayDeque<>();

  void offer(OfferCursor cursor) {
    if (cursor.remaining() > 0) {
      lanesLike(cursor)
          .computeIfAbsent(cursor.lane.queue(), unused -> new PriorityQueue<>())
          .add(cursor);
    }
  }

  boolean hasSupply() {
    return !small.isEmpty() || !large.isEmpty();
  }

  /** Workers take their turns in the order of these calls. */
  void want(WorkerBook worker, int idleSlots, int aheadJobs) {
    if (idleSlots > 0) {
      idle.add(new Want(worker, idleSlots));
    }
    if (aheadJobs > 0) {
      ahead.add(new Want(worker, aheadJobs));
    }
  }

  /**
   * Idle slots are served first, so that no job waits in one worker's buffer while another worker
   * could start it.
   */
  Map<Share, Integer> shares() {
    serve(idle);
    serve(ahead);
    return shares;
  }

  private void serve(ArrayDeque<Want> turns) {
    while (!turns.isEmpty() && hasSupply()) {
      Want want = turns.remove();
      List<String> queues = want.worker.request.queues();
      int room =
          large.isEmpty() ? 0 : roomForLarge.computeIfAbsent(want.worker, WorkerBook::roomForLarge);
      PriorityQueue<OfferCursor> queue =
          mostUrgent(small, queues, room > 0 ? mostUrgent(large, queues, null) : null);
      if (queue == null) {
        continue;
      }
      OfferCursor cursor = queue.remove();
      // A worker that wants very many jobs takes several in one turn, to keep the round short. Its
      // own buffer puts them back in order of deadline.
      int jobs = 1 + Math.min(want.jobs, cursor.remaining()) / 64;
      if (cursor.lane.large()) {
        jobs = 1;
        roomForLarge.put(want.worker, room - 1);
      }
      shares.merge(new Share(want.worker, cursor.shard, cursor.lane), jobs, Integer::sum);
      cursor.advance(jobs);
      if (cursor.remaining() > 0) {
        queue.add(cursor);
      } else if (queue.isEmpty()) {
        lanesLike(cursor).remove(cursor.lane.queue());
      }
      want.jobs -= jobs;
      if (want.jobs > 0) {
        turns.add(want);
      }
    }
  }

  private Map<String, PriorityQueue<OfferCursor>> lanesLike(OfferCursor cursor) {
    return cursor.lane.large() ? large : small;
  }

  private static @Nullable PriorityQueue<OfferCursor> mostUrgent(
      Map<String, PriorityQueue<OfferCursor>> supply,
      List<String> queues,
      @Nullable PriorityQueue<OfferCursor> rival) {
    PriorityQueue<OfferCursor> best = rival;
    for (String name : queues.isEmpty() ? supply.keySet() : queues) {
      PriorityQueue<OfferCursor> queue = supply.get(name);
      if (queue != null && (best == null || queue.element().compareTo(best.element()) < 0)) {
        best = queue;
      }
    }
    return best;
  }
}
