package dev.sheaf.engine.internal.dispatch;

import dev.sheaf.protocol.internal.wire.WorkRequest;
import dev.sheaf.protocol.internal.wire.WorkerId;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Offers and work requests, with only what a test cares about. */
final class Snapshots {
  static final Offer.Activity QUIET = new Offer.Activity(0, 0, 0, 0, 0);

  private Snapshots() {}

  /** A queue with a ready job for each of these rising deadlines. */
  static Offer.Supply supply(String queue, long... deadlines) {
    List<Offer.Mark> marks =
        IntStream.range(0, deadlines.length)
            .mapToObj(rank -> new Offer.Mark(rank, deadlines[rank], rank + 1))
            .toList();
    return new Offer.Supply(
        queue, false, List.of(new Offer.Ready(Lane.PLAIN, marks)), 0, QUIET, 0, null);
  }

  /** A queue whose ready jobs have deadlines spread evenly from the first to the last. */
  static Offer.Supply backlog(String queue, int jobs, long first, long last) {
    List<Offer.Mark> marks =
        List.of(new Offer.Mark(0, first, 1), new Offer.Mark(jobs - 1, last, jobs));
    return new Offer.Supply(
        queue, false, List.of(new Offer.Ready(Lane.PLAIN, marks)), 0, QUIET, 0, null);
  }

  /** From a worker of four slots, whose mailbox has its own number. */
  static WorkRequest request(
      int worker, int idle, Map<Integer, Long> seenGrants, String... queues) {
    return new WorkRequest(
        new WorkerId(worker, 0),
        "default",
        worker,
        List.of(queues),
        4,
        idle,
        0,
        0,
        false,
        seenGrants,
        0,
        0);
  }
}
