package dev.sheaf.proof.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.xpath.XPathFactory;
import javax.xml.xpath.XPathNodes;
import org.junit.jupiter.api.Test;
import org.w3c.dom.Document;
import org.w3c.dom.Node;

/** The release, as someone without a checkout meets it. */
class PackageIT {
  private static final String VERSION = System.getProperty("sheaf.version");

  @Test
  void packageRunsTheDemoAndServesAProjectThatDependsOnlyOnTheWorker(
      @org.junit.jupiter.api.io.TempDir Path outside) throws Exception {
    Path archive = Launched.ROOT.resolve("cli/target/sheaf-" + VERSION + ".tar.gz");
    Tools.assume(Files.exists(archive), "-Dquick builds no package");
    new Launched(
            outside, Map.of(), List.of(Tools.require("tar").toString(), "xzf", archive.toString()))
        .exitsWith(0);
    String sheaf = outside.resolve("sheaf-" + VERSION + "/bin/sheaf").toString();
    assertThat(Files.readString(Path.of(sheaf))).doesNotContain("mvn", "build");
    try (Launched demo = new Launched(outside, Map.of(), List.of(sheaf, "demo"))) {
      assertThat(demo.exitsWith(0).out() + demo.err()).containsIgnoringCase("handler calls");
    }

    assertNoticeListsTheLibraries(outside.resolve("sheaf-" + VERSION));

    String classPath = buildExample(outside);
    assertThat(
            Stream.of(classPath.split(java.io.File.pathSeparator))
                .map(jar -> Path.of(jar).getFileName().toString()))
        .contains("sheaf-worker-" + VERSION + ".jar", "sheaf-protocol-" + VERSION + ".jar")
        .noneMatch(
            jar ->
                jar.matches(
                    "(sheaf-engine|kafka-streams|kafka_|kafka-server|rocksdb|jetty|javalin"
                        + "|opentelemetry|snakeyaml|spring).*"));
    try (Launched dev =
        new Launched(
            outside, Map.of(), List.of(sheaf, "dev", "--kafka-port", "0", "--http-port", "0"))) {
      String kafka = dev.says("Kafka at ([^,]+),").group(1);
      String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
      try (Launched example =
          new Launched(
              outside,
              Map.of(),
              List.of(java, "-cp", classPath, "dev.sheaf.examples.PushExample", kafka))) {
        Sheaf.eventually()
            .untilAsserted(
                () ->
                    assertThat(example.out()).as(example.err()).contains("one call for [a, b, c]"));
      }
    }
  }

  @Test
  void bomListsWhatIsPublishedAndEachHasSourcesAndJavadoc() throws Exception {
    List<String> published = new ArrayList<>();
    for (String module : read(".", "/project/modules/module")) {
      if (!module.equals("bom")
          && read(module, "/project/properties/maven.deploy.skip").isEmpty()) {
        published.addAll(read(module, "/project/artifactId"));
        assertThat(read(module, "/project/build/plugins/plugin/artifactId"))
            .as(module)
            .contains("maven-source-plugin", "maven-javadoc-plugin");
      }
    }
    assertThat(read("bom", "//dependency/artifactId")).hasSameElementsAs(published);
    assertThat(read("bom", "/project/version")).containsExactly(VERSION);
  }

  private static List<String> read(String module, String path) throws Exception {
    XPathNodes nodes =
        XPathFactory.newInstance()
            .newXPath()
            .evaluateExpression(path, pomOf(module), XPathNodes.class);
    return StreamSupport.stream(nodes.spliterator(), false).map(Node::getTextContent).toList();
  }

  private static Document pomOf(String module) throws Exception {
    return DocumentBuilderFactory.newInstance()
        .newDocumentBuilder()
        .parse(Launched.ROOT.resolve(module + "/pom.xml").toFile());
  }

  private static void assertNoticeListsTheLibraries(Path unpacked) throws IOException {
    List<String> entries = List.of(Files.readString(unpacked.resolve("NOTICE")).split("\n\n"));
    try (Stream<Path> jars = Files.list(unpacked.resolve("lib"))) {
      assertThat(entries)
          .filteredOn(entry -> entry.matches("(?s).*\n  Licence: \\S.*"))
          .map(entry -> entry.lines().findFirst().orElseThrow())
          .containsExactlyInAnyOrderElementsOf(
              jars.map(jar -> jar.getFileName().toString())
                  .filter(name -> !name.startsWith("sheaf-"))
                  .toList());
    }
  }

  /** Installs into a repository of its own, which leaves the developer's as it was. */
  private static String buildExample(Path outside) throws Exception {
    Path repository = outside.resolve("repository");
    Artifacts.install(repository, "parent");
    Artifacts.install(repository, "bom");
    for (String module : List.of("protocol", "client", "worker", "engine", "testkit")) {
      Artifacts.install(repository, module, ".jar", "-sources.jar", "-javadoc.jar");
    }
    Path project = outside.resolve("project");
    Path sources = Files.createDirectories(project.resolve("src/main/java"));
    Files.copy(
        Launched.ROOT.resolve("examples/src/main/java/dev/sheaf/examples/PushExample.java"),
        sources.resolve("PushExample.java"));
    try (InputStream pom = PackageIT.class.getResourceAsStream("/consumer-pom.xml")) {
      Files.copy(pom, project.resolve("pom.xml"));
    }
    List<String> maven =
        List.of(
            Tools.require("mvn").toString(),
            "-B",
            "-q",
            "-Dmaven.repo.local=" + repository,
            "-Dsheaf.version=" + VERSION,
            "-Dcache=" + Path.of(System.getProperty("sheaf.repository")).toUri(),
            "-Dmdep.outputFile=class-path",
            "compile",
            "dependency:build-classpath");
    try (Launched build =
        new Launched(project, Map.of("MAVEN_OPTS", "-XX:TieredStopAtLevel=1"), maven)) {
      build.exitsWith(0);
    }
    return project.resolve("target/classes")
        + java.io.File.pathSeparator
        + Files.readString(project.resolve("class-path"));
  }
}
