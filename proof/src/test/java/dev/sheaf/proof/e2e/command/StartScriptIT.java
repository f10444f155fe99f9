package dev.sheaf.proof.e2e.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class StartScriptIT {
  private static final Path SCRIPT = Path.of(System.getProperty("sheaf.root"), "sheaf");
  private static final String LAUNCHER = "cli/src/package/bin/sheaf";
  private static final String MAVEN =
      "cat; echo built | tee -a builds; mkdir -p cli/target/lib; touch cli/target/sheaf-cli-9.jar";

  private final Map<String, String> environment = new HashMap<>();

  @TempDir Path directory;

  private record Result(int status, String out, String err) {}

  @Test
  void helpRunsThroughALinkWithoutLoadingKafkaOrLogback() throws Exception {
    Path link = Files.createSymbolicLink(directory.resolve("a link"), SCRIPT);
    environment.put("SHEAF_JAVA_OPTS", "-Xlog:class+load:file=classes");
    assertThat(finish(start(link, "--help")).out()).contains("Usage: sheaf");
    Files.delete(link);
    assertThat(Files.readString(directory.resolve("classes")))
        .contains("picocli.CommandLine")
        .doesNotContain("ch.qos.logback", "org.apache.kafka");
  }

  @Test
  void versionComesFromTheJar() throws Exception {
    assertThat(finish(start(SCRIPT, "--version")).out()).matches("sheaf \\d+\\.\\d+\\.\\S+\n");
  }

  @ParameterizedTest
  @CsvSource({"-Dother=flag, 512", "-Xmx128m, 128", "-XX:MaxRAMPercentage=75, 768"})
  void imagesHeapHoldsUnlessTheUsersFlagsSetAnother(String flag, long megabytes) throws Exception {
    Files.readAllLines(SCRIPT.resolveSibling("deploy/Dockerfile")).stream()
        .filter(line -> line.startsWith("ENV "))
        .map(line -> line.split("[ =]", -1))
        .forEach(words -> environment.put(words[1], words[2]));
    environment.put("SHEAF_JAVA_OPTS", flag + " -XX:MaxRAM=1g -XX:+PrintCommandLineFlags");
    Result result = finish(start(SCRIPT, "--version"));
    assertThat(result.out() + result.err()).contains("-XX:MaxHeapSize=" + (megabytes << 20) + " ");
  }

  @ParameterizedTest
  @CsvSource({"SHEAF_CLASSPATH, no-such.jar", "SHEAF_HEAP_PERCENT, 50%"})
  void wrongVariableGetsOneLine(String variable, String value) throws Exception {
    environment.put(variable, value);
    Result result = finish(start(SCRIPT, "--version"));
    assertThat(result.status()).isEqualTo(1);
    assertThat(result.err()).hasLineCount(1).contains(variable, value);
  }

  @Test
  void textSurvivesAnAsciiLocale() throws Exception {
    environment.put("LC_ALL", "C");
    String command = "exec \"$0\" \"$(printf '\\303\\251')\"";
    Result result = finish(start(Path.of("sh"), "-c", command, SCRIPT.toString()));
    assertThat(result.status()).isEqualTo(2);
    assertThat(result.err()).contains("unknown command 'é'");
  }

  @Test
  void twoAtOnceBuildOnceAndKeepTheirStreams() throws Exception {
    Path script = checkout(17, MAVEN);
    for (Process process : List.of(start(script, "a b"), start(script, "a b"))) {
      assertThat(finish(process).out()).isEqualTo(process.pid() + " a b input");
    }
    assertThat(Files.readAllLines(script.resolveSibling("builds"))).hasSize(1);
  }

  @Test
  void changedSourceAndDeadBuildAreBuiltAgain() throws Exception {
    Path script = checkout(17, MAVEN);
    Process first = start(script);
    finish(first);
    Files.setLastModifiedTime(
        script.resolveSibling("cli/target/sheaf-cli-9.jar"), FileTime.fromMillis(0));
    finish(start(script));
    Files.createSymbolicLink(script.resolveSibling("target/build.lock"), Path.of("" + first.pid()));
    finish(start(script));
    assertThat(Files.readAllLines(script.resolveSibling("builds"))).hasSize(3);
  }

  @Test
  void failedBuildLeavesNoJarToRun() throws Exception {
    Path script = checkout(17, MAVEN + "; exit 1");
    Result result = finish(start(script));
    assertThat(result.status()).isEqualTo(1);
    assertThat(result.err()).contains("the build failed");
    assertThat(script.resolveSibling("cli/target/sheaf-cli-9.jar")).doesNotExist();
  }

  @Test
  void oldJavaGetsOneLine() throws Exception {
    Result result = finish(start(checkout(11, MAVEN)));
    assertThat(result.status()).isEqualTo(1);
    assertThat(result.err()).hasLineCount(1).contains("Java 17 or newer is needed");
  }

  @ParameterizedTest
  @ValueSource(strings = {"sheaf", LAUNCHER})
  void copyOfAScriptAsksForALink(String script) throws Exception {
    Path copy = Files.createDirectory(directory.resolve("bin")).resolve("sheaf");
    Files.copy(SCRIPT.resolveSibling(script), copy, StandardCopyOption.COPY_ATTRIBUTES);
    Result result = finish(start(copy));
    assertThat(result.status()).isEqualTo(1);
    assertThat(result.err()).hasLineCount(1).contains("link to this script");
  }

  /** A checkout with its own Maven, and a Java that prints its pid, last argument and input. */
  private Path checkout(int javaVersion, String maven) throws IOException {
    Path root = directory.resolve("my checkout");
    Files.createDirectories(root.resolve("cli"));
    Files.writeString(root.resolve("pom.xml"), "  <version>9</version>\n");
    Files.writeString(root.resolve("cli/pom.xml"), "");
    Path bin = Files.createDirectories(directory.resolve("my jdk/bin"));
    Files.writeString(bin.resolveSibling("release"), "JAVA_VERSION=\"" + javaVersion + ".0.1\"\n");
    program(bin.resolve("java"), "for last; do :; done; printf '%s %s ' $$ \"$last\"; cat");
    program(bin.resolve("mvn"), maven);
    environment.put("JAVA_HOME", bin.getParent().toString());
    environment.put("PATH", bin + ":" + System.getenv("PATH"));
    for (String script : List.of("sheaf", LAUNCHER, "cli/src/package/libexec/find-java")) {
      Path copy = root.resolve(script);
      Files.createDirectories(copy.getParent());
      Files.copy(SCRIPT.resolveSibling(script), copy, StandardCopyOption.COPY_ATTRIBUTES);
    }
    return root.resolve("sheaf");
  }

  private static void program(Path file, String body) throws IOException {
    Files.writeString(file, "#!/bin/sh\n" + body + "\n");
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
  }

  private Process start(Path program, String... args) throws IOException {
    List<String> command = new ArrayList<>(List.of(program.toString()));
    command.addAll(List.of(args));
    Path input = Files.writeString(Files.createTempFile(directory, "in", ""), "input");
    ProcessBuilder builder =
        new ProcessBuilder(command).directory(directory.toFile()).redirectInput(input.toFile());
    builder.environment().putAll(environment);
    return builder.start();
  }

  private static Result finish(Process process) throws Exception {
    String out = new String(process.getInputStream().readAllBytes(), UTF_8);
    String err = new String(process.getErrorStream().readAllBytes(), UTF_8);
    return new Result(process.waitFor(), out, err);
  }
}
