package dev.sheaf.proof.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What {@code serve} does with its machine's directories, and with a broker that is slow. */
class SurroundingsIT {
  private final Path folder = Kafka.scratch("surroundings");
  private final Path temporary = folder.resolve("tmp");

  @Test
  void slowBrokerIsWaitedForAndAKillLeavesNoTemporaryFile() throws Exception {
    Files.createDirectory(temporary);
    try (Sheaf sheaf = Sheaf.namespace(1);
        Gate gate = new Gate();
        Launched service = serve(gate.address(), sheaf.connection().namespace())) {
      service.says("is slow to answer");
      gate.open();
      URI caughtUp = URI.create(service.says("API at (http://[^,]+)").group(1) + "/caught-up");
      HttpClient http = HttpClient.newHttpClient();
      HttpRequest probe = HttpRequest.newBuilder(caughtUp).build();
      Sheaf.eventually()
          .until(
              () -> http.send(probe, HttpResponse.BodyHandlers.discarding()).statusCode() == 200);
    }
    assertThat(temporary).isEmptyDirectory();
  }

  @Test
  void temporaryDirectoryThatCannotBeUsedIsNamed() throws Exception {
    try (Launched service = serve(Kafka.bootstrapServers(), "never-made")) {
      assertThat(service.exitsWith(1).err())
          .hasLineCount(1)
          .contains("temporary directory tmp ")
          .doesNotContain("Kafka");
    }
  }

  private Launched serve(String kafka, String namespace) throws IOException {
    return Launched.sheaf(
        folder,
        Map.of(
            "SHEAF_JAVA_OPTS", "-Djava.io.tmpdir=tmp",
            "SHEAF_BOOTSTRAP_SERVER", kafka,
            "SHEAF_NAMESPACE", namespace),
        "serve",
        "--shards=1",
        "--http-port=0");
  }
}
