package dev.sheaf.bench.internal.rig;

import dev.sheaf.client.internal.kafka.KafkaClients;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/**
 * A real {@code sheaf serve} with a heap of 512 MB by default, started with an empty state
 * directory.
 */
public final class ServeProcess implements AutoCloseable {
  private final Process process;
  private final URI address;

  public ServeProcess(Rig rig, KafkaClients kafka) throws IOException {
    this(rig, kafka, "-Xmx512m");
  }

  public ServeProcess(Rig rig, KafkaClients kafka, String jvmFlags) throws IOException {
    int port = Programs.freePort();
    address = URI.create("http://127.0.0.1:" + port);
    ProcessBuilder serve =
        new ProcessBuilder(
            rig.root().resolve("sheaf").toString(),
            "serve",
            "--bootstrap-server=" + kafka.connection().bootstrapServers(),
            "--namespace=" + kafka.connection().namespace(),
            "--state-dir=" + rig.newDirectory(),
            "--http-port=" + port);
    serve.environment().merge("SHEAF_JAVA_OPTS", jvmFlags, (given, heap) -> given + " " + heap);
    process =
        serve
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
  }

  public URI address() {
    return address;
  }

  public void awaitReady() {
    Waiting.until("sheaf serve is ready", () -> get("/ready").isPresent());
  }

  /** Waits until this process has taken in that many enqueues. */
  public void awaitTakenIn(int enqueues) {
    Waiting.forCount(
        "enqueues taken in", enqueues, Duration.ofMillis(50), () -> sum("sheaf_enqueues_total"));
  }

  /** Waits until the shards hold that many jobs. */
  public void awaitJobs(int jobs) {
    Waiting.forCount("jobs held", jobs, Duration.ofMillis(100), this::jobs);
  }

  public long jobs() {
    return sum("sheaf_jobs");
  }

  public long jobs(String queue, String status) {
    return sumOf(series("sheaf_jobs", queue, status));
  }

  public long items(String queue, String status) {
    return sumOf(series("sheaf_items", queue, status));
  }

  /** Of a metric with no labels. */
  public long gauge(String name) {
    return sumOf(name + " ");
  }

  /** As {@code kill -9} does. */
  public void kill() {
    process.destroyForcibly().onExit().join();
  }

  public long pid() {
    return process.pid();
  }

  public Duration cpuTime() {
    return process.info().totalCpuDuration().orElseThrow();
  }

  /** The most memory that it has had resident, where the system tells as Linux does. */
  public Optional<Double> peakMegabytes() throws IOException {
    Path status = Path.of("/proc", String.valueOf(process.pid()), "status");
    return !Files.exists(status)
        ? Optional.empty()
        : Files.readAllLines(status).stream()
            .filter(line -> line.startsWith("VmHWM:"))
            .map(line -> Long.parseLong(line.replaceAll("\\D", "")) / 1024.0)
            .findAny();
  }

  @Override
  public void close() {
    process.destroy();
    process.onExit().completeOnTimeout(process, 30, TimeUnit.SECONDS).join().destroyForcibly();
  }

  private static String series(String metric, String queue, String status) {
    return "%s{queue=\"%s\",status=\"%s\"}".formatted(metric, queue, status);
  }

  private long sum(String metric) {
    return sumOf(metric + "{");
  }

  private long sumOf(String start) {
    return (long)
        get("/metrics")
            .orElse("")
            .lines()
            .filter(line -> line.startsWith(start))
            .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
            .sum();
  }

  /** Empty unless the answer is a success. */
  private Optional<String> get(String path) {
    if (!process.isAlive()) {
      throw new IllegalStateException("sheaf serve ended with status " + process.exitValue());
    }
    try {
      java.net.URLConnection connection =
          address.resolve(path).toURL().openConnection(java.net.Proxy.NO_PROXY);
      connection.setReadTimeout(10_000);
      try (InputStream body = connection.getInputStream()) {
        return Optional.of(new String(body.readAllBytes(), StandardCharsets.UTF_8));
      }
    } catch (IOException notYet) {
      return Optional.empty();
    }
  }
}
