package dev.sheaf.engine.internal.shard.state;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.sheaf.engine.internal.stage.Bucket;
import dev.sheaf.protocol.internal.config.Limit;
import dev.sheaf.protocol.internal.config.Rate;
import dev.sheaf.protocol.internal.wire.QueueView;
import dev.sheaf.protocol.internal.wire.TenantView;
import dev.sheaf.protocol.internal.wire.WaitReason;
import org.jspecify.annotations.Nullable;

/** One tenant in one queue, for as long as it has jobs ready or in flight, or a wait to keep. */
final class Tenant {
  /**
   * {@code ready} and {@code large} are the sizes of its lanes; {@code jobs} has all that are
   * ready.
   */
  record Stored(
      @JsonProperty("r") int ready,
      @JsonProperty("l") int large,
      @JsonProperty("j") long jobs,
      @JsonProperty("i") long items,
      @JsonProperty("f") int inFlight,
      @JsonProperty("t") long throttledUntil,
      @JsonProperty("b") @Nullable Bucket bucket) {
    static final Stored NEW = new Stored(0, 0, 0, 0, 0, 0, null);
  }

  /** Its rate goes on while an offer is answered. Each lease is still checked against it. */
  private static final long OFFER_AHEAD_MS = 50;

  final QueueState queue;
  final String name;
  TenantTurns.@Nullable Turn small;
  TenantTurns.@Nullable Turn large;
  long jobs;
  long items;
  int inFlight;
  long throttledUntil;

  /** Null if it is full. */
  @Nullable Bucket bucket;

  // Memory only.
  boolean stored;
  @Nullable WaitReason held;

  /** When time alone next changes its place, or lets it be forgotten; or 0. */
  long wakeAt;

  Tenant(QueueState queue, String name) {
    this.queue = queue;
    this.name = name;
  }

  /**
   * Works out {@link #held} and {@link #wakeAt}, and returns how many of its jobs may start now.
   */
  int room(Limit limit, long now) {
    int room =
        limit.concurrency() == 0 ? Integer.MAX_VALUE : Math.max(0, limit.concurrency() - inFlight);
    held = room == 0 ? WaitReason.CONCURRENCY : null;
    wakeAt = 0;
    Rate rate = limit.rate();
    if (rate == null) {
      bucket = null;
    } else {
      room = Math.min(room, roomUnder(rate, now));
    }
    if (now < throttledUntil) {
      held = WaitReason.THROTTLE;
      wakeAt = throttledUntil;
      return 0;
    }
    throttledUntil = 0;
    return room;
  }

  void spend(Rate rate, int itemsOfJob, long now) {
    bucket = bucket != null ? bucket : new Bucket(0);
    bucket.take(rate.ofItems() ? Math.max(1, itemsOfJob) : 1, rate, now);
  }

  /** As of the last call of {@link #room}. */
  boolean isWorthKeeping() {
    return jobs + inFlight + sizeOf(small) + sizeOf(large) > 0 || wakeAt != 0;
  }

  byte[] key() {
    return key(queue.name, name);
  }

  byte[] encode() {
    return Table.encode(
        new Stored(sizeOf(small), sizeOf(large), jobs, items, inFlight, throttledUntil, bucket));
  }

  TenantView view(int weight) {
    long deadline =
        QueueView.earlier(
            small == null ? 0 : small.earliestDeadline(),
            large == null ? 0 : large.earliestDeadline());
    return new TenantView(
        name,
        jobs,
        items,
        inFlight,
        deadline,
        weight,
        jobs > 0 || held == WaitReason.THROTTLE ? held : null);
  }

  static byte[] key(String queue, String name) {
    return Table.TENANT.key().text(queue).text(name).toBytes();
  }

  private int roomUnder(Rate rate, long now) {
    double tokens = bucket == null ? rate.burst() : bucket.tokens(rate, now);
    if (bucket != null) {
      boolean waiting = sizeOf(small) + sizeOf(large) > 0;
      bucket.setAwaited(waiting && held == null && now >= throttledUntil);
      if (tokens < 1 && waiting) {
        held = WaitReason.RATE;
        wakeAt = Math.max(now + 1, bucket.timeOf(1, rate));
      } else if (!waiting && tokens < rate.burst()) {
        wakeAt = Math.max(now + 1, bucket.timeOf((double) rate.burst(), rate));
      }
    }
    double cost = rate.ofItems() && jobs > 0 ? Math.max(1, (double) items / jobs) : 1;
    return tokens < 1 ? 0 : (int) Math.max(1, (tokens + OFFER_AHEAD_MS * rate.eachMs()) / cost);
  }

  private static int sizeOf(TenantTurns.@Nullable Turn turn) {
    return turn == null ? 0 : turn.size;
  }
}
