package dev.sheaf.proof.e2e.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.proof.e2e.Artifacts;
import dev.sheaf.proof.e2e.Launched;
import dev.sheaf.proof.e2e.Tools;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.springframework.util.FileSystemUtils;

/** Builds {@code examples/spring} outside the checkout, against installed artifacts. */
final class ExampleBuild {
  private ExampleBuild() {}

  /** Runs its test too, and gives its executable jar. */
  static Path on(String boot, Path outside) throws IOException, InterruptedException {
    Path project = outside.resolve("follows");
    Path example = Launched.ROOT.resolve("examples/spring");
    FileSystemUtils.copyRecursively(example.resolve("src"), project.resolve("src"));
    try (InputStream printer = ExampleBuild.class.getResourceAsStream("/spring/SpanPrinter.java")) {
      Files.copy(printer, project.resolve("src/main/java/example/SpanPrinter.java"));
    }
    String pom = Files.readString(example.resolve("pom.xml"));
    assertThat(pom).contains("<sheaf.version>" + Artifacts.VERSION + "<");
    if (boot.startsWith("3.")) {
      pom = pom.replaceFirst("(?s)<!-- Only on Boot 4. -->.*?</dependency>", "");
    }
    Files.writeString(
        project.resolve("pom.xml"), pom.replaceFirst("<version>[^<]+", "<version>" + boot));
    List<String> maven =
        List.of(
            Tools.require("mvn").toString(),
            "-B",
            "-ntp",
            "-Dmaven.repo.local=" + repository(outside.resolve("repository")),
            "-DforkCount=0",
            "package");
    try (Launched build =
        new Launched(project, Map.of("MAVEN_OPTS", "-XX:TieredStopAtLevel=1"), maven)) {
      try {
        build.exitsWith(0);
      } catch (AssertionError e) {
        throw new AssertionError(build.out(), e);
      }
      assertThat(build.out()).contains("Tests run: 1, Failures: 0, Errors: 0, Skipped: 0");
    }
    return project.resolve("target/follows-1.jar");
  }

  /** The developer's repository by links, so that downloads are kept, but with its own Sheaf. */
  private static Path repository(Path own) throws IOException {
    Files.createDirectories(own);
    try (Stream<Path> groups = Files.list(Path.of(System.getProperty("sheaf.repository")))) {
      for (Path group : groups.filter(path -> !path.endsWith("dev")).toList()) {
        Files.createSymbolicLink(own.resolve(group.getFileName()), group);
      }
    }
    Artifacts.install(own, "parent");
    for (String module :
        List.of("protocol", "client", "worker", "engine", "testkit", "spring-boot-starter")) {
      Artifacts.install(own, module, ".jar");
    }
    return own;
  }
}
