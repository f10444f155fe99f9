package dev.sheaf.proof.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.protocol.internal.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A process that a test started. Its output goes to files, and closing ends it. */
public final class Launched implements AutoCloseable {
  /** The checkout that is being tested. */
  public static final Path ROOT = Path.of(System.getProperty("sheaf.root"));

  /** A flag for a JVM: the optimising compiler would cost a short run more than it saves. */
  static final String QUICK_START = "-XX:TieredStopAtLevel=1";

  private static final Duration PATIENCE = Duration.ofSeconds(120);

  private final Process process;
  private final Path out;
  private final Path err;

  /** Starts the command in {@code directory}, with no {@code SHEAF_} variable but those given. */
  public Launched(Path directory, Map<String, String> environment, List<String> command)
      throws IOException {
    out = Files.createTempFile(directory, "out", ".txt");
    err = Files.createTempFile(directory, "err", ".txt");
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(directory.toFile())
            .redirectOutput(out.toFile())
            .redirectError(err.toFile());
    // Java announces the second kind on standard error.
    builder.environment().keySet().removeIf(name -> name.matches("SHEAF_.*|.*JAVA_.*OPTIONS"));
    builder.environment().putAll(environment);
    String flags = QUICK_START + " " + String.join(" ", ClassArchive.flags());
    builder.environment().merge("SHEAF_JAVA_OPTS", flags, (own, common) -> common + " " + own);
    process = builder.start();
  }

  /** Starts {@code ./sheaf}. */
  public static Launched sheaf(Path directory, Map<String, String> environment, String... args)
      throws IOException {
    List<String> command = new ArrayList<>(List.of(ROOT.resolve("sheaf").toString()));
    command.addAll(List.of(args));
    return new Launched(directory, environment, command);
  }

  /** Writes to standard input, and leaves it open. */
  public Launched type(String text) throws IOException {
    process.getOutputStream().write(text.getBytes(UTF_8));
    process.getOutputStream().flush();
    return this;
  }

  /** Closes standard input, waits for the end, and checks the exit status. */
  public Launched exitsWith(int status) throws IOException, InterruptedException {
    process.getOutputStream().close();
    boolean ended = process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS);
    if (!ended) {
      close();
    }
    assertThat(ended).as("has ended; standard error: %s", err()).isTrue();
    assertThat(process.exitValue()).as("exit status; standard error: %s", err()).isEqualTo(status);
    return this;
  }

  /** Waits for standard error to show the pattern. */
  public Matcher says(String regex) throws IOException {
    Pattern pattern = Pattern.compile(regex);
    await().atMost(PATIENCE).until(() -> !process.isAlive() || pattern.matcher(err()).find());
    Matcher found = pattern.matcher(err());
    assertThat(found.find()).as("%s in standard error: %s", regex, err()).isTrue();
    return found;
  }

  /** Sends SIGTERM. */
  public Launched terminate() {
    process.toHandle().destroy();
    return this;
  }

  public String out() throws IOException {
    return new String(Files.readAllBytes(out), UTF_8);
  }

  public String err() throws IOException {
    return new String(Files.readAllBytes(err), UTF_8);
  }

  public List<JsonNode> jsonLines() throws IOException {
    return out().lines().map(Json::read).toList();
  }

  @Override
  public void close() {
    List<ProcessHandle> descendants = process.descendants().toList();
    process.destroyForcibly().onExit().join();
    descendants.forEach(ProcessHandle::destroyForcibly);
  }
}
