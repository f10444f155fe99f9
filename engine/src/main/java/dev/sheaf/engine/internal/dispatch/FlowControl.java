package dev.sheaf.engine.internal.dispatch;

import static java.util.Objects.requireNonNull;

import dev.sheaf.engine.internal.stage.Outlet;
import dev.sheaf.protocol.internal.config.Configuration;
import dev.sheaf.protocol.internal.config.Limit;
import dev.sheaf.protocol.internal.config.Rate;
import dev.sheaf.protocol.internal.wire.PacedWindow;
import dev.sheaf.protocol.internal.wire.WaitReason;
import dev.sheaf.protocol.internal.wire.WorkRequest;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What the dispatcher knows of each queue's limits, throttles and turns. None of it is stored. So a
 * limited queue gets nothing until every shard has answered a grant of this dispatcher's: from then
 * on, their offers count all that earlier dispatchers granted.
 */
final class FlowControl implements Matching.Queues {
  /** A queue counts as held for this long after its limit last kept a job waiting. */
  private static final long HELD_FOR_MS = 1_000;

  /** Sends a grant of no jobs. */
  interface Notices {
    void send(ShardBook shard, String queue, @Nullable WaitReason held);
  }

  private static final class Held {
    @Nullable WaitReason reason;
    @Nullable WaitReason told;
    long at;
    long toldAt;
  }

  private final List<ShardBook> shards;
  private final Outlet outlet;
  private final Notices notices;
  private final long startedAt;
  private final Map<String, Gate> gates = new HashMap<>();
  private final Map<String, Shares> smallShares = new HashMap<>();
  private final Map<String, Shares> largeShares = new HashMap<>();
  private final Map<String, Held> held = new TreeMap<>();
  private final Map<String, Allowance> allowances = new HashMap<>();
  private Configuration configuration = Configuration.NONE;
  private long roundAt;
  private long opensAt = Long.MAX_VALUE;

  /** From a grant to the offer that answers it. */
  final PacedWindow roundTrip = new PacedWindow();

  FlowControl(List<ShardBook> shards, Outlet outlet, Notices notices, long startedAt) {
    this.shards = shards;
    this.outlet = outlet;
    this.notices = notices;
    this.startedAt = startedAt;
  }

  /** Whether a rate or a throttle that held jobs has let up. */
  boolean isDue(long now) {
    return now >= opensAt;
  }

  void beginRound(long now) {
    roundAt = now;
    opensAt = Long.MAX_VALUE;
    allowances.clear();
    configuration = outlet.configuration();
    if (!configuration.queues().isEmpty() || !gates.isEmpty()) {
      gates.keySet().removeIf(queue -> limitOf(queue).isNone());
    }
  }

  @Override
  public Allowance allowance(String queue) {
    return allowances.computeIfAbsent(queue, this::allow);
  }

  @Override
  public Shares shares(String queue, boolean large) {
    return (large ? largeShares : smallShares).computeIfAbsent(queue, unused -> new Shares());
  }

  /** Whether no limit of the whole queue and no throttle applies to it in this round. */
  boolean isFree(String queue) {
    if (!limitOf(queue).isNone()) {
      return false;
    }
    Allowance allowance = allowance(queue);
    return allowance.bound == null && !allowance.untenantedThrottled;
  }

  /** Pays for a grant, and returns its terms; null if the queue has no limit. */
  Grant.@Nullable Terms grant(long id, ShardBook shard, String queue, int jobs) {
    Gate gate = gates.get(queue);
    if (gate == null) {
      return null;
    }
    Rate rate = limitOf(queue).rate();
    long validMs =
        Math.max(0, roundAt - shard.heardAt)
            + (rate == null ? Grant.EXPIRY_MS : roundTrip.millis());
    boolean continues = gate.awaits(shard.number);
    long items = gate.grant(id, shard.number, jobs, rate, roundAt);
    return new Grant.Terms(
        requireNonNull(shard.offer).sentAt(), validMs, items, continues, rate != null, null);
  }

