package dev.sheaf.proof.e2e.deploy;

import static dev.sheaf.proof.e2e.deploy.DeployFiles.CHART;
import static dev.sheaf.proof.e2e.deploy.DeployFiles.FULL_VALUES;
import static dev.sheaf.proof.e2e.deploy.DeployFiles.ROOT;
import static dev.sheaf.proof.e2e.deploy.DeployFiles.find;
import static dev.sheaf.proof.e2e.deploy.DeployFiles.ofKind;
import static dev.sheaf.proof.e2e.deploy.DeployFiles.start;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.cli.internal.Main;
import dev.sheaf.cli.internal.console.Terminal;
import dev.sheaf.proof.e2e.Kafka;
import dev.sheaf.protocol.internal.config.ConfigDocument;
import dev.sheaf.protocol.internal.config.ConfigEntry;
import dev.sheaf.protocol.internal.json.Json;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What can be checked of {@code deploy/} with no container engine and no Kubernetes. */
class DeployFilesIT {
  private static final String VERSION = System.getProperty("sheaf.version");

  @Test
  void prometheusConfigurationIsValidAndAlertsPassTheirCases() throws Exception {
    String config = ROOT.resolve("prometheus/prometheus.yml").toString();
    assertThat(start("promtool", "check", "config", config).exitsWith(0).out())
        .contains(alerts().size() + " rules found");
    start("promtool", "test", "rules", ROOT.resolve("prometheus/alerts_test.yml").toString())
        .exitsWith(0);
  }

  @Test
  void everyAlertHasACaseThatFiresAndLinksToItsSection() throws Exception {
    List<String> firing =
        DeployFiles.yaml("prometheus/alerts_test.yml").findParents("alertname").stream()
            .filter(check -> !check.get("exp_alerts").isEmpty())
            .map(check -> check.get("alertname").asText())
            .toList();
    List<String> names = new ArrayList<>();
    for (JsonNode alert : alerts()) {
      String name = alert.get("alert").asText();
      names.add(name);
      assertThat(alert.at("/annotations/runbook_url").asText())
          .isEqualTo("docs/operations.md#" + name.toLowerCase(Locale.ROOT));
    }
    assertThat(firing).hasSameElementsAs(names);
    assertThat(find(DeployFiles.text("../docs/operations.md"), "(?m)^### (Sheaf[A-Z]\\w+)$"))
        .containsExactlyElementsOf(names);
  }

  @Test
  void chartPassesLint() throws Exception {
    start("helm", "lint", "--strict", CHART).exitsWith(0);
    start("helm", "lint", "--strict", CHART, FULL_VALUES).exitsWith(0);
  }

  @Test
  void manualsValuesGiveAScalerWithTheQueryThatItShows() throws Exception {
    String manual = DeployFiles.text("../docs/operations.md");
    Path values = Kafka.scratch("values").resolve("my-values.yaml");
    Files.writeString(values, find(manual, "(?s)```yaml\n(.*?)```").get(0));
    JsonNode scaler = ofKind(DeployFiles.chart("--values=" + values), "ScaledObject").get(0);
    assertThat(find(manual, "```promql\n(.*)\n"))
        .containsExactly(scaler.findValue("query").asText().replace(", namespace=\"jobs\"", ""));
  }

  @Test
  void chartNeedsNoOperatorByDefault() throws Exception {
    List<JsonNode> objects = DeployFiles.chart();
    assertThat(objects.stream().map(object -> object.get("kind").asText()))
        .containsOnly("StatefulSet", "Service", "PodDisruptionBudget");
    JsonNode container = container(ofKind(objects, "StatefulSet").get(0));
    assertThat(container.get("image").asText()).isEqualTo("sheaf:" + VERSION);
    accepts(container.get("args"), variables(container));
  }

  @Test
  void onlyANewPodWaitsForItsStandbys() throws Exception {
    JsonNode container = container(ofKind(DeployFiles.chart(), "StatefulSet").get(0));
    assertThat(container.at("/startupProbe/httpGet/path").asText()).isEqualTo("/caught-up");
    assertThat(container.at("/readinessProbe/httpGet/path").asText()).isEqualTo("/ready");
  }

