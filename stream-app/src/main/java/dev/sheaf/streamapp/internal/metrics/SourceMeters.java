package dev.sheaf.streamapp.internal.metrics;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The series of the configuration's sources. A name that is not among them gets none. */
public final class SourceMeters {
  /** One source, in the whole namespace. */
  public record State(String name, @Nullable Long lag, boolean failing, boolean paused) {}

  private record Counters(Counter enqueued, Counter skipped, Counter rejected, Counter missed) {}

  private final MeterRegistry registry;
  private final Map<String, Counters> counters = new ConcurrentHashMap<>();
  private final GaugeFamily lag;
  private final GaugeFamily failing;
  private final GaugeFamily paused;

  public SourceMeters(MeterRegistry registry) {
    this.registry = registry;
    lag =
        new GaugeFamily(
            registry, "sheaf.source.lag", "Offsets of its topic that a source has yet to read");
    failing =
        new GaugeFamily(registry, "sheaf.source.failing", "1 if the source is stopped by a fault");
    paused = new GaugeFamily(registry, "sheaf.source.paused", "1 if the source is paused");
  }

  /**
   * Starts these sources' counters at zero, so that a rate sees the first event, and drops others.
   */
  public void keepOnly(Set<String> sources) {
    sources.forEach(source -> counters.computeIfAbsent(source, this::register));
    counters.forEach(
        (source, gone) -> {
          if (!sources.contains(source)) {
            counters.remove(source);
            List.of(gone.enqueued, gone.skipped, gone.rejected, gone.missed)
                .forEach(registry::remove);
          }
        });
  }

  /** Records that gave no enqueue. The routers count the others. */
  public void took(String source, int skipped, int rejected) {
    count(source, Counters::skipped, skipped);
    count(source, Counters::rejected, rejected);
  }

  public void missed(String source, long offsets) {
    count(source, Counters::missed, offsets);
  }

  public void show(List<State> sources) {
    Map<Tags, Double> lags = new HashMap<>();
    Map<Tags, Double> failures = new HashMap<>();
    Map<Tags, Double> pauses = new HashMap<>();
    for (State source : sources) {
      Tags tags = Tags.of("source", source.name);
      if (source.lag != null) {
        lags.put(tags, source.lag.doubleValue());
      }
      failures.put(tags, source.failing ? 1.0 : 0.0);
      pauses.put(tags, source.paused ? 1.0 : 0.0);
    }
    lag.set(lags);
    failing.set(failures);
    paused.set(pauses);
  }

  void routed(String source, int enqueued, int rejected) {
    count(source, Counters::enqueued, enqueued);
    count(source, Counters::rejected, rejected);
  }

  private void count(String source, Function<Counters, Counter> which, long amount) {
    Counters all = counters.get(source);
    if (all != null) {
      which.apply(all).increment((double) amount);
    }
  }

  private Counters register(String source) {
    return new Counters(
        records(source, "enqueued"),
        records(source, "skipped"),
        records(source, "rejected"),
        Counter.builder("sheaf.source.missed")
            .description("Offsets that Kafka deleted before the source had read them")
            .tag("source", source)
            .register(registry));
  }

  private Counter records(String source, String outcome) {
    return Counter.builder("sheaf.source.records")
        .description("Records of a source's topic, by what became of them")
        .tags("source", source, "outcome", outcome)
        .register(registry);
  }
}
