package dev.sheaf.proof.e2e;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;

/** Programs that some tests drive, and that a developer's machine may lack. */
public final class Tools {
  private Tools() {}

  /** The program's path. Without it the test is skipped, aloud; under CI=true it fails. */
  public static Path require(String program) {
    Optional<Path> found =
        Stream.of(System.getenv("PATH").split(java.io.File.pathSeparator))
            .map(folder -> Path.of(folder).resolve(program))
            .filter(Files::isExecutable)
            .findFirst();
    assume(found.isPresent(), program + " is not installed");
    return found.orElseThrow();
  }

  /** The same rule, for something that is not a program on the path. */
  public static void assume(boolean present, String whatIsMissing) {
    if (present) {
      return;
    }
    if ("true".equals(System.getenv("CI"))) {
      throw new AssertionError(whatIsMissing + ", and CI skips no test");
    }
    String test =
        StackWalker.getInstance()
            .walk(
                frames ->
                    frames
                        .filter(frame -> frame.getClassName().endsWith("IT"))
                        .map(frame -> frame.getClassName() + "." + frame.getMethodName())
                        .findFirst()
                        .orElse("a test"));
    System.err.println("SKIPPED " + test + ": " + whatIsMissing);
    Assumptions.abort(whatIsMissing);
  }
}
