package dev.sheaf.bench.internal.report;

import java.util.List;

/** Measured values, of which there is at least one. */
public record Samples(List<Double> values) {
  public Samples {
    if (values.isEmpty()) {
      throw new IllegalArgumentException("there are no samples");
    }
    values = values.stream().sorted().toList();
  }

  public double median() {
    return (values.get((values.size() - 1) / 2) + values.get(values.size() / 2)) / 2;
  }

  /** By nearest rank: the least sample that {@code percent} of them do not exceed. */
  public double percentile(int percent) {
    return values.get(Math.max(0, (values.size() * percent + 99) / 100 - 1));
  }

  public double min() {
    return values.get(0);
  }

  public double max() {
    return values.get(values.size() - 1);
  }
}
