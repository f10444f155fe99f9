package dev.sheaf.engine.internal.shard.state;

import dev.sheaf.engine.internal.dispatch.Lane;
import dev.sheaf.engine.internal.dispatch.Offer;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/** A lane of jobs that have no tenant, by deadline. */
final class ReadyJobs implements ReadyLane {
  private final Lane lane;
  private final TimeIndex index;
  private final DeadlineCounts counts;

  ReadyJobs(BufferedStore store, String queue, Lane lane, boolean stored, IntSupplier capacity) {
    String name = Scope.of(queue, lane, "");
    this.lane = lane;
    counts = new DeadlineCounts(store, name, stored);
    index =
        new TimeIndex(store, Table.READY.key().text(name).toBytes(), counts.total() == 0, capacity);
  }

  @Override
  public TimeIndex.@Nullable Entry first() {
    return counts.total() == 0 ? null : index.first();
  }

  @Override
  public Offer.@Nullable Ready offer() {
    return counts.total() == 0
        ? null
        : new Offer.Ready(lane, Marks.of(index.head(), counts, counts.total()));
  }

  @Override
  public long earliestDeadline() {
    TimeIndex.Entry first = first();
    return first == null ? 0 : first.at();
  }

  void move(long serial, long from, long to) {
    index.move(serial, from, to);
    counts.move(from, to);
  }

  void flush() {
    counts.flush();
  }
}
