package dev.sheaf.proof.e2e.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sheaf.cli.internal.Ran;
import dev.sheaf.proof.e2e.Sheaf;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The commands that inspect and repair, against one service. Each test has its own queues. */
@Timeout(120)
class InspectIT {
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  private static Sheaf sheaf;
  private static Map<String, String> environment;

  @BeforeAll
  static void start() throws Exception {
    sheaf = Sheaf.start();
    environment = sheaf.environment();
  }

  @AfterAll
  static void stop() {
    sheaf.close();
  }

  @Test
  void listPagesThroughTheMatchesInOrder() {
    List<String> ids = enqueue("many", 1_100, "").stream().sorted().toList();
    enqueue("others", 3, "");
    assertThat(ids(run("jobs list --queue many --all --json"))).isEqualTo(ids);
    assertThat(ids(run("jobs list --queue many --newest --limit 1 --json")))
        .containsExactly(ids.get(1_099));
    assertThat(run("jobs list --queue many,others --status ready --count").out())
        .isEqualTo("1103\n");
    assertThat(run("jobs list --queue many --type absent").err()).isEqualTo("No job matches.\n");

    Ran page = run("jobs list --queue many --limit 2 --after " + ids.get(0));
    assertThat(page.out())
        .hasLineCount(3)
        .containsPattern(ids.get(1) + " +many +t +ready +1 +0 +due in ");
    assertThat(page.err()).contains("--after " + ids.get(2));
  }

  @Test
  void deadJobsShowTheirErrorsAndAreRetriedInBulk() {
    List<String> ids = enqueue("mortal", 3, ",\"retry_limit\":0");
    String later = enqueue("mortal", 1, ",\"run_at\":\"2999-01-01T00:00:00Z\"").get(0);
    String script = "printf 'no \\033[2Jluck\\nat all' >&2; exit 4";
    Ran.of(
            environment,
            "",
            "work",
            "--queues",
            "mortal",
            "--max-jobs",
            "3",
            "--",
            "sh",
            "-c",
            script)
        .succeeded();
    await().atMost(PATIENCE).until(() -> count("--queue mortal --status dead") == 3);

    assertThat(run("jobs get " + ids.get(0)).out())
        .containsPattern("status +dead\n")
        .containsPattern("payload +0\n")
        .contains(
            "Attempt 1 failed at", "    sh exited with status 4: no \\u001b[2Jluck\n    at all\n");
    assertThat(run("jobs retry " + ids.get(0)).out()).isEqualTo("1 job retried\n");
    assertThat(run("jobs retry --queue mortal --json").out()).isEqualTo("{\"retried\":2}\n");
    assertThat(count("--queue mortal --status ready")).isEqualTo(3);
    assertThat(run("jobs get " + later).out()).containsPattern("status +scheduled\n");
  }

  @Test
  void itemIsFoundInItsBatchWhichIsMovedAndRun() {
    String line =
        "{\"type\":\"t\",\"queue\":\"haystack\",\"payload\":[\"%s\"],\"batch\":{\"limit\":2}}\n";
    Ran.of(environment, line.repeat(4).formatted("d1", "d12", "d1234", "d123"), "enqueue")
        .succeeded();

    List<String> found = ids(run("jobs list --contains d123 --json"));
    assertThat(found).hasSize(1);
    assertThat(run("jobs edit " + found.get(0) + " --set queue=needle --set ready_at=null").out())
        .isEqualTo("1 job patched\n");

    Ran worked =
        Ran.of(environment, "", "work", "--queues", "none, needle", "--max-jobs", "1").succeeded();
    assertThat(worked.out()).contains("[\"d1234\",\"d123\"]");
  }

  @Test
  void bulkEditSaysHowManyJobsItSkipped() {
    enqueue("movable", 2, "");
    String ordered = enqueue("movable", 1, ",\"order_key\":\"o\"").get(0);

    Ran bulk = run("jobs edit --queue movable --json {\"queue\":\"moved\"}");

    assertThat(bulk.out()).isEqualTo("{\"patched\":2}\n");
    assertThat(bulk.err()).contains("Skipped 1 job");
    assertThat(
            Ran.of(environment, "", "jobs", "edit", ordered, "--set", "queue=moved")
                .exitedWith(1)
                .err())
        .contains("has an order_key");
  }

