package dev.sheaf.proof.e2e.deploy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sheaf.proof.e2e.Launched;
import dev.sheaf.protocol.internal.json.Json;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** A real Prometheus, on loopback. */
final class Prometheus {
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  private final String address;

  /** Waits until the process takes queries. */
  Prometheus(Launched process) throws IOException {
    address = process.says("Listening on\".* address=(127\\.0\\.0\\.1:\\d+)\\s").group(1);
    process.says("Server is ready");
  }

  /**
   * The flags that run the shipped configuration and alerts, at a faster pace and against these
   * addresses for each job. The targets get the namespace label that they would have in Kubernetes.
   */
  static List<String> flags(Path directory, Map<String, List<String>> targets) throws IOException {
    JsonNode config = DeployFiles.yaml("prometheus/prometheus.yml");
    ((ObjectNode) config.get("global"))
        .put("scrape_interval", "1s")
        .put("evaluation_interval", "1s");
    for (JsonNode job : config.get("scrape_configs")) {
      ObjectNode scrape = ((ObjectNode) job).without("dns_sd_configs");
      ObjectNode group = scrape.putArray("static_configs").addObject();
      group.putObject("labels").put("namespace", "jobs");
      ArrayNode addresses = group.putArray("targets");
      targets.get(job.get("job_name").asText()).forEach(addresses::add);
    }
    Files.writeString(directory.resolve("alerts.yml"), DeployFiles.text("prometheus/alerts.yml"));
    return List.of(
        "--config.file="
            + Files.writeString(directory.resolve("prometheus.yml"), Json.text(config)),
        "--storage.tsdb.path=" + directory.resolve("samples"),
        "--web.listen-address=127.0.0.1:0");
  }

  static String get(String address, String path) throws IOException, InterruptedException {
    HttpResponse<String> response =
        HTTP.send(
            HttpRequest.newBuilder(URI.create("http://" + address + path))
                .timeout(Duration.ofSeconds(60))
                .build(),
            HttpResponse.BodyHandlers.ofString());
    assertThat(response.statusCode()).as("%s: %s", path, response.body()).isEqualTo(200);
    return response.body();
  }

  /** Fails if the query is not valid. */
  List<JsonNode> query(String query) throws IOException, InterruptedException {
    return api("query?query=" + URLEncoder.encode(query, UTF_8))
        .get("result")
        .valueStream()
        .toList();
  }

  List<Double> values(String query) throws IOException, InterruptedException {
    return query(query).stream().map(series -> series.at("/value/1").asDouble(Double.NaN)).toList();
  }

  List<String> labelValues(String query, String label) throws IOException, InterruptedException {
    return query(query).stream().map(series -> series.get("metric").path(label).asText()).toList();
  }

  List<JsonNode> rules() throws IOException, InterruptedException {
    return api("rules").findParents("health");
  }

  private JsonNode api(String path) throws IOException, InterruptedException {
    return Json.read(get(address, "/api/v1/" + path)).get("data");
  }
}
