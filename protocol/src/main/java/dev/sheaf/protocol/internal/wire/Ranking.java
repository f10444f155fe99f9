package dev.sheaf.protocol.internal.wire;

import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/**
 * Asks a scan for the first few of its matches, in an order that needs no index, and for how many
 * there are.
 *
 * @param byDeath whether jobs go by their last failure, and not by their id
 * @param after only ranks behind this one are wanted, though all matches are counted
 * @param error a job matches only if its last error is of this {@link ErrorCause#kind}
 * @param grouped whether to count the matches of each kind of error
 */
public record Ranking(
    boolean byDeath,
    boolean ascending,
    @Nullable Rank after,
    int limit,
    @Nullable String error,
    boolean grouped) {

  /** The jobs that share a kind of error, and when the last of them failed. */
  public record Group(String error, long jobs, long latest) {
    public Group plus(Group other) {
      return new Group(error, jobs + other.jobs, Math.max(latest, other.latest));
    }
  }

  public Comparator<Rank> order() {
    return ascending ? Comparator.naturalOrder() : Comparator.reverseOrder();
  }
}
