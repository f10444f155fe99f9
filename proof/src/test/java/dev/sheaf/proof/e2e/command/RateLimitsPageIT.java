package dev.sheaf.proof.e2e.command;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.proof.e2e.Launched;
import dev.sheaf.proof.e2e.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Types the commands of docs/rate-limits.md, from the top. Only the ports differ. */
class RateLimitsPageIT {
  private static final String NO_REFUSAL = "20 accepted, 0 refused with 429\n";

  @TempDir Path directory;

  private final Map<String, String> environment =
      new HashMap<>(Map.of("SHEAF_KAFKA_PORT", "0", "SHEAF_HTTP_PORT", "0", "no_proxy", "*"));
  private Iterator<String> blocks;
  private String httpPort = "0";
  private String providerPort = "0";

  @Test
  void newUserSeesRefusalsEndAndThrottlesRecover() throws Exception {
    Tools.require("python3");
    Tools.require("curl");
    for (String name : List.of("sheaf", "examples")) {
      Files.createSymbolicLink(directory.resolve(name), Launched.ROOT.resolve(name));
    }
    blocks =
        Pattern.compile("(?s)```sh\n(.*?)```")
            .matcher(Files.readString(Launched.ROOT.resolve("docs/rate-limits.md")))
            .results()
            .map(block -> block.group(1))
            .iterator();

    try (Launched dev = startNext();
        Launched provider = startNext()) {
      providerPort = provider.says("is at http://127.0.0.1:(\\d+)\n").group(1);
      Matcher ready = dev.says("Kafka at ([^,]+),.* http://127.0.0.1:(\\d+),");
      environment.put("SHEAF_BOOTSTRAP_SERVER", ready.group(1));
      httpPort = ready.group(2);

      String unlimited = runNext();
      Matcher counts = Pattern.compile("\\d+ accepted, ([1-9]\\d*) refused").matcher(unlimited);
      assertThat(counts.find()).as("refusals in %s", unlimited).isTrue();
      assertThat(runNext()).endsWith(NO_REFUSAL);

      try (Launched worker = startNext()) {
        assertThat(runNext()).as(worker.err()).containsPattern("20 accepted, [1-9]\\d* refused");
        // No more are dead than the first try left.
        assertThat(runNext())
            .containsPattern("texts +held by rate +(19|20) +0 +[01] +" + counts.group(1) + " ");
        assertThat(runNext()).endsWith(NO_REFUSAL);
      }
    }
    assertThat(blocks).isExhausted();
  }

  private Launched startNext() throws IOException {
    String commands = blocks.next().replace("8429", providerPort).replace(":7890", ":" + httpPort);
    return new Launched(directory, environment, List.of("sh", "-ec", commands));
  }

  private String runNext() throws IOException, InterruptedException {
    try (Launched commands = startNext()) {
      return commands.exitsWith(0).out();
    }
  }
}
