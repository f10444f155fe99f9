package dev.sheaf.proof.e2e.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.client.JobStatus;
import dev.sheaf.proof.e2e.Sheaf;
import dev.sheaf.worker.Worker;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The views of all queues, of one queue and of the workers. */
class QueueViews extends Dashboard {
  @Test
  void showsBacklogAndWhyItIsLateThenItsWorkers() {
    sheaf.submitAll(
        Stream.generate(
                () -> enqueue("late", "[1,2,3,4,5]", "'max_latency':0,'batch':{'limit':10}"))
            .limit(6));
    String row = "tr:has(a[href$='name=late'])";
    browser.open(home);
    browser.sees(row, "Late", "No worker takes this queue", "30 in 3 jobs");

    browser.type(row + " button", Browser.ENTER);
    browser.sees(row, "Paused");
    assertThat(browser.text(":focus")).as("the focus, after a refresh").isEqualTo("Resume");

    try (Worker unused =
        sheaf.worker(
            worker -> worker.pool("night").queues("late").concurrency(3).handleOthers(job -> {}))) {
      browser.click("#nav a[href='#/workers']");
      browser.sees("main", "Pool night", "Idle", "0 of 3");
      browser.click("#nav a[href='#/']");
      browser.click("[aria-label='Resume late']");
      browser.sees(row, "0 in 0 jobs", "10 items a job");
    }
    browser.open(home + "#/workers");
    browser.sees("main", "No worker is connected");
  }

  @Test
  void saysWhenAnOrderKeyMakesItsQueueLate() {
    String first =
        sheaf.submit(enqueue("keyed", "1", "'order_key':'k','backoff':{'base_ms':3600000}")).id();
    sheaf.submit(enqueue("keyed", "2", "'order_key':'k','max_latency':'1s'"));
    try (Worker unused =
        sheaf.worker(
            worker ->
                worker
                    .queues("keyed")
                    .handleOthers(
                        job -> {
                          throw new IllegalStateException("not yet");
                        }))) {
      awaitStatus(JobStatus.SCHEDULED, first);
    }

    browser.open(home);
    browser.sees("tr:has(a[href$='name=keyed'])", "Late", "an earlier job of its order key");
    browser.sees("dl.tiles", "Intake delay");
    Sheaf.eventually()
        .until(
            () ->
                sheaf.metric("sheaf.queue.held", "queue", "keyed", "reason", "order_key") == 1
                    && sheaf.metric("sheaf.overdue.seconds", "queue", "keyed") > 0);
  }

  @Test
  void showsTenantsAndThrottlesAndLiftsThem() {
    String tenant = "'tenant':'" + SCRIPT + "'";
    String id = sheaf.submit(enqueue("slowed", "1", tenant)).id();
    try (Worker unused =
        sheaf.worker(
            worker ->
                worker.queues("slowed").handleOthers(job -> job.throttle(Duration.ofHours(2))))) {
      browser.open(home);
      browser.sees("tr:has(a[href$='name=slowed'])", "Throttled", "for another 1h", "Pause");
    }
    sheaf.submit(enqueue("slowed", "2", "'retry_limit':0"));
    browser.open(home + "#/jobs?queue=slowed");
    browser.sees("tbody", "tenant " + SCRIPT, "waits for a throttle to end");
    browser.open(home + "#/job?id=" + id);
    browser.sees("main", "Waiting for a throttle to end", "Tenant " + SCRIPT);
    browser.open(home + "#/queue?name=slowed");
    browser.sees("td.lead", SCRIPT, "No tenant");
    assertNoScriptRan();

    browser.click("[aria-label='Resume slowed']");
    browser.sees("h1", "Unserved");
    assertThat(browser.text(".heading")).doesNotContain("Resume");
  }

  @Test
  void doubleClickPausesOneQueueThoughTheRowsMove() {
    Stream.of("twice-a", "twice-b")
        .forEach(queue -> sheaf.submit(enqueue(queue, "1", "'max_latency':0")));
    browser.open(home);
    browser.sees("tr:has(a[href$='name=twice-b'])", "Late");

    browser.doubleClick(
        "[aria-label='Pause twice-a']",
        () -> browser.sees("tr:has(a[href$='name=twice-a'])", "Paused"));

    assertThat(proxy.requests("POST .*")).containsExactly("POST queues/twice-a/pause");
  }

  @Test
  void whatIsPausedIsNowhereLate() {
    String id = sheaf.submit(enqueue("resting", "1", "'max_latency':0,'tenant':'acme'")).id();
    browser.open(home + "#/queue?name=resting");
    browser.sees("tbody", "late");
    browser.click("[aria-label='Pause resting']");
    browser.sees("tbody", "Paused");
    assertThat(browser.text(".late")).isEmpty();

    for (String view : List.of("jobs?queue=resting", "job?id=" + id)) {
      browser.open(home + "#/" + view);
      browser.sees("main:not(.stale)", id, "Paused");
      assertThat(browser.text(".late")).as(view).isEmpty();
    }
  }

  @Test
  void chartsOutlastAReload() {
    submit("charted", "1");
    String times =
        "return [...document.querySelectorAll('.trends .card:first-child .readout')].map(point => point.key)";
    browser.open(home);
    JsonNode before =
        Sheaf.eventually().until(() -> browser.run(times), points -> points.size() >= 2);

    browser.reload();

    browser.sees("tbody", "charted");
    assertThat(browser.run(times)).containsAll(before);
  }

  @Test
  void ratesLeaveOutWhatIsNotKnown() {
    browser.open(home);
    JsonNode rates =
        browser.run(
            """
            return import('./dashboard/assets/history.js').then(({History}) => {
              const history = new History();
              const totals = [[0, 100, 100], [2, 110, 110], [4, 0, 400], [6, 4, 404], [60, 9, 409]];
              for (const [second, a, b] of totals) {
                const flow = {0: [a, 0, 0, 0], 1: [b, 0, 0, 0]};
                history.record(second * 1000, [{name: 'q', waitingItems: 0, flow}]);
              }
              return history.total.points.map((point) => point.enqueued);
            })""");

    // Unknown at first, when a shard has moved though the sum rose, and after looking away.
    assertThat(rates).hasToString("[null,10,null,4,null]");
  }
}
