package dev.sheaf.engine.internal.dispatch;

import dev.sheaf.protocol.internal.wire.Frame;
import dev.sheaf.protocol.internal.wire.In;
import dev.sheaf.protocol.internal.wire.Out;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A shard's whole supply of work. Each replaces the one before.
 *
 * @param lastGrant the last grant that it has answered
 * @param intake how it keeps up with its enqueues
 */
public record Offer(int shard, long lastGrant, List<Supply> queues, Intake intake) {
  /**
   * Ends an offer, unless it is {@link #PROMPT}.
   *
   * @param delayMs how long the enqueues that the shard folded lately had waited, at worst
   * @param behind whether they pile up between the routers and the shard
   */
  public record Intake(long delayMs, boolean behind) {
    public static final Intake PROMPT = new Intake(0, false);
  }

  /** The job that is number {@code rank}, from 0, in a queue's order. Its serial is its age. */
  public record Mark(int rank, long deadline, long serial) {}

  /** What has happened in a queue since the last offer. */
  public record Activity(long arrivals, long runs, long runMs) {}

  /**
   * One queue.
   *
   * @param marks the first 8 ready jobs, those at doubling ranks, and the last; none if paused
   * @param running jobs that workers have been running for some seconds
   */
  public record Supply(
      String queue, boolean paused, List<Mark> marks, int running, Activity activity) {
    public int ready() {
      return marks.isEmpty() ? 0 : marks.get(marks.size() - 1).rank + 1;
    }
  }

  public static Offer decode(byte @Nullable [] message) {
    In in = Frame.OFFER.open(message);
    return new Offer(
        in.count(),
        in.number(),
        in.list(Offer::readSupply),
        in.hasMore() ? new Intake(in.number(), in.flag()) : Intake.PROMPT);
  }

  public byte[] encode() {
    Out out = Frame.OFFER.begin().number(shard).number(lastGrant).list(queues, Offer::writeSupply);
    return Frame.end(
        intake.equals(Intake.PROMPT) ? out : out.number(intake.delayMs).flag(intake.behind));
  }

  private static Supply readSupply(In in) {
    return new Supply(
        in.text(),
        in.flag(),
        in.list(i -> new Mark(i.count(), i.number(), i.number())),
        in.count(),
        new Activity(in.number(), in.number(), in.number()));
  }

  private static void writeSupply(Out out, Supply supply) {
    Activity activity = supply.activity;
    out.text(supply.queue)
        .flag(supply.paused)
        .list(
            supply.marks,
            (o, mark) -> o.number(mark.rank).number(mark.deadline).number(mark.serial))
        .number(supply.running)
        .number(activity.arrivals)
        .number(activity.runs)
        .number(activity.runMs);
  }
}
