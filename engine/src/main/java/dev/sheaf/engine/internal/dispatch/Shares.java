package dev.sheaf.engine.internal.dispatch;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Shares one queue's starts between the shards, by the weight of the tenants that wait in each. The
 * jobs with no tenant are one more party, of weight 1, on whichever shards they are. A party's
 * credit is what its weight has earned less what it has had, and lasts only while it has jobs.
 */
final class Shares {
  private static final int UNTENANTED = -1;
  private static final double ROUNDING = 1e-6;

  private Map<Integer, Double> credits = new HashMap<>();

  /**
   * To be called before each choice in which the parties may have changed. One cursor stands for
   * each.
   */
  void keepOnly(List<OfferCursor> parties) {
    Map<Integer, Double> kept = new HashMap<>();
    double total = 0;
    for (OfferCursor party : parties) {
      kept.put(idOf(party), creditOf(party));
      total += creditOf(party);
    }
    credits = kept;
    earn(parties, -total);
  }

  /** The earliest deadline of those that are not ahead of their share. */
  OfferCursor choose(List<OfferCursor> parties) {
    OfferCursor best = null;
    for (OfferCursor party : parties) {
      if ((party.isFresh() || creditOf(party) > -ROUNDING)
          && (best == null || party.compareTo(best) < 0)) {
        best = party;
      }
    }
    return best != null ? best : parties.get(0);
  }

  /** A tenant's first job is not charged to its shard, whose other tenants would pay for it. */
  void charge(List<OfferCursor> parties, OfferCursor chosen, int jobs) {
    if (!chosen.isFresh()) {
      credits.merge(idOf(chosen), (double) -jobs, Double::sum);
      earn(parties, jobs);
    }
  }

  private void earn(List<OfferCursor> parties, double jobs) {
    double weight = 0;
    for (OfferCursor party : parties) {
      weight += weightOf(party);
    }
    for (OfferCursor party : parties) {
      credits.merge(idOf(party), jobs * weightOf(party) / weight, Double::sum);
    }
  }

  private double creditOf(OfferCursor party) {
    return credits.getOrDefault(idOf(party), 0.0);
  }

  private static int idOf(OfferCursor party) {
    return party.ready.lane().hasTenants() ? party.shard : UNTENANTED;
  }

  private static long weightOf(OfferCursor party) {
    return Math.max(1, party.ready.weight());
  }
}
