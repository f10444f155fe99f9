package dev.sheaf.proof.faults;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** One life of {@code sheaf serve}, seen from outside as a supervisor sees it. */
record InstanceProcess(Child process, Host host, int port, Path stateDir) {
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  boolean isReady() {
    return status("/ready") == 200;
  }

  /** 0 if there is no answer. */
  int status(String path) {
    return get(path).map(HttpResponse::statusCode).orElse(0);
  }

  /** How many shards run here. */
  int shards() {
    return metric("sheaf_shards_active").stream().mapToInt(Double::intValue).sum();
  }

  boolean hasDispatcher() {
    return metric("sheaf_dispatcher_active").contains(1.0);
  }

  /** The values of the series that have this name and all these labels, such as {@code a="b"}. */
  List<Double> metric(String name, String... labels) {
    return get("/metrics")
        .map(HttpResponse::body)
        .orElse("")
        .lines()
        .filter(line -> line.startsWith(name + "{") || line.startsWith(name + " "))
        .filter(line -> Stream.of(labels).allMatch(line::contains))
        .map(line -> Double.valueOf(line.substring(line.lastIndexOf(' ') + 1)))
        .toList();
  }

  Optional<HttpResponse<String>> get(String path) {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create("http://" + host.address() + ":" + port + path))
            .timeout(Duration.ofSeconds(5))
            .build();
    try {
      return Optional.of(HTTP.send(request, HttpResponse.BodyHandlers.ofString()));
    } catch (IOException e) {
      return Optional.empty();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException(e);
    }
  }
}
