package dev.sheaf.proof.e2e.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.client.JobStatus;
import dev.sheaf.client.Receipt;
import dev.sheaf.proof.e2e.Sheaf;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The list of jobs, and the view of one. */
class JobViews extends Dashboard {
  @Test
  void pagesAndDeletesOnlyWhatWasConfirmed() {
    List<Receipt> doomed =
        sheaf.submitAll(Stream.generate(() -> enqueue("doomed", "1", "'retry_limit':0")).limit(27));
    String bystander = sheaf.submit(enqueue("bystander", "1", "'retry_limit':0")).id();
    List<String> ids = doomed.stream().map(Receipt::id).sorted().toList();
    browser.open(home + "#/jobs");
    browser.type("input[name=queue]", "doomed" + Browser.ENTER);
    browser.sees(".tabs", "All 27");
    browser.click("a[rel=next]");
    browser.sees("tbody", ids.get(0), ids.get(1));
    assertThat(browser.text("tbody")).doesNotContain(ids.get(2));

    browser.click("[aria-label='Delete job " + ids.get(0) + "']");
    browser.type("dialog :focus", Browser.ENTER);
    browser.click("[aria-label='Delete job " + ids.get(1) + "']");
    browser.click("dialog .danger");
    browser.sees(".tabs", "All 26");
    assertThat(sheaf.client().job(ids.get(0))).isPresent();
    assertThat(sheaf.client().job(ids.get(1))).isEmpty();

    browser.click("a[rel=previous]");
    browser.sees("tbody", ids.get(26), ids.get(2));
    browser.click("[aria-label^='Delete all']");
    browser.sees("dialog", "Delete 26 jobs?", "in doomed");
    browser.click("dialog .danger");
    browser.sees("#toasts", "Deleted 26 jobs");
    awaitStatus(JobStatus.READY, bystander);

    sheaf.submit(enqueue("working", "1", "'retry_limit':0"));
    browser.click("#nav a[href='#/']");
    browser.sees("tbody", "doomed Idle", "working");
    assertThat(browser.text("tbody"))
        .as("the emptied queue goes last")
        .containsSubsequence("bystander", "working", "doomed");
  }

  @Test
  void showsBatchOptionsAndFetchesALargePayloadOnlyToDownloadIt() {
    String options =
        "'batch':{'limit':9,'dedup_by':'.id','quiet':'7s','max_delay':'1m','min_interval':'45s'}";
    String digest = sheaf.submit(enqueue("digest", "[{\"id\":1}]", options)).id();
    browser.open(home + "#/job?id=" + digest);
    browser.sees("main", "Latest wins .id", "Quiet 7s", "Least interval 45s", "1 of 9 items");

    sheaf.submit(enqueue("large", "\"" + "x".repeat(1_499_998) + "\"", "'retry_limit':0"));
    browser.open(home + "#/jobs?queue=large");
    browser.sees("td.wide", "Large: 1.5 MB");
    browser.click("td.lead a");
    browser.sees("main", "Too large to show", "1.5 MB");
    String largeAnswers =
        "return performance.getEntriesByType('resource').filter(e => e.decodedBodySize > 1e6).map(e => e.decodedBodySize)";
    assertThat(browser.run(largeAnswers)).isEmpty();

    // Keeps the file off the disk.
    browser.run("HTMLAnchorElement.prototype.click = function () { window.saved = this.download }");
    browser.click("[aria-label^=Download]");
    Sheaf.eventually().until(() -> browser.run("return window.saved").asText().endsWith(".json"));
    Sheaf.eventually()
        .untilAsserted(() -> assertThat(browser.run(largeAnswers)).hasToString("[1500000]"));
  }

  @Test
  void bulkChangeTakesTheFilterThatWasTypedButNotApplied() {
    String spared = submit("typed-spared", "1");
    List<String> doomed = List.of(submit("typed-a", "1"), submit("typed-b", "1"));
    browser.open(home + "#/jobs?queue=typed-spared");
    browser.sees("tbody", spared);
    browser.clear("input[name=queue]");
    browser.type("input[name=queue]", "typed-a, typed-b ");

    browser.click("[aria-label^='Delete all']");

    browser.sees("dialog", "Delete 2 jobs?", "in typed-a, typed-b will");
    browser.sees("tbody", doomed.get(0), doomed.get(1));
    browser.click("dialog .danger");
    browser.sees("#toasts", "Deleted 2 jobs");
    assertThat(doomed).allMatch(id -> sheaf.client().job(id).isEmpty());
    assertThat(statusOf(spared)).isEqualTo(JobStatus.READY);

    browser.open(home + "#/jobs?queue=typed-spared");
    browser.sees("tbody", spared);
    browser.type("#search input", "nowhere");
    browser.click("[aria-label^='Delete all']");
    browser.sees("#toasts", "No job matches, so nothing was changed");
  }

  @Test
  void filteredListIsCountedAndEachPageStartsAtTheTop() {
    List<String> ids =
        sheaf
            .submitAll(
                IntStream.range(0, 70)
                    .mapToObj(n -> enqueue("counted", "{\"n\":" + n + "}", "'retry_limit':0")))
            .stream()
            .map(Receipt::id)
            .toList();
    List<String> newestFirst =
        ids.subList(10, 70).stream().sorted(Comparator.reverseOrder()).toList();
    browser.open(home + "#/jobs?queue=counted");
    browser.sees(".tally", "70 jobs");
    browser.click(".filters summary");
    browser.type("input[name=filter]", ".n >=" + Browser.ENTER);
    browser.sees("main", "This filter cannot be used");
    browser.type("input[name=filter]", " 10" + Browser.ENTER);
    browser.sees(".tally", "60 jobs");

    browser.click("a[rel=next]");

    browser.seesOnly("td.lead .mono", newestFirst.subList(25, 50));
    assertThat(browser.run("return [scrollY, document.body.scrollHeight > innerHeight]"))
        .hasToString("[0,true]");
    browser.click("a[rel=next]");
    browser.seesOnly("td.lead .mono", newestFirst.subList(50, 60));
    browser.click("a[rel=previous]");
    browser.seesOnly("td.lead .mono", newestFirst.subList(25, 50));
  }

  @Test
  void backClosesADialogAndDeclinesIt() {
    String id = submit("asked", "1");
    browser.open(home + "#/jobs?queue=asked");
    browser.click("td.lead a");
    browser.sees("h1", "Ready");
    browser.click("[aria-label='Delete job " + id + "']");
    browser.sees("dialog", "Delete this job?");

    browser.back();

    browser.sees("tbody", id);
    assertThat(browser.text("dialog")).isEmpty();
    assertThat(proxy.requests("DELETE .*")).isEmpty();
  }

  @Test
  void batchShowsTheTraceOfEachEnqueue() {
    List<String> traces =
        Stream.of("a", "b")
            .map(digit -> "00-" + digit.repeat(32) + "-" + digit.repeat(16) + "-01")
            .toList();
    List<Receipt> receipts =
        sheaf.submitAll(
            traces.stream()
                .map(
                    trace ->
                        enqueue(
                            "traced", "[1]", "'batch':{'limit':9},'traceparent':'" + trace + "'")));

    browser.open(home + "#/job?id=" + receipts.get(0).id());

    browser.seesOnly("[aria-label='Trace contexts']", traces);
  }
}
