package dev.sheaf.bench.internal.report;

import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A bound on the median of a key.
 *
 * @param base the key whose median the bound is a multiple of; null for an absolute bound
 */
public record Target(String key, boolean isFloor, double bound, @Nullable String base) {
  public static Target atLeast(String key, double bound, @Nullable String base) {
    return new Target(key, true, bound, base);
  }

  public static Target atMost(String key, double bound, @Nullable String base) {
    return new Target(key, false, bound, base);
  }

  /** The figure to hold against the bound; empty unless all that it needs was measured. */
  Optional<Double> achieved(Map<String, Samples> figures) {
    Optional<Double> own = Optional.ofNullable(figures.get(key)).map(Samples::median);
    return base == null
        ? own
        : own.flatMap(
            value -> Optional.ofNullable(figures.get(base)).map(other -> value / other.median()));
  }

  boolean isMetBy(double achieved) {
    return isFloor ? achieved >= bound : achieved <= bound;
  }

  @Override
  public String toString() {
    return key
        + (base == null ? "" : " / " + base)
        + (isFloor ? " >= " : " <= ")
        + Report.number(bound);
  }
}
