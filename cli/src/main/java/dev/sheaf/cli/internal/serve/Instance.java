package dev.sheaf.cli.internal.serve;

import dev.sheaf.cli.internal.console.CommandFailure;
import dev.sheaf.cli.internal.console.StopSignal;
import dev.sheaf.cli.internal.console.Terminal;
import dev.sheaf.client.Connection;
import dev.sheaf.client.internal.kafka.Threads;
import dev.sheaf.client.internal.send.Channel;
import dev.sheaf.streamapp.internal.http.HttpApi;
import dev.sheaf.streamapp.internal.http.HttpSettings;
import dev.sheaf.streamapp.internal.http.routes.StatusRoutes;
import dev.sheaf.streamapp.internal.metrics.ProcessMeters;
import dev.sheaf.streamapp.internal.service.Service;
import dev.sheaf.streamapp.internal.service.ServiceSettings;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/** One service instance and its HTTP server, from their start until a signal or a fatal error. */
final class Instance {
  private static final Duration POLL = Duration.ofMillis(50);
  private static final long SLOW_START_NANOS = TimeUnit.SECONDS.toNanos(30);

  private final Terminal terminal;
  private final StopSignal stop;
  private final HttpSettings http;

  /**
   * Fails at once if the HTTP port is taken or a file for TLS is unfit, before this instance
   * disturbs a running cluster.
   */
  Instance(Terminal terminal, StopSignal stop, HttpSettings http) {
    this.terminal = terminal;
    this.stop = stop;
    this.http = http;
    if (http.tls() != null) {
      http.tls().check();
    }
    try {
      new ServerSocket(http.port(), 1, InetAddress.getByName(http.host())).close();
    } catch (IOException e) {
      throw new CommandFailure(
          "the HTTP server cannot listen on " + address(http.port()) + ": " + e.getMessage(), e);
    }
  }

  /** {@code data} ends the ready line, and says where files are kept. */
  void run(ServiceSettings settings, String data) throws InterruptedException {
    if (stop.isRequested()) {
      return;
    }
    PrometheusMeterRegistry meters = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    Connection connection = settings.connection();
    ProcessMeters process = new ProcessMeters(meters);
    try (process;
        Service service = Service.start(settings, meters);
        HttpApi api =
            HttpApi.start(
                http,
                connection,
                new StatusRoutes(meters, service::whyNotReady, service::whyNotCaughtUp))) {
      CompletableFuture<Void> over = new CompletableFuture<>();
      stop.then(() -> over.complete(null));
      Threads.start("service-end", () -> join(service, over));
      if (awaitReady(service, over)) {
        terminal.note(
            "Sheaf is ready: Kafka at %s, namespace %s, dashboard and API at %s://%s, %s"
                .formatted(
                    connection.bootstrapServers(),
                    connection.namespace(),
                    http.scheme(),
                    address(api.port()),
                    data));
      }
      Channel.await(over);
    } finally {
      meters.close();
    }
  }

  private static void join(Service service, CompletableFuture<Void> over) {
    try {
      service.join();
      over.complete(null);
    } catch (RuntimeException e) {
      over.completeExceptionally(e);
    }
  }

  /** There is no limit, since restoring a large state may take long. */
  private boolean awaitReady(Service service, Future<Void> over) throws InterruptedException {
    long notedAt = System.nanoTime();
    while (!service.isReady()) {
      if (stop.await(POLL) || over.isDone()) {
        return false;
      }
      if (System.nanoTime() - notedAt > SLOW_START_NANOS) {
        notedAt = System.nanoTime();
        terminal.note("Sheaf is still starting; --log-level info shows what it waits for");
      }
    }
    return true;
  }

  private String address(int port) {
    String host = http.host();
    return (host.contains(":") && !host.startsWith("[") ? "[" + host + "]" : host) + ":" + port;
  }
}
