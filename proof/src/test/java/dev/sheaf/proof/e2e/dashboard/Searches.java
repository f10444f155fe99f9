package dev.sheaf.proof.e2e.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.proof.e2e.Sheaf;
import java.util.Collections;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The search box. */
class Searches extends Dashboard {

  private static final String LATER_STEPS = "GET dashboard/api/search.*cursor=.*";

  @Test
  void searchFindsAnIdAKeyOrANumberAndMarksEachPlace() {
    String payload = "{\"4711\":[47110,4711,{\"a b\":\"4711\"}]}";
    String id = sheaf.submit(enqueue("sought", payload, "'order_key':'" + SCRIPT + "'")).id();
    browser.open(home);

    search(" " + id + " ");
    browser.sees("tbody", "its id is " + id);
    search(SCRIPT);
    browser.sees("tbody", id, "its order key is " + SCRIPT);
    search("471");
    browser.sees("main", "No job matches");
    search("4711");
    browser.sees("tbody", "at .[\"4711\"][1]");
    browser.click("td.lead a");
    browser.sees(".tally", "4711 is here 2 times", ".[\"4711\"][2][\"a b\"]");
    browser.click(".tally a[href$='place=1']");
    browser.sees("pre mark", "\"4711\"");
    assertNoScriptRan();
  }

  @Test
  void longSearchShowsProgressAndStopsWhenCancelled() {
    String needle = sheaf.submit(enqueue("haystack", "\"needle\"", "'tenant':'farm'")).id();
    String straw = "{\"type\":\"t\",\"queue\":\"haystack\",\"tenant\":\"farm\",\"payload\":0}";
    IntStream.range(0, 13)
        .forEach(unused -> sheaf.produce(Collections.nCopies(1_000, straw).toString()));
    browser.open(home + "#/jobs?queue=haystack");
    browser.sees(".tally", "13,001 jobs");
    Runnable release = proxy.hold(LATER_STEPS);

    search("needle");
    Sheaf.eventually().until(() -> browser.text(".tally").matches("0 jobs so far [1-9]\\d%.*"));
    browser.click(".tally button");
    browser.sees(".tally", "At least 0 jobs", "Cancelled at");
    assertThat(browser.text("main")).doesNotContain("No job matches");
    release.run();
    browser.click("#nav a[href='#/']");
    browser.sees("tbody", "haystack");
    assertThat(proxy.requests(LATER_STEPS)).hasSize(1);

    search("needle");
    browser.sees("tbody", needle);
    browser.sees(".tally", "1 job as of");

    questionCountsAfreshAfterAnOldSearch();
    questionCountsAfreshAfterACancelledSearch();
  }

  private static void questionCountsAfreshAfterAnOldSearch() {
    sheaf.submit(enqueue("haystack", "\"needle\"", "'tenant':'farm'"));
    browser.click("[aria-label^='Delete all']");
    browser.sees("dialog", "Delete 2 jobs?");
    browser.click("dialog .danger");
    browser.sees("#toasts", "Deleted 2 jobs");
  }

  private static void questionCountsAfreshAfterACancelledSearch() {
    Runnable release = proxy.hold(LATER_STEPS);
    browser.open(home + "#/jobs?tenant=farm");
    Sheaf.eventually().until(() -> browser.text(".tally").matches("[1-9][\\d,]+ jobs so far.*"));
    browser.click(".tally button");
    browser.sees(".tally", "Cancelled at");
    release.run();

    browser.click("[aria-label^='Delete all']");
    browser.sees("dialog", "Delete 13,000 jobs?");
    browser.click("dialog .danger");
    browser.sees("#toasts", "Deleted 13,000 jobs");
  }

  private static void search(String text) {
    browser.clear("#search input");
    browser.type("#search input", text + Browser.ENTER);
  }
}
