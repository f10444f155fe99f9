package dev.sheaf.cli.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.cli.internal.console.CommandFailure;
import dev.sheaf.cli.internal.console.Terminal;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

class MainTest {
  private final ByteArrayOutputStream out = new ByteArrayOutputStream();
  private final ByteArrayOutputStream err = new ByteArrayOutputStream();
  private final Map<String, String> environment = new HashMap<>();
  private Terminal terminal = new Terminal(InputStream.nullInputStream(), out, err, "");
  private Probe probe;
  private RuntimeException failure;
  private LogOptions log;

  @Command(name = "probe")
  final class Probe implements Callable<Integer> {
    @Option(names = "--max-jobs", description = "A number, ${DEFAULT-VALUE}.")
    int maxJobs = 7;

    @Option(names = "--no-wait")
    boolean noWait;

    @Option(names = "--queues", split = ",")
    List<String> queues;

    @Option(names = "--text")
    String text = "";

    @Override
    public Integer call() throws IOException {
      if (failure != null) {
        throw failure;
      }
      terminal.print(text);
      return 0;
    }
  }

  private int run(String... args) {
    out.reset();
    err.reset();
    probe = new Probe();
    return Main.run(terminal, environment, options -> log = options, args, probe);
  }

  @Test
  void variablesStandInForAbsentFlags() {
    environment.putAll(Map.of("SHEAF_MAX_JOBS", "3", "SHEAF_NO_WAIT", "1", "SHEAF_QUEUES", "a,b"));
    environment.put("SHEAF_VERSION", "true");
    assertThat(run("probe")).isZero();
    assertThat(probe.maxJobs).isEqualTo(3);
    assertThat(probe.noWait).isTrue();
    assertThat(probe.queues).containsExactly("a", "b");
  }

  @Test
  void flagsBeatVariables() {
    environment.putAll(Map.of("SHEAF_MAX_JOBS", "3", "SHEAF_NO_WAIT", "1", "SHEAF_QUEUES", "a,b"));
    run("probe", "--max-jobs", "4", "--queues", "c", "--no-wait");
    assertThat(probe.maxJobs).isEqualTo(4);
    assertThat(probe.noWait).isTrue();
    assertThat(probe.queues).containsExactly("c");
  }

  @Test
  void logFlagsCountBeforeAndAfterTheCommand() {
    environment.put("SHEAF_LOG_LEVEL", "error");
    run("probe");
    assertThat(log.level).isEqualTo(LogOptions.Level.error);
    run("--log-level", "info", "probe");
    assertThat(log.level).isEqualTo(LogOptions.Level.info);
    run("probe", "--log-level", "debug");
    assertThat(log.level).isEqualTo(LogOptions.Level.debug);
  }

  @Test
  void emptyVariableIsUnset() {
    environment.put("SHEAF_MAX_JOBS", "");
    assertThat(run("probe")).isZero();
    assertThat(probe.maxJobs).isEqualTo(7);
  }

  @Test
  void badVariableIsNamed() {
    environment.put("SHEAF_MAX_JOBS", "many");
    assertThat(run("probe")).isEqualTo(2);
    assertThat(err.toString(UTF_8)).contains("many", "SHEAF_MAX_JOBS");
  }

  @Test
  void valuesAreTakenLiterally(@TempDir Path directory) throws IOException {
    String atFile = "@" + Files.writeString(directory.resolve("args"), "expanded");
    for (String value : List.of(atFile, "${sys:user.home}", "a$$b", "$${x}%n")) {
      run("probe", "--text", value);
      assertThat(probe.text).isEqualTo(value);
      environment.put("SHEAF_TEXT", value);
      run("probe");
      assertThat(probe.text).isEqualTo(value);
    }
  }

  @Test
  void helpNamesVariablesAndStartsNoLogging() {
    assertThat(run("probe", "--help")).isZero();
    assertThat(out.toString(UTF_8)).contains("A number, 7. [SHEAF_MAX_JOBS]", "SHEAF_LOG_LEVEL");
    assertThat(log).isNull();
  }

  @Test
  void wrongUsageSuggestsWhatWasMeant() {
    assertThat(run("porbe")).isEqualTo(2);
    assertThat(err.toString(UTF_8))
        .startsWith("sheaf: unknown command 'porbe'; did you mean probe?\n");
    assertThat(run("probe", "--manual")).isEqualTo(2);
    assertThat(err.toString(UTF_8)).startsWith("sheaf: unknown flag '--manual'\n");
    assertThat(run("probe", "--max-job=secret")).isEqualTo(2);
    assertThat(err.toString(UTF_8))
        .isEqualTo(
            "sheaf: unknown flag '--max-job'; did you mean --max-jobs?\n"
                + "Run 'sheaf probe --help' for usage.\n");
    assertThat(run()).isEqualTo(2);
    assertThat(err.toString(UTF_8)).contains("a command is needed", "completion");
    assertThat(out.size()).isZero();
  }

  @Test
  void expectedFailureIsOneLine() {
    failure = new CommandFailure("no queue a\nb");
    assertThat(run("probe")).isEqualTo(1);
    assertThat(err.toString(UTF_8)).isEqualTo("sheaf: no queue a\\nb\n");
  }

  @Test
  void unexpectedFailureShowsItsTraceOnlyWhenAsked() {
    failure = new IllegalStateException("odd");
    assertThat(run("probe")).isEqualTo(1);
    assertThat(err.toString(UTF_8)).hasLineCount(1).contains("odd", "--log-level debug");
    run("probe", "--log-level", "debug");
    assertThat(err.toString(UTF_8)).contains("at dev.sheaf");
  }

  @Test
  void outputIsUtf8WithControlCharactersEscaped() {
    run("probe", "--text", "é😀\033[2J" + (char) 0x9b + (char) 0x202e);
    assertThat(out.toString(UTF_8)).isEqualTo("é😀\\u001b[2J\\u009b\\u202e\n");
  }

  @Test
  void failedOutputFailsTheCommand() {
    breakOutput("No space left on device");
    assertThat(run("probe")).isEqualTo(1);
    assertThat(err.toString(UTF_8))
        .isEqualTo("sheaf: cannot write to standard output: No space left on device\n");
    breakOutput("Broken pipe");
    assertThat(run("probe")).isEqualTo(1);
    assertThat(err.size()).isZero();
  }

  @Test
  void completionKnowsEveryCommandsFlags() {
    assertThat(run("completion")).isZero();
    assertThat(out.toString(UTF_8)).contains("complete -F", "--max-jobs");
  }

  private void breakOutput(String cause) {
    OutputStream broken =
        new OutputStream() {
          @Override
          public void write(int b) throws IOException {
            throw new IOException(cause);
          }
        };
    terminal = new Terminal(InputStream.nullInputStream(), broken, err, "");
  }
}
