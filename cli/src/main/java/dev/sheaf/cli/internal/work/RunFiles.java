package dev.sheaf.cli.internal.work;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The files of one run of a command. They exist from before it starts until it has ended, so those
 * that a dead worker leaves behind say what it was running.
 */
record RunFiles(Path directory, String name) {
  /** Names {@link #outcome} to the command. Whatever the command starts inherits it. */
  static final String OUTCOME_VARIABLE = "SHEAF_OUTCOME";

  private static final String INPUT = ".job.json";

  /** The runs that have not ended. */
  static List<RunFiles> in(Path directory) throws IOException {
    try (Stream<Path> files = Files.list(directory)) {
      return files
          .map(file -> file.getFileName().toString())
          .filter(file -> file.endsWith(INPUT))
          .map(file -> new RunFiles(directory, file.substring(0, file.length() - INPUT.length())))
          .toList();
    }
  }

  Path input() {
    return directory.resolve(name + INPUT);
  }

  Path outcome() {
    return directory.resolve(name + ".outcome.json");
  }

  /** The end of the path of {@link #outcome}: ASCII, and the same for no other run. */
  String mark() {
    return "/" + directory.getFileName() + "/" + outcome().getFileName();
  }

  void noteProcess(ProcessHandle process) throws IOException {
    Files.writeString(pid(), Long.toString(process.pid()));
  }

  /** The command's own process, if it was noted and is still there. */
  Optional<ProcessHandle> process() {
    try {
      return ProcessHandle.of(Long.parseLong(Files.readString(pid())));
    } catch (IOException | NumberFormatException notNoted) {
      return Optional.empty();
    }
  }

  /** What cannot be removed now goes with the directory. */
  void delete() {
    Stream.of(input(), pid(), outcome()).forEach(file -> file.toFile().delete());
  }

  private Path pid() {
    return directory.resolve(name + ".pid");
  }
}
