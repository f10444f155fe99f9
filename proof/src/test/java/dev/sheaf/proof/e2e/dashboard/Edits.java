package dev.sheaf.proof.e2e.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.client.JobStatus;
import dev.sheaf.proof.e2e.Sheaf;
import dev.sheaf.worker.Worker;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Moving and postponing jobs. */
class Edits extends Dashboard {
  @Test
  void itemIsFoundDeepInItsBatchAndItsJobIsMovedAndRun() {
    String devices =
        IntStream.range(0, 2_000)
            .mapToObj("{\"device\":\"dev%d\"}"::formatted)
            .collect(Collectors.joining(",", "[", "]"));
    String id = sheaf.submit(enqueue("stuck", devices, "'batch':{'limit':5000}")).id();
    browser.open(home);
    browser.type("#search input", "dev1700" + Browser.ENTER);
    browser.sees("tbody", id, "item 1,701 of 2,000, at .[1700].device");
    browser.click("td.lead a");
    browser.seesOnly("pre .item", List.of("{ \"device\": \"dev1700\" }"));
    String markIsInSight =
        """
        const mark = document.querySelector('pre mark');
        const box = mark.getBoundingClientRect();
        return document.elementFromPoint(box.x + 2, box.y + 2) === mark""";
    assertThat(browser.run(markIsInSight).asBoolean()).isTrue();

    browser.click("[aria-label='Move job " + id + "']");
    browser.sees("dialog", "with 2,000 items, is in stuck", "It will be sealed");
    browser.type("dialog input", "a,b" + Browser.ENTER);
    browser.sees("#toasts", "Not done: queue");
    browser.click("#toasts button");
    browser.click("[aria-label='Move job " + id + "']");
    browser.type("dialog input", " <i>rescue " + Browser.ENTER);
    browser.sees("#toasts", "Moved job " + id + " to <i>rescue");
    browser.sees("main", "in <i>rescue", "Sealed");

    List<String> ran = new CopyOnWriteArrayList<>();
    try (Worker unused =
        sheaf.worker(
            worker -> worker.queues("<i>rescue").handleOthers(job -> ran.add(job.job().id())))) {
      Sheaf.eventually().until(() -> ran.contains(id));
    }
  }

  @Test
  void postponesOneJobOrAllThatMatchAndBringsNoneForward() {
    String first = submit("hurried", "1");
    String second = submit("hurried", "2");
    String ordered = sheaf.submit(enqueue("hurried", "3", "'order_key':'k'")).id();
    browser.open(home + "#/job?id=" + first);
    browser.click("[aria-label='Postpone job " + first + "']");
    browser.type("dialog input", "5" + Browser.ENTER);
    browser.sees("h1", "Scheduled");
    browser.sees("dl.facts", "Run at in 4h 5");
    assertThat(statusOf(second)).isEqualTo(JobStatus.READY);

    browser.click("[aria-label='Postpone job " + first + "']");
    browser.click("dialog .primary");
    browser.sees("#toasts", "Not done: it waits until");

    browser.open(home + "#/jobs?queue=hurried");
    browser.click("[aria-label^='Postpone all']");
    browser.sees("dialog", "Postpone 3 jobs?", "Every job in hurried");
    browser.click("dialog .primary");
    browser.sees("#toasts", "Postponed 1 job until 1h from now, of 3 that matched");
    assertThat(statusOf(second)).isEqualTo(JobStatus.SCHEDULED);
    assertThat(statusOf(ordered)).isEqualTo(JobStatus.READY);
  }
}
