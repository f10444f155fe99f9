package dev.sheaf.engine.internal.dispatch;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.sheaf.engine.internal.v1.V1Messages;
import dev.sheaf.protocol.internal.wire.Frame;
import dev.sheaf.protocol.internal.wire.In;
import dev.sheaf.protocol.internal.wire.Out;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A summary of a shard's ready jobs, for the dispatcher. Each replaces the one before.
 *
 * @param lastGrant the last grant that it has answered
 * @param firstGrant the first of the grants whose jobs this offer's activity counts, or 0
 * @param sentAt by the shard's own clock; only the shard interprets it
 */
public record Offer(
    int shard, long lastGrant, List<Supply> queues, Intake intake, long firstGrant, long sentAt) {
  /**
   * How a shard keeps up with its enqueues.
   *
   * @param delayMs how long the enqueues that the shard folded lately had waited, at worst
   * @param behind whether they pile up between the routers and the shard
   */
  public record Intake(long delayMs, boolean behind) {
    public static final Intake PROMPT = new Intake(0, false);
  }

  /**
   * A sample of a queue's ready jobs: the one at place {@code rank}, from 0, in order of deadline.
   * Of two with one deadline, the lower serial is older and goes first.
   */
  public record Mark(int rank, long deadline, long serial) {
    @JsonCreator
    static Mark unpack(byte[] bytes) {
      In in = new In(bytes);
      return new Mark(in.count(), in.number(), in.number());
    }

    /**
     * Has no tags: with them, the offer of a shard at its limit of queues would outgrow a record.
     */
    @JsonValue
    byte[] pack() {
      return new Out(32).number(rank).number(deadline).number(serial).toBytes();
    }
  }

  /** What has happened in a queue since the last offer. The last two count leases. */
  public record Activity(
      @JsonProperty("n") long arrivals,
      @JsonProperty("r") long runs,
      @JsonProperty("ms") long runMs,
      @JsonProperty("j") long jobs,
      @JsonProperty("i") long items) {}

  /**
   * The jobs of one lane that their shard would lease now.
   *
   * @param marks the first 8, those at doubling ranks, and the last
   * @param weight of the tenants that have those jobs
   * @param fresh how many of the first jobs are each the first of a tenant that had none
   * @param passed the earliest deadline of the tenants that are ahead of their share, or 0
   */
  public record Ready(
      @JsonProperty("l") Lane lane,
      @JsonProperty("m") List<Mark> marks,
      @JsonProperty("w") long weight,
      @JsonProperty("f") int fresh,
      @JsonProperty("p") long passed) {
    public Ready(Lane lane, List<Mark> marks) {
      this(lane, marks, 0, 0, 0);
    }

    public int size() {
      return marks.isEmpty() ? 0 : marks.get(marks.size() - 1).rank + 1;
    }

    /** With no more than this many marks, of which one is the last. */
    public Ready thinned(int most) {
      if (marks.size() <= most) {
        return this;
      }
      List<Mark> kept =
          IntStream.range(0, most)
              .mapToObj(i -> marks.get(i * (marks.size() - 1) / (most - 1)))
              .toList();
      return new Ready(lane, kept, weight, fresh, passed);
    }
  }

  /**
   * What a shard keeps about a queue for every dispatcher to come. Each time is what is left of it.
   *
   * @param untenantedMs a throttle of just the jobs that have no tenant
   * @param owedMs how long a rate of items needs to make up for the last batch
   * @param tenantsHeld whether some tenant's jobs are not offered, because of its own limit
   */
  public record Restraints(
      @JsonProperty("t") long throttledMs,
      @JsonProperty("u") long untenantedMs,
      @JsonProperty("o") long owedMs,
      @JsonProperty("h") boolean tenantsHeld) {
    public static final Restraints NONE = new Restraints(0, 0, 0, false);
  }

  /**
   * One queue.
   *
   * @param lanes those that have jobs; none if paused
   * @param running jobs that workers have been running for some seconds
   */
  public record Supply(
      @JsonProperty("q") String queue,
      boolean paused,
      @JsonProperty("l") List<Ready> lanes,
      @JsonProperty("r") int running,
      @JsonProperty("a") Activity activity,
      @JsonProperty("f") long inFlight,
      @JsonProperty("x") @Nullable Restraints restraints) {
    public long ready() {
      return lanes.stream().mapToLong(Ready::size).sum();
    }
  }

  public static Offer decode(byte @Nullable [] message) {
    return Frame.OFFER.decode(message, Offer.class, V1Messages::readOffer);
  }

  public byte[] encode() {
    return Frame.OFFER.encode(this);
  }
}
