package dev.sheaf.engine.internal.dispatch;

import java.util.List;

/** A walk through the jobs that one shard offers in one lane, the most urgent first. */
final class OfferCursor implements Comparable<OfferCursor> {
  final int shard;
  final Lane lane;
  private final List<Offer.Mark> marks;
  private final int ready;
  private int rank;
  private int mark;
  private long deadline;
  private long serial;

  OfferCursor(int shard, Offer.Supply supply, boolean large, int alreadyGranted) {
    this.shard = shard;
    this.lane = new Lane(supply.queue(), large);
    this.marks = supply.lane(large);
    this.ready = supply.ready(large);
    advance(alreadyGranted);
  }

  int remaining() {
    return ready - rank;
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
