package dev.sheaf.engine.internal.dispatch;

/** A walk through the jobs that one shard offers in one queue, the most urgent first. */
final class OfferCursor implements Comparable<OfferCursor> {
  final int shard;
  private final Offer.Supply supply;
  private int rank;
  private int mark;
  private long deadline;
  private long serial;

  OfferCursor(int shard, Offer.Supply supply, int alreadyGranted) {
    this.shard = shard;
    this.supply = supply;
    advance(alreadyGranted);
  }

  String queue() {
    return supply.queue();
  }

  int remaining() {
    return supply.ready() - rank;
  }

  /** Between two marks, deadlines are taken to be evenly spread. */
  void advance(int jobs) {
    rank += jobs;
    if (remaining() <= 0) {
      return;
    }
    while (supply.marks().get(mark).rank() < rank) {
      mark++;
    }
    Offer.Mark next = supply.marks().get(mark);
    Offer.Mark before = supply.marks().get(Math.max(0, mark - 1));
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
