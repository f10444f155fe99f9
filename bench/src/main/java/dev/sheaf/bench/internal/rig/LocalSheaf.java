package dev.sheaf.bench.internal.rig;

import dev.sheaf.client.internal.kafka.KafkaClients;
import dev.sheaf.streamapp.internal.service.Service;
import dev.sheaf.streamapp.internal.service.ServiceSettings;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.time.Duration;

/** The service in this JVM, with its default settings and its metrics on, and its workers. */
public final class LocalSheaf implements Pipeline {
  private final MeterRegistry meters = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
  private final Service service;
  private final Crew crew;

  public LocalSheaf(Rig rig, KafkaClients kafka) throws IOException {
    service = Service.start(ServiceSettings.of(kafka.connection(), rig.newDirectory()), meters);
    crew = new Crew(kafka);
  }

  /** With one worker whose handler only tallies. */
  public static LocalSheaf start(Rig rig, KafkaClients kafka, Workload workload, Tally tally)
      throws IOException {
    LocalSheaf sheaf = new LocalSheaf(rig, kafka);
    try {
      sheaf.crew.add(workload, tally);
      sheaf.awaitReady();
      return sheaf;
    } catch (RuntimeException e) {
      sheaf.close();
      throw e;
    }
  }

  public Crew crew() {
    return crew;
  }

  /** Waits until the service runs and has heard from every worker. */
  public void awaitReady() {
    service.awaitReady(Duration.ofMinutes(1));
    Waiting.until(
        "workers join",
        () ->
            meters.find("sheaf.workers").gauges().stream().mapToDouble(Gauge::value).sum()
                >= crew.size());
  }

  /** How many enqueues of a queue the shards have taken in. */
  public long takenIn(String queue) {
    return count("sheaf.enqueues", "queue", queue);
  }

  @Override
  public void awaitAcknowledged(int jobs) {
    Waiting.forCount(
        "jobs completed",
        jobs,
        Duration.ofMillis(2),
        () -> count("sheaf.results", "outcome", "completed"));
  }

  @Override
  public void close() {
    try (service) {
      crew.close();
    }
    meters.close();
  }

  private long count(String name, String label, String value) {
    return (long)
        meters.find(name).tag(label, value).counters().stream().mapToDouble(Counter::count).sum();
  }
}
