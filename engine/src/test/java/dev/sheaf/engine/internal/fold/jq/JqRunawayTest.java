package dev.sheaf.engine.internal.fold.jq;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JqRunawayTest {
  @Test
  void everyRunawayEndsOnASmallHeapAndASmallStack(@TempDir Path directory) throws Exception {
    Path log = directory.resolve("runaways.log");
    Process child =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx96m",
                "-Xss768k",
                "-XX:+UseSerialGC",
                "-cp",
                System.getProperty("java.class.path"),
                Runaways.class.getName())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    try {
      boolean ended = child.waitFor(5, TimeUnit.MINUTES);
      List<String> lines = Files.readAllLines(log);
      String last = String.join("\n", lines.subList(Math.max(0, lines.size() - 30), lines.size()));
      assertThat(ended).as(last).isTrue();
      assertThat(child.exitValue()).as(last).isZero();
      assertThat(lines).containsAll(Cases.builtins());
    } finally {
      child.destroyForcibly();
    }
  }
}
