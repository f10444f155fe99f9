package dev.sheaf.proof.input;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.engine.internal.fold.jq.Cases;
import dev.sheaf.engine.internal.fold.jq.Runaways;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JqRunawayTest {
  @Test
  void everyRunawayEndsOnASmallHeapAndASmallStack(@TempDir Path folder) throws Exception {
    List<String> ran =
        ChildJvm.run(
            folder.resolve("log"),
            Duration.ofMinutes(5),
            "-Xmx96m",
            "-Xss768k",
            "-XX:+UseSerialGC",
            Runaways.class.getName());

    assertThat(ran).containsAll(Cases.builtins());
  }
}
