package dev.sheaf.proof.sim;

import dev.sheaf.engine.internal.stage.Input;
import dev.sheaf.proof.check.Check;
import dev.sheaf.protocol.internal.config.Limit;
import dev.sheaf.protocol.internal.config.QueueLimits;
import dev.sheaf.protocol.internal.wire.Mail;
import dev.sheaf.protocol.internal.wire.Topics;
import java.util.Map;

/**
 * Two tenants of one shard, of weights 3 and 1, that get their backlogs in one record. The lighter
 * has the earlier deadlines. Their shares are checked at each lease until one has run out. Turns
 * are not stored, so each start of their shard, and each step taken back, may cost either a turn.
 */
final class Rivals {
  static final String QUEUE = "fair";
  static final int JOBS_EACH = 90;

  // These two have equal hashes, and so share a shard.
  static final String HEAVY = "Aa";
  static final String LIGHT = "BB";

  static final QueueLimits WEIGHTS =
      new QueueLimits(
          Limit.NONE, Limit.NONE, Map.of(HEAVY, new QueueLimits.OfTenant(Limit.NONE, 3)));

  private final SimulatedCluster cluster;
  private int heavy;
  private int light;

  Rivals(SimulatedCluster cluster) {
    this.cluster = cluster;
    cluster.broker.observe(this::observe);
  }

  private void observe(Input record) {
    if (!record.topic().equals(cluster.topics.batches(Topics.DEFAULT_POOL))
        || !(Mail.decode(record.value()) instanceof Mail.Delivery delivery)) {
      return;
    }
    for (Mail.Leased leased : delivery.jobs()) {
      // The operator may have deleted a few.
      if (leased.job().policy().queue().equals(QUEUE)
          && heavy < JOBS_EACH - 10
          && light < JOBS_EACH - 10) {
        boolean isHeavy = leased.job().policy().tenant().equals(HEAVY);
        heavy += isHeavy ? 1 : 0;
        light += isHeavy ? 0 : 1;
        int upsets = cluster.shards.get(delivery.shard()).starts + 4 * cluster.throwing.failures;
        Check.SHARES.require(
            Math.abs(heavy - 3 * light) <= 4 * upsets,
            "weights of 3 and 1 have got %d and %d",
            heavy,
            light);
      }
    }
  }
}
