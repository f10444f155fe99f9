package dev.sheaf.proof.e2e.command;

import static dev.sheaf.proof.e2e.Sheaf.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.cli.internal.Ran;
import dev.sheaf.client.Enqueue;
import dev.sheaf.proof.e2e.Sheaf;
import org.junit.jupiter.api.Test;

class ConfigCommandIT {
  private static final String DOCUMENT =
      """
      types:
        push: {queue: push}
      queues:
        push:
          rate: {jobs: 5, per: 1s}
        no: {concurrency: 2}
        audit: {concurrency: 1}
      """;

  @Test
  void showsChecksAppliesPrunesAndDeletes() {
    try (Sheaf sheaf = Sheaf.start(1, "audit")) {
      sheaf.worker(worker -> worker.queues("no").handleOthers(job -> {}));
      eventually()
          .untilAsserted(
              () ->
                  assertThat(config(sheaf, DOCUMENT, "apply - --dry-run --force").succeeded().err())
                      .contains(
                          "no worker takes queue \"push\" at",
                          "those of queue \"audit\" have no effect",
                          "would change 4 entries"));
      assertThat(
              config(sheaf, DOCUMENT + "  late: {concurency: 1}\n", "apply -").exitedWith(1).err())
          .contains("standard input", "line 8", "concurency");
      assertThat(config(sheaf, "", "get --json").succeeded().out()).doesNotContain("push");

      assertThat(config(sheaf, DOCUMENT, "apply -").succeeded().out())
          .hasLineCount(4)
          .contains("+ queues.no: {\"concurrency\":2}");
      String yaml = config(sheaf, "", "get").succeeded().out();
      assertThat(config(sheaf, yaml, "apply - --prune --dry-run").succeeded().out()).isEmpty();

      sheaf.submit(Enqueue.of("push", 1));
      String less = "queues: {push: {rate: {jobs: 9, per: 1s}}, no: {concurrency: 2}}";
      assertThat(config(sheaf, less, "apply - --prune").exitedWith(1).err())
          .contains("type \"push\" has jobs", "--force");
      assertThat(config(sheaf, less, "apply - --prune --force").succeeded().out().lines())
          .containsExactly(
              "- queues.audit: {\"concurrency\":1}",
              "~ queues.push.rate.jobs: 5 -> 9",
              "- types.push: {\"queue\":\"push\"}");

      config(sheaf, "", "delete queues no").succeeded();
      assertThat(config(sheaf, "", "delete queue push").exitedWith(1).err())
          .contains("no entry \"push\" in \"queue\"");
      eventually().until(() -> sheaf.metric("sheaf.config.entries") == 1);

      sheaf.instance(0).service().close();
      assertThat(
              config(sheaf, "types: {push: {queue: other}}", "apply - --request-timeout 2s")
                  .succeeded()
                  .err())
          .contains("not known whether there are jobs of type \"push\"", "Changed 1 entry");
    }
  }

  private static Ran config(Sheaf sheaf, String input, String args) {
    return Ran.of(sheaf.environment(), input, ("config " + args).split(" "));
  }
}
