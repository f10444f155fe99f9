package dev.sheaf.engine.internal.dispatch;

import dev.sheaf.protocol.internal.wire.WaitReason;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One round of giving the most urgent jobs to the workers that want them, in turn. */
final class Matching {
  /** What the dispatcher keeps about queues from one round to the next. */
  interface Queues {
    /** The same object throughout a round. */
    Allowance allowance(String queue);

    Shares shares(String queue, boolean large);
  }

  /** The jobs of one shard's lane that go to one worker. */
  record Share(WorkerBook worker, int shard, String queue, Lane lane) {}

  /** {@code rank} is that of its {@link Source}. */
  record Amount(int jobs, long rank) {
    Amount plus(Amount later) {
      return new Amount(jobs + later.jobs, rank);
    }
  }

  private static final class Want {
    final WorkerBook worker;
    int jobs;

    Want(WorkerBook worker, int jobs) {
      this.worker = worker;
      this.jobs = jobs;
    }
  }

  private final Queues queues;
  private final Map<String, Source> small = new HashMap<>();
  private final Map<String, Source> large = new HashMap<>();
  private final Map<WorkerBook, Integer> roomForLarge = new HashMap<>();
  private final Map<Share, Amount> shares = new LinkedHashMap<>();
  private final ArrayDeque<Want> idle = new ArrayDeque<>();
  private final ArrayDeque<Want> ahead = new ArrayDeque<>();

  Matching(Queues queues) {
    this.queues = queues;
  }

  void offer(OfferCursor cursor) {
    if (cursor.remaining() <= 0) {
      return;
    }
    Allowance allowance = queues.allowance(cursor.queue);
    boolean isLarge = cursor.ready.lane().isLarge();
    if (allowance.jobs == 0) {
      allowance.leftJobs = true;
    } else if (cursor.ready.lane().hasTenants() || !allowance.untenantedThrottled) {
      (isLarge ? large : small)
          .computeIfAbsent(
              cursor.queue, queue -> new Source(allowance, queues.shares(queue, isLarge)))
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
  Map<Share, Amount> shares() {
    serve(idle);
    serve(ahead);
    return shares;
  }

  private void serve(ArrayDeque<Want> turns) {
    while (!turns.isEmpty() && hasSupply()) {
      Want want = turns.remove();
      List<String> wanted = want.worker.request.queues();
      int room =
          large.isEmpty() ? 0 : roomForLarge.computeIfAbsent(want.worker, WorkerBook::roomForLarge);
      Source source = mostUrgent(small, wanted, room > 0 ? mostUrgent(large, wanted, null) : null);
      if (source != null) {
        want.jobs -= give(source, want, room);
        if (want.jobs > 0) {
          turns.add(want);
        }
      }
    }
  }

  /** One worker's turn. Returns how many jobs it got. */
  private int give(Source source, Want want, int room) {
    OfferCursor cursor = source.next();
    Allowance allowance = source.allowance;
    Lane lane = cursor.ready.lane();
    int jobs = 0;
    if (allowance.busyShards.contains(cursor.shard)) {
      // It is this shard's turn, so the others wait with it.
      allowance.limit(0, WaitReason.RATE);
    } else {
      int most = (int) Math.min(allowance.jobs, Math.min(want.jobs, cursor.remaining()));
      // A worker that wants very many jobs takes several in one turn, to keep the round short. Its
      // own buffer puts them back in order of deadline.
      jobs = lane.isLarge() || cursor.isFresh() ? 1 : 1 + most / 64;
      shares.merge(
          new Share(want.worker, cursor.shard, cursor.queue, lane),
          new Amount(jobs, source.rank()),
          Amount::plus);
      if (lane.isLarge()) {
        roomForLarge.put(want.worker, room - jobs);
      }
      source.take(cursor, jobs);
      allowance.jobs -= jobs;
    }
    if (source.isEmpty()) {
      (lane.isLarge() ? large : small).remove(cursor.queue);
    }
    if (allowance.jobs == 0) {
      allowance.leftJobs = small.containsKey(cursor.queue) || large.containsKey(cursor.queue);
      small.remove(cursor.queue);
      large.remove(cursor.queue);
    }
    return jobs;
  }

  private static @Nullable Source mostUrgent(
      Map<String, Source> supply, List<String> queues, @Nullable Source rival) {
    Source best = rival;
    for (String name : queues.isEmpty() ? supply.keySet() : queues) {
      Source source = supply.get(name);
      if (source != null && (best == null || source.compareTo(best) < 0)) {
        best = source;
      }
    }
    return best;
  }
}
