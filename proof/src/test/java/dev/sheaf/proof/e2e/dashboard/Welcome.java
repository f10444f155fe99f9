package dev.sheaf.proof.e2e.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.proof.e2e.Kafka;
import dev.sheaf.proof.e2e.Launched;
import dev.sheaf.proof.e2e.Sheaf;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What a new user sees, with the real launcher and the commands as the page gives them. */
class Welcome extends Dashboard {

  @Test
  void staysUntilAJobHasRunAndItsCommandsWork() throws IOException, InterruptedException {
    Path checkout = Kafka.scratch("checkout");
    Files.createSymbolicLink(checkout.resolve("sheaf"), Launched.ROOT.resolve("sheaf"));
    List<String> serve = List.of("sh", "-c", "exec ./sheaf serve --shards 1 --http-port 0");
    try (Sheaf fresh = Sheaf.namespace(1);
        Launched service = new Launched(checkout, fresh.environment(), serve)) {
      browser.open(service.says("dashboard and API at (\\S+),").group(1));
      browser.sees(".welcome", "No jobs yet", "| ./sheaf enqueue");

      run(checkout, command(0)).exitsWith(0);
      browser.sees("tbody", "hello");
      browser.sees(".welcome", "Jobs are waiting for a worker", "./sheaf work");
      Launched worker = run(checkout, command(1) + " --max-jobs 1").exitsWith(0);

      assertThat(worker.out()).contains("\"device_ids\":[\"a\"]");
      browser.sees("main:not(:has(.welcome))", "hello");
      browser.open("about:blank");
    }
  }

  private static String command(int step) {
    return browser
        .run("return document.querySelectorAll('.welcome pre')[arguments[0]].textContent", step)
        .asText();
  }

  private static Launched run(Path directory, String line) throws IOException {
    return new Launched(directory, Map.of(), List.of("sh", "-c", line));
  }
}
