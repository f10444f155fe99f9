package dev.sheaf.proof.e2e.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.sheaf.client.JobStatus;
import dev.sheaf.worker.Worker;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The list of dead jobs. */
class DeadView extends Dashboard {
  @Test
  void showsWhatUsersWroteAsTextAndRetriesDeadJob() {
    String numbers = "\"id\":9007199254740993,\"2\":123456789012345678901234567890,\"1\":1.10";
    String payload = "{" + numbers + ",\"payload\":[{},\"]\\\"" + SCRIPT + "\"]}";
    String id = sheaf.submit(enqueue(SCRIPT, payload, "'retry_limit':0")).id();
    try (Worker unused =
        sheaf.worker(worker -> worker.queues(SCRIPT).handleOthers(job -> job.kill(SCRIPT + "!")))) {
      awaitStatus(JobStatus.DEAD, id);
    }

    browser.open(home);
    browser.sees("td.lead", SCRIPT);
    browser.click("td a[href^='#/dead'][href*=script]");
    browser.sees("td.wide", SCRIPT + "!");
    browser.click("td.lead a");
    browser.sees(".entries .message", SCRIPT + "!");
    assertThat(browser.text("[aria-label=Payload]").replace(" ", "")).isEqualTo(payload);
    assertNoScriptRan();

    browser.click("[aria-label='Retry job " + id + "']");
    browser.sees("h1", "Ready");
    awaitStatus(JobStatus.READY, id);

    browser.open(home + "#/queue?name=" + URLEncoder.encode(SCRIPT, StandardCharsets.UTF_8));
    browser.click("[aria-label^='Pause <script>']");
    browser.sees("h1", SCRIPT, "Paused");
  }

  @Test
  void latestDeathComesFirstWithItsCauseAndErrorsCanBeGrouped() {
    String traceback =
        "Traceback (most recent call last):\n"
            + "  File \"push.py\", line 7, in send\n".repeat(200);
    String last =
        submit("dying-last", TextNode.valueOf(traceback + "KeyError: 'token'").toString());
    String[] early =
        Stream.of("d123", "d124")
            .map(id -> submit("dying", "\"no answer from " + id + "\""))
            .toArray(String[]::new);
    try (Worker unused = killer("dying")) {
      awaitStatus(JobStatus.DEAD, early);
    }
    try (Worker unused = killer("dying-last")) {
      awaitStatus(JobStatus.DEAD, last);
    }

    browser.open(home + "#/dead?queue=dying,dying-last");
    browser.sees(".tally", "3 jobs");
    browser.sees("tbody tr:first-child", last, "KeyError: 'token'");
    browser.click("a[href*='sort=oldest']");
    browser.sees("tbody tr:last-child", last);

    browser.click("a[href*='group=error']");
    browser.sees("tbody tr:first-child", "no answer from … 2");
    browser.click("td.lead a");
    browser.sees("tbody", early);
    browser.click("[aria-label^='Retry all']");
    browser.sees("dialog", "Retry 2 jobs?", "that died of", "no answer from …");
    browser.click("dialog .primary");
    browser.sees("#toasts", "Retried 2 jobs");
    awaitStatus(JobStatus.READY, early);
    assertThat(statusOf(last)).isEqualTo(JobStatus.DEAD);
  }

  @Test
  void doubleClickRetriesOneJobThoughTheNextTakesItsPlace() {
    String[] ids =
        Stream.generate(() -> submit("twice-dead", "\"no\"")).limit(3).toArray(String[]::new);
    try (Worker unused = killer("twice-dead")) {
      awaitStatus(JobStatus.DEAD, ids);
    }
    browser.open(home + "#/dead?queue=twice-dead");

    browser.doubleClick(
        "tbody [aria-label^=Retry]",
        () -> browser.sees("main:not(:has(tbody tr:nth-child(3))) .tally", "2 jobs"));

    assertThat(proxy.requests("POST .*")).hasSize(1);
  }
}