  @Test
  void chartsPodsUseOnlyVariablesAndValuesThatTheirCommandTakes() throws Exception {
    List<JsonNode> objects = DeployFiles.chart(FULL_VALUES);
    JsonNode service = container(ofKind(objects, "StatefulSet").get(0));
    assertThat(variables(service))
        .containsEntry("SHEAF_NO_CREATE_TOPICS", "true")
        .containsEntry("SHEAF_SOURCE_TOPICS", "shop\\..*|clicks");
    accepts(service.get("args"), variables(service));

    JsonNode open =
        container(ofKind(DeployFiles.chart("--set=service.noAuth=true"), "StatefulSet").get(0));
    assertThat(variables(open)).doesNotContainKey("SHEAF_HTTP_TOKEN");
    accepts(open.get("args"), variables(open));

    List<JsonNode> pools = ofKind(objects, "Deployment");
    assertThat(pools).hasSize(2);
    assertThat(container(pools.get(0)).get("args"))
        .isEqualTo(Json.read("[\"work\",\"--\",\"python3\",\"/app/push.py\"]"));
    for (JsonNode pool : pools) {
      accepts(Json.read("[\"work\"]"), variables(container(pool)));
    }
  }

  @Test
  void chartWithTlsMountsItsFilesAndProbesAndScrapesOverIt() throws Exception {
    List<JsonNode> objects = DeployFiles.chart(FULL_VALUES);
    JsonNode pods = ofKind(objects, "StatefulSet").get(0);
    Map<String, String> variables = variables(container(pods));
    assertThat(variables)
        .containsKey("SHEAF_HTTP_READ_TOKEN")
        .doesNotContainKey("SHEAF_HTTP_TOKEN");
    assertThat(Stream.of("TLS_CERT", "TLS_KEY", "CLIENT_CA"))
        .map(flag -> secretAndKey(pods, Path.of(variables.get("SHEAF_HTTP_" + flag))))
        .containsExactly("sheaf-tls tls.crt", "sheaf-tls tls.key", "sheaf-clients ca.crt");
    assertThat(pods.findValuesAsText("scheme")).containsExactly("HTTPS", "HTTPS", "HTTPS");
    assertThat(ofKind(objects, "ServiceMonitor"))
        .map(monitor -> monitor.findPath("scheme").asText() + monitor.findPath("serverName"))
        .containsExactly("https\"sheaf.jobs.svc\"", "");
  }

  private static String secretAndKey(JsonNode pods, Path file) {
    JsonNode mount =
        pods.findParents("mountPath").stream()
            .filter(each -> Path.of(each.get("mountPath").asText()).equals(file.getParent()))
            .findAny()
            .orElseThrow();
    return pods.findValue("volumes")
        .valueStream()
        .filter(volume -> volume.get("name").equals(mount.get("name")))
        .map(volume -> volume.at("/secret/secretName").asText() + " " + file.getFileName())
        .findAny()
        .orElseThrow();
  }

  @Test
  void chartAppliesItsConfigurationAsItWasWritten() throws Exception {
    List<JsonNode> objects = DeployFiles.chart(FULL_VALUES);
    JsonNode job = container(ofKind(objects, "Job").get(0));
    assertThat(variables(job)).containsEntry("SHEAF_PRUNE", "true");
    accepts(job.get("args"), variables(job));
    assertThat(configurationIn(objects))
        .extracting(ConfigEntry::value)
        .contains(Json.read("{\"rate\":{\"items\":1000000,\"per\":\"1m\"}}"));

    Path file =
        Files.writeString(
            Kafka.scratch("values").resolve("sheaf.yaml"), "queues:\r\n  no: {concurrency: 1}\r\n");
    assertThat(configurationIn(DeployFiles.chart("--set-file=config.document=" + file)))
        .extracting(ConfigEntry::name)
        .containsExactly("no");
    assertThat(ConfigDocument.parse(Files.readAllBytes(ROOT.resolve("sheaf.yaml")))).isEmpty();
  }

  private static List<ConfigEntry> configurationIn(List<JsonNode> objects) {
    return ofKind(objects, "ConfigMap").stream()
        .flatMap(map -> map.findValuesAsText("sheaf.yaml").stream())
        .flatMap(text -> ConfigDocument.parse(text.getBytes(UTF_8)).stream())
        .toList();
  }

