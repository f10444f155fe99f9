package dev.sheaf.bench.internal.report;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The samples of each key, in the order in which the keys first appeared. */
public final class Figures {
  private final Map<String, List<Double>> samples = new LinkedHashMap<>();

  public void add(String key, double value) {
    if (!Double.isFinite(value)) {
      throw new IllegalArgumentException(key + " came out as " + value);
    }
    samples.computeIfAbsent(key, unused -> new ArrayList<>()).add(value);
  }

  public void addAll(Figures more) {
    more.samples.forEach((key, values) -> values.forEach(value -> add(key, value)));
  }

  public Map<String, Samples> byKey() {
    Map<String, Samples> all = new LinkedHashMap<>();
    samples.forEach((key, values) -> all.put(key, new Samples(values)));
    return all;
  }

  @Override
  public String toString() {
    return samples.entrySet().stream()
        .map(
            key ->
                key.getKey()
                    + " "
                    + key.getValue().stream().map(Report::number).collect(Collectors.joining(" ")))
        .collect(Collectors.joining("; "));
  }
}
