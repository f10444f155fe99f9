package dev.sheaf.streamapp.internal.metrics;

import static java.util.Objects.requireNonNull;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;

/** The gauges of one name. A series that is no longer reported is removed, not left standing. */
final class GaugeFamily {
  private record Series(Gauge gauge, AtomicReference<Double> value) {}

  private final MeterRegistry registry;
  private final String name;
  private final String description;
  private final Map<Tags, Series> series = new HashMap<>();

  GaugeFamily(MeterRegistry registry, String name, String description) {
    this.registry = registry;
    this.name = name;
    this.description = description;
  }

  /** Unlike {@link MultiGauge}, this never lets a scrape miss a series that stays. */
  void set(Map<Tags, Double> values) {
    for (Tags gone : series.keySet().stream().filter(tags -> !values.containsKey(tags)).toList()) {
      registry.remove(requireNonNull(series.remove(gone)).gauge);
    }
    values.forEach(
        (tags, value) ->
            series.computeIfAbsent(tags, unused -> register(tags, value)).value.set(value));
  }

  /** For a gauge with no labels. */
  void set(long value) {
    set(Map.of(Tags.empty(), (double) value));
  }

  private Series register(Tags tags, double first) {
    AtomicReference<Double> value = new AtomicReference<>(first);
    return new Series(
        Gauge.builder(name, value::get).description(description).tags(tags).register(registry),
        value);
  }
}