  @Test
  void scalerOwnsItsPoolsReplicasAndDividesByItsConcurrency() throws Exception {
    List<JsonNode> objects = DeployFiles.chart(FULL_VALUES);
    List<JsonNode> pools = ofKind(objects, "Deployment");
    assertThat(ofKind(objects, "ScaledObject"))
        .singleElement()
        .satisfies(
            scaler -> {
              assertThat(scaler.at("/spec/scaleTargetRef/name"))
                  .isEqualTo(pools.get(0).at("/metadata/name"));
              assertThat(scaler.at("/spec/triggers/0/metadata/threshold").asText())
                  .isEqualTo(variables(container(pools.get(0))).get("SHEAF_CONCURRENCY"));
            });
    assertThat(pools.get(0).get("spec").has("replicas")).isFalse();
    assertThat(pools.get(1).at("/spec/replicas").asText()).isEqualTo("0");
  }

  @Test
  void eachMonitorFindsOneServiceAndTheRulesSelectItsJob() throws Exception {
    List<JsonNode> objects = DeployFiles.chart(FULL_VALUES);
    List<JsonNode> monitors = ofKind(objects, "ServiceMonitor");
    assertThat(monitors.stream().map(monitor -> monitor.findValue("replacement").asText()))
        .containsExactly("sheaf", "sheaf-workers");
    for (JsonNode monitor : monitors) {
      Set<Map.Entry<String, JsonNode>> wanted =
          monitor.at("/spec/selector/matchLabels").properties();
      assertThat(ofKind(objects, "Service"))
          .filteredOn(service -> service.at("/metadata/labels").properties().containsAll(wanted))
          .extracting(service -> service.at("/spec/ports/0/name"))
          .containsExactly(monitor.at("/spec/endpoints/0/port"));
    }

    JsonNode rules = ofKind(objects, "PrometheusRule").get(0).get("spec");
    assertThat(rules.findValuesAsText("expr").stream().flatMap(PromQl::selectors))
        .isNotEmpty()
        .allMatch(selector -> selector.contains("{job=\"sheaf\", namespace=\"jobs\""));
    Path file = Files.writeString(Kafka.scratch("rules").resolve("rules.yml"), Json.text(rules));
    assertThat(start("promtool", "check", "rules", file.toString()).exitsWith(0).out())
        .contains(alerts().size() + " rules found");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          service.replica=3                       | replica
          workers.idle.concurrency=2              | workers.idle needs a command
          workers.push.autoscaling.minReplicas=51 | minReplicas above maxReplicas
          service.tls.secret=                     | clientCaSecret needs service.tls.secret
          service.noAuth=true                     | service.noAuth lets anyone
          monitoring.prometheusUrl=               | autoscaling needs monitoring.prometheusUrl
          """)
  void chartRefusesBadValuesWithTheCause(String value, String cause) throws Exception {
    assertThat(DeployFiles.template(FULL_VALUES, "--set", value).exitsWith(1).err())
        .contains(cause);
  }

  @Test
  void chartRefusesANameThatKedaWould() throws Exception {
    String pool = "--set=workers." + "p".repeat(40);
    String[] args = {
      "template",
      "sheaf-of-some-team",
      CHART,
      FULL_VALUES,
      pool + ".image=mine",
      pool + ".autoscaling.enabled=true"
    };
    assertThat(start("helm", args).exitsWith(1).err()).contains("KEDA takes a name of 54");
  }

  @Test
  void composeFileIsValidAndItsPartsFindEachOther() throws Exception {
    String file = ROOT.resolve("compose.yaml").toString();
    JsonNode services =
        Json.read(start("docker-compose", "-f", file, "config", "--format=json").exitsWith(0).out())
            .get("services");
    for (String name : List.of("sheaf-1", "sheaf-2", "config", "worker")) {
      JsonNode service = services.get(name);
      Map<String, String> variables = new HashMap<>();
      service.get("environment").forEachEntry((key, value) -> variables.put(key, value.asText()));
      accepts(service.get("command"), variables);
      assertThat(services.at("/kafka/environment/KAFKA_ADVERTISED_LISTENERS").asText())
          .contains("://" + variables.get("SHEAF_BOOTSTRAP_SERVER"));
      assertThat(
              Path.of(
                  service.at("/build/context").asText(), service.at("/build/dockerfile").asText()))
          .isRegularFile();
    }
    assertThat(services.findParents("source"))
        .filteredOn(mount -> mount.get("type").asText().equals("bind"))
        .isNotEmpty()
        .allMatch(mount -> Files.exists(Path.of(mount.get("source").asText())));
    assertThat(services.findParents("published"))
        .isNotEmpty()
        .allMatch(port -> port.path("host_ip").asText().equals("127.0.0.1"));

    JsonNode scrapes = DeployFiles.yaml("prometheus/prometheus.yml");
    assertThat(scrapes.findValue("targets"))
        .extracting(JsonNode::asText)
        .containsExactly(
            "sheaf-1:" + services.at("/sheaf-1/ports/0/target"),
            "sheaf-2:" + services.at("/sheaf-2/ports/0/target"));
    assertThat(
            services
                .path(scrapes.findValue("names").get(0).asText())
                .at("/environment/SHEAF_METRICS_PORT")
                .asText())
        .isEqualTo(scrapes.findValue("port").asText());
  }

  @Test
  void imageAndManualNameOnlyFlagsAndVariablesThatExist() throws Exception {
    String help =
        String.join(
            "",
            Stream.of(
                    "serve",
                    "work",
                    "topics plan",
                    "jobs list",
                    "jobs retry",
                    "jobs delete",
                    "config apply")
                .map(command -> help(Map.of(), (command + " --help").split(" ")))
                .toList());
    String known = help + DeployFiles.text("../cli/src/package/bin/sheaf");
    String manual =
        DeployFiles.text("../docs/operations.md") + DeployFiles.text("../docs/metrics.md");
    String variable = "\\b(SHEAF_[A-Z_]+)";
    assertThat(find(DeployFiles.text("Dockerfile") + manual, variable))
        .isNotEmpty()
        .isSubsetOf(find(known, variable));

    String sheafsOwn = manual.replaceAll("(?m)^(docker|helm|kubectl) .*$", "");
    String flag = "(--[a-z][a-z-]+)";
    assertThat(find(sheafsOwn, flag)).isNotEmpty().isSubsetOf(find(help, flag));
  }

  @Test
  void wrongVariablesAndValuesWouldBeNoticed() {
    JsonNode serve = Json.read("[\"serve\"]");
    assertThatThrownBy(() -> accepts(serve, Map.of("SHEAF_POOL", "a")))
        .hasMessageContaining("SHEAF_POOL");
    assertThatThrownBy(() -> accepts(serve, Map.of("SHEAF_THREADS", "many")))
        .hasMessageContaining("many");
  }

  private static List<JsonNode> alerts() throws Exception {
    return DeployFiles.yaml("prometheus/alerts.yml").findParents("alert");
  }

  private static JsonNode container(JsonNode workload) {
    return workload.at("/spec/template/spec/containers/0");
  }

  private static Map<String, String> variables(JsonNode container) {
    Map<String, String> variables = new HashMap<>();
    for (JsonNode entry : container.get("env")) {
      variables.put(entry.get("name").asText(), entry.path("value").asText());
    }
    return variables;
  }

  /** Asking for help parses the arguments and the variables, and starts nothing. */
  private static void accepts(JsonNode args, Map<String, String> variables) {
    List<String> words = new ArrayList<>(args.valueStream().map(JsonNode::asText).toList());
    words.add(words.get(0).equals("config") ? 2 : 1, "--help");
    String help = help(variables, words.toArray(String[]::new));
    assertThat(variables.keySet()).isNotEmpty().isSubsetOf(find(help, "\\[(SHEAF_\\w+)]"));
  }

  private static String help(Map<String, String> variables, String... args) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    int status =
        Main.run(new Terminal(InputStream.nullInputStream(), out, out, ""), variables, args);
    assertThat(status).as("%s", out.toString(UTF_8)).isZero();
    return out.toString(UTF_8);
  }
}
