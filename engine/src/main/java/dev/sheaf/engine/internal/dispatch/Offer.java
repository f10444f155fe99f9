package dev.sheaf.engine.internal.dispatch;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.sheaf.engine.internal.v1.V1Messages;
import dev.sheaf.protocol.internal.wire.Frame;
import dev.sheaf.protocol.internal.wire.In;
import dev.sheaf.protocol.internal.wire.Out;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A summary of a shard's ready jobs, for the dispatcher. Each replaces the one before.
 *
 * @param lastGrant the last grant that it has answered
 */
public record Offer(int shard, long lastGrant, List<Supply> queues, Intake intake) {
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

  /** What has happened in a queue since the last offer. */
  public record Activity(
      @JsonProperty("n") long arrivals,
      @JsonProperty("r") long runs,
      @JsonProperty("ms") long runMs) {}

  /**
   * One queue.
   *
   * @param marks the first 8 ready jobs, those at doubling ranks, and the last; none if paused
   * @param running jobs that workers have been running for some seconds
   * @param large the first and last ready job with a large payload, which {@code marks} leaves out
   */
  public record Supply(
      @JsonProperty("q") String queue,
      boolean paused,
      @JsonProperty("m") List<Mark> marks,
      @JsonProperty("r") int running,
      @JsonProperty("a") Activity activity,
      @JsonProperty("l") @Nullable List<Mark> large) {
    public List<Mark> lane(boolean ofLarge) {
      return ofLarge ? Objects.requireNonNullElse(large, List.of()) : marks;
    }

    public int ready(boolean ofLarge) {
      List<Mark> lane = lane(ofLarge);
      return lane.isEmpty() ? 0 : lane.get(lane.size() - 1).rank + 1;
    }

    public int ready() {
      return ready(false) + ready(true);
    }
  }

  public static Offer decode(byte @Nullable [] message) {
    return Frame.OFFER.decode(message, Offer.class, V1Messages::readOffer);
  }

  public byte[] encode() {
    return Frame.OFFER.encode(this);
  }
}