  @Test
  void listedJobsAreEnqueuedAgain() {
    List<String> first = enqueue("twice", 2, ",\"tenant\":\"acme\"");
    String listed = run("jobs list --queue twice --json").out();

    assertThat(Ran.of(environment, listed, "enqueue").exitedWith(1).err()).contains("--from-jobs");
    assertThat(ids(Ran.of(environment, listed, "enqueue", "--from-jobs").succeeded()))
        .hasSize(2)
        .doesNotContainAnyElementsOf(first);
    assertThat(count("--queue twice --tenant acme")).isEqualTo(4);
  }

  @Test
  void bulkDeleteAsksFirst() {
    List<String> ids = enqueue("doomed", 4, "");
    enqueue("spared", 1, "");
    assertThat(run("jobs delete " + ids.get(0)).out()).isEqualTo("1 job deleted\n");
    Ran partly = Ran.of(environment, "", "jobs", "delete", ids.get(0), ids.get(1)).exitedWith(1);
    assertThat(partly.err()).contains("there is no job " + ids.get(0));

    String[] bulk = "jobs delete --queue doomed".split(" ");
    Ran.of(environment, "y\n", bulk).exitedWith(2);
    assertThat(Ran.asking(environment, "\n", bulk).exitedWith(1).err())
        .contains("Delete 2 jobs from");
    assertThat(count("--queue doomed")).isEqualTo(2);
    assertThat(Ran.asking(environment, "y\n", bulk).succeeded().out())
        .isEqualTo("2 jobs deleted\n");
    assertThat(count("--queue doomed")).isZero();
    assertThat(run("jobs delete --queue spared --yes --json").out()).isEqualTo("{\"deleted\":1}\n");
  }

  @Test
  void queuesShowTheirBacklogAndCanBePaused() {
    enqueue("urgent", 2, ",\"run_at\":\"2020-01-01T00:00:00Z\"");
    assertThat(run("queues").out()).containsPattern("urgent +running +2 +0 +0 +0 +2 +\\d+d");
    run("queues pause urgent");
    assertThat(run("queues --json").jsonLines())
        .filteredOn(queue -> queue.get("paused").asBoolean())
        .extracting(
            queue -> queue.get("name").asText() + queue.at("/jobs/ready") + queue.get("overdue_ms"))
        .containsExactly("urgent20");
    assertThat(run("queues resume urgent").err()).isEmpty();
    assertThat(run("queues").out()).containsPattern("urgent +running");
    assertThat(run("queues resume urgnet").err()).contains("is it spelt right?");
    Ran early = run("queues pause early");
    run("queues resume early");
    assertThat(early.err()).contains("has no jobs yet").doesNotContain("not paused");
    assertThat(early.out()).contains("early is paused");
  }

  @Test
  void propertiesMayAllowRequestsMoreTime(@TempDir Path directory) throws IOException {
    Path file = Files.writeString(directory.resolve("c.properties"), "request.timeout.ms=60000\n");
    String[] args = {"jobs", "list", "--count", "--queue=none", "--command-config=" + file};
    assertThat(Ran.of(environment, "", args).succeeded().out()).isEqualTo("0\n");
  }

  @Test
  void rejectedShowsTheCauseAndTheEnqueue() {
    assertThat(run("rejected").err()).contains("No enqueue has been refused");
    String enqueue =
        "{\"type\":\"t\",\"payload\":1,\"batch\":{\"key\":\"k\",\"when\":\"nosuch\",\"fold\":\"$new\"}}";
    Ran.of(environment, enqueue + enqueue, "enqueue").exitedWith(1);
    await().atMost(PATIENCE).until(() -> run("rejected --json").jsonLines().size() == 2);
    Ran last = run("rejected --limit 1");
    assertThat(last.out()).hasLineCount(3).containsPattern("ago .*nosuch").contains(enqueue);
    assertThat(last.err()).contains("raise --limit");
  }

  private static Ran run(String args) {
    return Ran.of(environment, "", args.split(" ")).succeeded();
  }

  private static long count(String filters) {
    return Long.parseLong(run("jobs list --count " + filters).out().strip());
  }

  private static List<String> enqueue(String queue, int jobs, String moreFields) {
    String line = "{\"type\":\"t\",\"queue\":\"" + queue + "\",\"payload\":0" + moreFields + "}\n";
    return ids(Ran.of(environment, line.repeat(jobs), "enqueue").succeeded());
  }

  private static List<String> ids(Ran ran) {
    return ran.jsonLines().stream().map(job -> job.get("id").asText()).toList();
  }
}
