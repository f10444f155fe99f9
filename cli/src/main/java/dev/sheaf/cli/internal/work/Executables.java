package dev.sheaf.cli.internal.work;

import static java.util.Objects.requireNonNull;

import dev.sheaf.cli.internal.console.CommandFailure;
import dev.sheaf.protocol.internal.json.Json;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks, without running a program, for reasons why it cannot be started. */
final class Executables {
  private static final Pattern INTERPRETER = Pattern.compile("#![ \t]*([^ \t\n]+)[ \t]*([^\n]*)");

  private Executables() {}

  /** Throws {@link CommandFailure} with the cause. */
  static void check(String program) {
    String problem = problemWith(program);
    if (problem == null) {
      problem = problemWithInterpreter(requireNonNull(find(program)));
    }
    if (problem != null) {
      throw new CommandFailure("cannot run " + Json.quote(program) + ": " + problem);
    }
  }

  private static @Nullable String problemWith(String program) {
    if (find(program) != null) {
      return null;
    }
    Path path = Path.of(program);
    if (program.contains("/")) {
      return Files.exists(path) ? "it is not an executable file" : "no such file";
    }
    if (Files.isRegularFile(path)) {
      return "it is not on PATH; for the file in this directory, write ./" + program;
    }
    return "it is not on PATH"
        + (program.contains(" ") ? "; for a shell command, write -- sh -c '...'" : "");
  }

  static @Nullable Path find(String program) {
    String search = Objects.requireNonNullElse(System.getenv("PATH"), "/bin:/usr/bin");
    Stream<Path> candidates =
        program.contains("/")
            ? Stream.of(Path.of(program))
            : Stream.of(search.split(File.pathSeparator, -1)).map(dir -> Path.of(dir, program));
    return candidates
        .filter(Files::isRegularFile)
        .filter(Files::isExecutable)
        .findFirst()
        .orElse(null);
  }

  private static @Nullable String problemWithInterpreter(Path script) {
    Matcher line;
    try (InputStream in = Files.newInputStream(script)) {
      line = INTERPRETER.matcher(new String(in.readNBytes(256), StandardCharsets.UTF_8));
    } catch (IOException unreadable) {
      return null; // A binary may be executable and yet not readable.
    }
    if (!line.lookingAt()) {
      return null;
    }
    if (line.group().endsWith("\r")) {
      return "its #! line ends in a carriage return; save it with Unix line endings";
    }
    boolean throughEnv = line.group(1).endsWith("/env") && line.group(2).matches("\\w[\\w.-]*");
    String interpreter = line.group(throughEnv ? 2 : 1);
    String problem = problemWith(interpreter);
    return problem == null ? null : "its #! line names " + interpreter + ": " + problem;
  }
}
