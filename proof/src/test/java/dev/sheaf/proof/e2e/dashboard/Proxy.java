package dev.sheaf.proof.e2e.dashboard;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A reverse proxy on loopback. It strips a path prefix, and sends each request to the next
 * instance.
 */
final class Proxy implements AutoCloseable {
  private static final String PREFIX = "/ops/sheaf/";
  private static final Set<String> OWN_HEADERS =
      Set.of("host", "connection", "content-length", "transfer-encoding", "accept-encoding");

  private record Hold(String pattern, CompletableFuture<Void> released) {}

  private final HttpClient client =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final AtomicInteger turn = new AtomicInteger();
  private final List<String> requests = new CopyOnWriteArrayList<>();
  private final List<Hold> holds = new CopyOnWriteArrayList<>();
  private final List<String> instances;
  private final HttpServer server;

  Proxy(List<String> instances) throws IOException {
    this.instances = instances;
    server = HttpServer.create(new InetSocketAddress(InetAddress.getByName("127.0.0.1"), 0), 0);
    server.createContext(PREFIX, this::forward);
    server.setExecutor(threads);
    server.start();
  }

  String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort() + PREFIX;
  }

  /** Those since {@link #reset} that match, each as in {@code GET jobs?queue=a}. */
  List<String> requests(String pattern) {
    return requests.stream().filter(request -> request.matches(pattern)).toList();
  }

  /** Keeps back the requests that match, until the result is run. */
  Runnable hold(String pattern) {
    Hold hold = new Hold(pattern, new CompletableFuture<>());
    holds.add(hold);
    return () -> hold.released().complete(null);
  }

  void reset() {
    holds.forEach(hold -> hold.released().complete(null));
    holds.clear();
    requests.clear();
  }

  @Override
  public void close() {
    reset();
    server.stop(0);
    threads.shutdownNow();
  }

  private void forward(HttpExchange exchange) throws IOException {
    try (exchange) {
      String rest = exchange.getRequestURI().toString().substring(PREFIX.length());
      String line = exchange.getRequestMethod() + " " + rest;
      requests.add(line);
      holds.stream()
          .filter(hold -> line.matches(hold.pattern()))
          .forEach(hold -> hold.released().join());
      HttpRequest.Builder request =
          HttpRequest.newBuilder(
                  URI.create(instances.get(turn.getAndIncrement() % instances.size()) + rest))
              .method(
                  exchange.getRequestMethod(),
                  HttpRequest.BodyPublishers.ofByteArray(exchange.getRequestBody().readAllBytes()));
      exchange
          .getRequestHeaders()
          .forEach(
              (name, values) ->
                  values.stream()
                      .filter(value -> passes(name))
                      .forEach(value -> request.header(name, value)));
      HttpResponse<byte[]> response =
          client.sendAsync(request.build(), HttpResponse.BodyHandlers.ofByteArray()).join();
      response.headers().map().entrySet().stream()
          .filter(header -> passes(header.getKey()))
          .forEach(header -> exchange.getResponseHeaders().put(header.getKey(), header.getValue()));
      exchange.sendResponseHeaders(
          response.statusCode(), response.body().length == 0 ? -1 : response.body().length);
      exchange.getResponseBody().write(response.body());
    }
  }

  private static boolean passes(String header) {
    return !OWN_HEADERS.contains(header.toLowerCase(Locale.ROOT));
  }
}
