package dev.sheaf.engine.internal.dispatch;

import dev.sheaf.protocol.internal.wire.QueueView;
import java.util.List;

/** A walk through the jobs that one shard offers in one lane, the most urgent first. */
final class OfferCursor implements Comparable<OfferCursor> {
  final int shard;
  final String queue;
  final Offer.Ready ready;
  private final List<Offer.Mark> marks;
  private int rank;
  private int mark;
  private long deadline;
  private long serial;

  OfferCursor(int shard, String queue, Offer.Ready ready, int alreadyGranted) {
    this.shard = shard;
    this.queue = queue;
    this.ready = ready;
    this.marks = ready.marks();
    advance(alreadyGranted);
  }

  /** Whether its next job is the first of a tenant that had none. */
  boolean isFresh() {
    return rank < ready.fresh();
  }

  /**
   * The earliest deadline behind it, which is not its next job's if that is another tenant's turn.
   */
  long urgency() {
    return QueueView.earlier(deadline, ready.passed());
  }

  long serial() {
    return serial;
  }

  int remaining() {
    return ready.size() - rank;
  }

  /** Between two marks, deadlines are taken to be evenly spread. */
  void advance(int jobs) {
    rank += jobs;
    if (remaining() <= 0) {
      return;
    }
    while (marks.get(mark).rank() < rank) {
      mark++;
    }
    Offer.Mark next = marks.get(mark);
    Offer.Mark before = marks.get(Math.max(0, mark - 1));
    double back =
        next.rank() == before.rank()
            ? 0
            : (double) (next.rank() - rank) / (next.rank() - before.rank());
    deadline = next.deadline() - (long) (back * (next.deadline() - before.deadline()));
    serial = next.serial() - (long) (back * (next.serial() - before.serial()));
  }

  @Override
  public int compareTo(OfferCursor other) {
    return deadline != other.deadline
        ? Long.compare(deadline, other.deadline)
        : Long.compare(serial, other.serial);
  }
}
