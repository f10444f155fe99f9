package dev.sheaf.proof.e2e.command;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.cli.internal.Ran;
import dev.sheaf.proof.e2e.Kafka;
import dev.sheaf.proof.e2e.Launched;
import dev.sheaf.proof.e2e.Sheaf;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.stream.Stream;
import org.apache.kafka.common.security.plain.PlainLoginModule;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * Sheaf on a locked-down cluster, with exactly the rights that {@code sheaf topics plan} prints.
 */
@Timeout(value = 4, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class SecuredIT {
  private static final String ENQUEUE =
      "{\"type\":\"t\",\"payload\":[%d],\"batch\":{\"limit\":9}}\n";
  private static final String SOURCE = "sources: {%s: {topic: %s, start: earliest, enqueue: .}}";
  private static final Path FOLDER = Kafka.scratch("secured");

  private static SecuredKafka kafka;
  private static List<JsonNode> acls;

  @BeforeAll
  static void start() throws Exception {
    kafka =
        new SecuredKafka(
            FOLDER,
            List.of(
                "admin",
                "service",
                "worker",
                "producer",
                "operator",
                "limited",
                "creator",
                "sender"));
    kafka.createTopic("shop.clicks", ENQUEUE.formatted(7));
    acls = plan("--no-create-topics", "--read-topics", "shop.clicks");
    for (String role : List.of("service", "worker", "producer", "operator")) {
      kafka.grant(role, rightsOf(acls, role));
    }
    assertThat(Ran.of(kafka.as("service"), "", "topics", "check").exitedWith(1).err())
        .contains("topic sheaf.enqueue does not exist; run sheaf topics create");
    assertThat(Ran.of(kafka.as("admin"), "", "topics", "create", "--shards", "2").succeeded().out())
        .contains("sheaf.enqueue is created");
    assertThat(Ran.of(kafka.as("service"), "", "topics", "check").succeeded().out())
        .contains("sheaf.enqueue is in order");
  }

  @AfterAll
  static void stop() {
    kafka.close();
  }

  private static List<JsonNode> plan(String... flags) {
    String[] args =
        Stream.concat(Stream.of("topics", "plan", "--json"), Stream.of(flags))
            .toArray(String[]::new);
    return Ran.of(Map.of(), "", args)
        .succeeded()
        .jsonLines()
        .get(0)
        .get("acls")
        .valueStream()
        .toList();
  }

  private static Stream<JsonNode> rightsOf(List<JsonNode> plan, String role) {
    return plan.stream().filter(row -> row.get("role").asText().startsWith(role));
  }

  private static Stream<JsonNode> named(List<JsonNode> plan, String resource) {
    return plan.stream().filter(row -> row.get("name").asText().equals(resource));
  }

  private static void awaitSource(String user, String namespace, String... shown) {
    Sheaf.eventually()
        .untilAsserted(
            () ->
                assertThat(
                        Ran.of(kafka.as(user), "", "sources", "--namespace", namespace)
                            .succeeded()
                            .out()
                            .replaceAll(" +", " "))
                    .contains(shown));
  }

  private static String[] serve(String... more) {
    return Stream.concat(
            Stream.of(
                "serve", "--http-port", "0", "--state-dir", Kafka.scratch("state").toString()),
            Stream.of(more))
        .toArray(String[]::new);
  }

  @Test
  void everyRoleWorksWithItsPlannedRightsAndNoSecretIsLogged() throws Exception {
    try (Launched service =
        Launched.sheaf(
            FOLDER,
            kafka.as("service"),
            serve(
                "--no-create-topics",
                "--source-topics",
                "shop\\..*",
                "--log-level",
                "debug",
                "--http-token",
                SecuredKafka.SECRET + "-token"))) {
      String http = service.says("API at (http://[^,]+)").group(1);
      assertThat(
              Ran.of(kafka.as("producer"), ENQUEUE.formatted(1) + ENQUEUE.formatted(2), "enqueue")
                  .succeeded()
                  .jsonLines())
          .hasSize(2);
      assertThat(Ran.of(kafka.as("operator"), "", "jobs", "list", "--json").succeeded().jsonLines())
          .hasSize(1);
      Ran.of(kafka.as("operator"), "", "rejected").succeeded();
      assertThat(
              Ran.of(kafka.as("operator"), "types: {other: {queue: idle}}", "config", "apply", "-")
                  .succeeded()
                  .err())
          .contains("no worker takes queue \"idle\"")
          .doesNotContain("could not check", "does not answer");
      Ran.of(kafka.as("service"), "", "config", "delete", "types", "other").succeeded();
      assertThat(
              Ran.of(kafka.as("worker"), "", "work", "--max-jobs", "1")
                  .succeeded()
                  .jsonLines()
                  .get(0)
                  .get("payload"))
          .hasToString("[1,2]");

      runSources();

      HttpClient client = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
      Function<String, HttpRequest.Builder> request =
          path ->
              HttpRequest.newBuilder(URI.create(http + path))
                  .header("Authorization", "Bearer " + SecuredKafka.SECRET + "-token");
      HttpRequest post =
          request
              .apply("/jobs")
              .header("Content-Type", "application/json")
              .POST(HttpRequest.BodyPublishers.ofString(ENQUEUE.formatted(3)))
              .build();
      assertThat(client.send(post, HttpResponse.BodyHandlers.discarding()).statusCode())
          .isEqualTo(201);
      try (Stream<String> taken =
          client
              .send(request.apply("/jobs/take").build(), HttpResponse.BodyHandlers.ofLines())
              .body()) {
        assertThat(taken.filter(line -> !line.isBlank()).findFirst().orElseThrow())
            .contains("\"payload\":[3]");
      }
      service.terminate().exitsWith(0);
      assertThat(service.err())
          .contains("sasl.jaas.config")
          .doesNotContain(
              SecuredKafka.SECRET,
              "AuthorizationException",
              "AUTHORIZATION_FAILED",
              "denies a right");
    }
  }

  private static void runSources() throws IOException {
    for (String source :
        List.of(
            SOURCE.formatted("clicks", "shop.clicks"),
            SOURCE.formatted("other", "workshop.clicks"))) {
      Ran.of(kafka.as("operator"), source, "config", "apply", "-").succeeded();
    }
    assertThat(Ran.of(kafka.as("worker"), "", "work", "--max-jobs", "1").succeeded().out())
        .contains("\"payload\":[7]");
    awaitSource(
        "operator",
        "sheaf",
        "clicks shop.clicks running 0 -",
        "failing - topic workshop.clicks does not match --source-topics");
    Ran.of(kafka.as("operator"), "{}", "config", "apply", "-", "--prune").succeeded();
  }

  @Test
  void serviceThatMayCreateTopicsMakesThemAndRunsUntilItGetsTheNewerRights() throws Exception {
    // At first it has only the rights that 0.1.0 planned.
    List<JsonNode> rights = plan("--namespace", "own", "--pools", "late");
    kafka.grant(
        "creator",
        rights.stream()
            .filter(
                row -> !row.get("name").asText().matches("own.(chunks|sweeper|config|source.)")));
    try (Launched service =
        Launched.sheaf(FOLDER, kafka.as("creator"), serve("--namespace", "own", "--shards", "1"))) {
      service.says("Sheaf is ready");
      Ran.of(kafka.as("creator"), ENQUEUE.formatted(1), "enqueue", "--namespace", "own")
          .succeeded();
      assertThat(
              Ran.of(
                      kafka.as("creator"),
                      "",
                      "work",
                      "--namespace",
                      "own",
                      "--pool",
                      "late",
                      "--max-jobs",
                      "1")
                  .succeeded()
                  .jsonLines())
          .hasSize(1);

      assertThat(service.err())
          .containsOnlyOnce("Large payloads are refused")
          .containsOnlyOnce("The configuration cannot be kept")
          .containsOnlyOnce("Sources cannot run")
          .contains("own.chunks", "own.config");
      assertThat(
              Ran.of(kafka.as("creator"), "", "config", "get", "--namespace", "own")
                  .exitedWith(1)
                  .err())
          .hasLineCount(1)
          .contains("denies a right that sheaf topics plan lists", "own.config");
      assertThat(
              Ran.of(kafka.as("creator"), "", "topics", "check", "--namespace", "own")
                  .succeeded()
                  .err())
          .contains("Large payloads are refused", "own.chunks");
      kafka.grant("creator", rightsOf(rights, "operator"));
      service.says("may not both read and write topic own.chunks");
      kafka.grant(
          "creator",
          rights.stream().filter(row -> !row.get("name").asText().matches("own.source.")));
      service.says("Large payloads are accepted");
      service.says("The configuration can be kept from now on");

      Ran.of(
              kafka.as("creator"),
              SOURCE.formatted("clicks", "shop.clicks"),
              "config",
              "apply",
              "-",
              "--namespace",
              "own")
          .succeeded();
      awaitSource(
          "creator", "own", "failing", "sources need the topic own.sources, and Read and Write");
      kafka.grant("creator", named(rights, "own.sources"));
      awaitSource("creator", "own", "failing - the service may not read topic shop.clicks");
      kafka.grant("creator", named(acls, "shop.clicks"));
      awaitSource(
          "creator", "own", "denies a right that sheaf topics plan lists", "own.source.clicks");
      kafka.grant("creator", rights.stream());
      awaitSource("creator", "own", "running 0 -");
    }
  }

  @Test
  void wrongPasswordGetsOneLineAndBrokenCredentialsAreNotEchoed() throws Exception {
    for (String[] command : List.of(serve(), new String[] {"work"}, new String[] {"enqueue"})) {
      assertThat(
              Ran.of(
                      kafka.with("username=\"service\" password=\"wrong\";"),
                      ENQUEUE.formatted(1),
                      command)
                  .exitedWith(1)
                  .err())
          .hasLineCount(1)
          .containsSubsequence("cannot authenticate", "Invalid username or password");
    }
    assertThat(
            Ran.of(
                    kafka.with("username=\"service\" password=half " + SecuredKafka.SECRET + ";"),
                    "",
                    "work",
                    "--log-level",
                    "debug")
                .exitedWith(1)
                .err())
        .contains("sasl.jaas.config")
        .doesNotContain(SecuredKafka.SECRET);
  }

  @Test
  void providersLoginWorksOnceItsJarIsOnTheClassPath() throws Exception {
    Map<String, String> environment = new HashMap<>(kafka.as("service"));
    Path config = Path.of(environment.get("SHEAF_COMMAND_CONFIG"));
    String login = ProviderLogin.class.getName();
    Files.writeString(
        config, Files.readString(config).replace(PlainLoginModule.class.getName(), login));
    assertThat(Launched.sheaf(FOLDER, environment, "topics", "check").exitsWith(1).err())
        .hasLineCount(1)
        .contains(login, "SHEAF_CLASSPATH");

    Path jars = Files.createDirectory(FOLDER.resolve("more jars"));
    String entry = login.replace('.', '/') + ".class";
    try (JarOutputStream jar = new JarOutputStream(Files.newOutputStream(jars.resolve("a.jar")));
        InputStream code = ProviderLogin.class.getResourceAsStream("/" + entry)) {
      jar.putNextEntry(new JarEntry(entry));
      code.transferTo(jar);
    }
    environment.put("SHEAF_CLASSPATH", jars + "/*");
    assertThat(Launched.sheaf(FOLDER, environment, "topics", "check").exitsWith(0).out())
        .contains("sheaf.enqueue is in order");
  }

  @Test
  void missingRightGetsOneLineThatNamesTheResource() throws Exception {
    assertThat(Ran.of(kafka.as("worker"), ENQUEUE.formatted(1), "enqueue").exitedWith(1).err())
        .hasLineCount(1)
        .contains("denies a right", "sheaf.enqueue");
    assertThat(Ran.of(kafka.as("worker"), "", "work", "--pool", "other").exitedWith(1).err())
        .hasLineCount(1)
        .contains("denies a right", ".other");

    kafka.grant(
        "sender",
        rightsOf(acls, "producer").filter(row -> !row.get("name").asText().endsWith(".chunks")));
    String large = "{\"type\":\"t\",\"payload\":\"" + "x".repeat(1_000_000) + "\"}";
    assertThat(Ran.of(kafka.as("sender"), large, "enqueue").exitedWith(1).err())
        .contains("denies a right that sheaf topics plan lists", "sheaf.chunks");
    // A worker's rights let it see the topic, but not write to it.
    kafka.grant("sender", rightsOf(acls, "worker"));
    assertThat(Ran.of(kafka.as("sender"), large, "enqueue").exitedWith(1).err())
        .contains("denies a right that sheaf topics plan lists", "sheaf.chunks");
    kafka.grant(
        "limited",
        rightsOf(acls, "service")
            .filter(row -> !row.get("resource").asText().equals("transactional-id")));
    try (Launched service =
        Launched.sheaf(FOLDER, kafka.as("limited"), serve("--no-create-topics"))) {
      assertThat(service.exitsWith(1).err())
          .hasLineCount(1)
          .contains("denies a right", "Transactional");
    }
  }
}
