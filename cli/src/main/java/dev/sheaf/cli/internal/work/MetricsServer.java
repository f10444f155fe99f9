package dev.sheaf.cli.internal.work;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.sheaf.cli.internal.console.CommandFailure;
import dev.sheaf.client.internal.kafka.Threads;
import dev.sheaf.streamapp.internal.metrics.ProcessMeters;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Serves a worker's metrics to Prometheus. */
final class MetricsServer implements AutoCloseable {
  private final PrometheusMeterRegistry registry =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
  private final ExecutorService threads = Executors.newFixedThreadPool(4, Threads.named("metrics"));
  private final HttpServer server;
  private final String host;
  private final ProcessMeters process;

  MetricsServer(String host, int port) {
    this.host = host.contains(":") && !host.startsWith("[") ? "[" + host + "]" : host;
    try {
      server = HttpServer.create(new InetSocketAddress(InetAddress.getByName(host), port), 0);
    } catch (IOException e) {
      throw new CommandFailure(
          "cannot serve metrics on " + this.host + ":" + port + ": " + e.getMessage(), e);
    }
    process = new ProcessMeters(registry);
    server.createContext("/metrics", this::answer);
    server.setExecutor(threads);
    server.start();
  }

  MeterRegistry registry() {
    return registry;
  }

  String url() {
    return "http://" + host + ":" + server.getAddress().getPort() + "/metrics";
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
    process.close();
    registry.close();
  }

  private void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      if (!exchange.getRequestMethod().equals("GET")) {
        exchange.sendResponseHeaders(405, -1);
        return;
      }
      byte[] body = registry.scrape().getBytes(StandardCharsets.UTF_8);
      exchange.getResponseHeaders().set("Content-Type", "text/plain; version=0.0.4; charset=utf-8");
      exchange.sendResponseHeaders(200, body.length);
      exchange.getResponseBody().write(body);
    }
  }
}