  void endRound() {
    gates.forEach(
        (queue, gate) -> {
          Allowance allowance = allowances.get(queue);
          gate.roundEnded(
              allowance != null ? allowance : new Allowance(), limitOf(queue).rate(), roundAt);
          opensAt = gate.opensAt == 0 ? opensAt : Math.min(opensAt, gate.opensAt);
        });
    allowances.forEach(
        (queue, allowance) -> {
          if (allowance.leftJobs) {
            Held state = held.computeIfAbsent(queue, unused -> new Held());
            // Under two limits, each binds in turn. The one that is shown changes only slowly.
            boolean keeps =
                state.reason != null
                    && state.reason != WaitReason.THROTTLE
                    && allowance.bound != WaitReason.THROTTLE
                    && roundAt - state.toldAt < HELD_FOR_MS;
            state.reason = keeps ? state.reason : allowance.bound;
            state.at = roundAt;
          }
        });
    held.entrySet().removeIf(entry -> !tell(entry.getKey(), entry.getValue()));
    probe();
  }

  /** For an offer that answers a grant of this dispatcher's. */
  void answered(ShardBook shard, Offer offer, long now) {
    gates.forEach(
        (queue, gate) -> gate.settle(offer, shard.lastSupply(queue), limitOf(queue).rate(), now));
  }

  /** The most slots that the queue's own limits let it use. */
  long usableSlots(String queue, double jobMs) {
    Limit limit = limitOf(queue);
    return limit.isNone() ? Long.MAX_VALUE : gateOf(queue).usableSlots(limit, jobMs);
  }

  /** Forgets the turns of the queues that have no jobs. */
  void keepOnly(Set<String> queues) {
    smallShares.keySet().retainAll(queues);
    largeShares.keySet().retainAll(queues);
  }

  private Allowance allow(String queue) {
    Allowance allowance = new Allowance();
    for (ShardBook shard : shards) {
      Offer.Restraints restraints = shard.restraints(queue);
      if (restraints != null) {
        if (holdsUntil(shard.heardAt + restraints.throttledMs(), restraints.throttledMs())) {
          allowance.limit(0, WaitReason.THROTTLE);
        }
        allowance.untenantedThrottled |=
            holdsUntil(shard.heardAt + restraints.untenantedMs(), restraints.untenantedMs());
      }
    }
    Limit limit = limitOf(queue);
    if (limit.isNone()) {
      return allowance;
    }
    if (shards.stream().allMatch(ShardBook::hasReported)) {
      List<Offer.Supply> supplies =
          shards.stream().map(shard -> shard.lastSupply(queue)).filter(Objects::nonNull).toList();
      gateOf(queue).restrict(allowance, limit, supplies, roundAt);
    } else {
      allowance.limit(0, limit.rate() != null ? WaitReason.RATE : WaitReason.CONCURRENCY);
    }
    return allowance;
  }

  private boolean holdsUntil(long end, long lengthMs) {
    boolean holds = lengthMs > 0 && roundAt < end;
    opensAt = holds ? Math.min(opensAt, end) : opensAt;
    return holds;
  }

  /**
   * Tells the shards that have jobs of the queue what holds it. Returns false once nothing does.
   */
  private boolean tell(String queue, Held state) {
    long lastsMs = state.reason == WaitReason.THROTTLE ? 1 : HELD_FOR_MS;
    WaitReason reason = Math.abs(roundAt - state.at) < lastsMs ? state.reason : null;
    if (reason != state.told || Math.abs(roundAt - state.toldAt) >= WorkRequest.REPEAT_MS) {
      state.told = reason;
      state.toldAt = roundAt;
      shards.stream()
          .filter(shard -> shard.lastSupply(queue) != null && !shard.silent)
          .forEach(shard -> notices.send(shard, queue, reason));
    }
    return reason != null;
  }

  /** Asks the shards for which a limited queue waits: a grant or its answer may have been lost. */
  private void probe() {
    if (configuration.queues().isEmpty()) {
      return;
    }
    for (ShardBook shard : shards) {
      if (Math.abs(roundAt - shard.probedAt) >= WorkRequest.REPEAT_MS
          && (!shard.hasReported()
              || gates.values().stream().anyMatch(gate -> gate.awaits(shard.number)))) {
        shard.probedAt = roundAt;
        notices.send(shard, "", null);
      }
    }
  }

  private Gate gateOf(String queue) {
    return gates.computeIfAbsent(queue, unused -> new Gate(startedAt));
  }

  private Limit limitOf(String queue) {
    return configuration.queue(queue).whole();
  }
}
