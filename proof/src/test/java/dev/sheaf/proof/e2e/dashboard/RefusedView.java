package dev.sheaf.proof.e2e.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.streamapp.internal.http.HttpApi;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The list of refused enqueues. */
class RefusedView extends Dashboard {

  private static final String NEWEST = ".entries li:first-child";
  private static final String MENDED =
      "{\"type\":\"mended\",\"payload\":[%d],\"batch\":{\"limit\":4}}";

  @Test
  void mendedArrayIsSentOnceAndMarkedForEveryone() {
    sheaf.produce("[{\"type\":\"" + SCRIPT + "\",\"payload\":1},]");
    browser.open(home + "#/refused");
    browser.sees(NEWEST, SCRIPT);
    browser.click(NEWEST + " button");
    send("[{\"type\":\"t\",\"payload\":1,\"priority\":5}]");
    browser.sees("dialog", "Not done", "max_latency");
    browser.reload();
    browser.sees(NEWEST, "Edit and enqueue");
    assertThat(browser.text(NEWEST))
        .as("after a send that was refused")
        .doesNotContainIgnoringCase("sent again");

    browser.click(NEWEST + " button");
    send("[" + MENDED.formatted(7) + "," + MENDED.formatted(8) + "]");
    browser.sees("#toasts", "Sent 2 enqueues");

    // Another origin shares nothing in the browser, and this server has never seen the refusal.
    try (HttpApi other = serve(1, OPEN)) {
      browser.open(url(other) + "#/refused");
      browser.sees(NEWEST, "Sent again", "Send once more");
      browser.click(NEWEST + " .resent a");
      browser.sees("main", "mended", "Open", "2 of 4 items", "$existing");
      browser.open("about:blank");
    }
  }

  @Test
  void secondOperatorIsStoppedAndMayThenSendOnPurpose() {
    String keyed = "{\"type\":\"contested\",\"payload\":1,\"idempotency_key\":\"k\"}";
    sheaf.produce("{\"type\":\"contested\"}}");
    browser.open(home + "#/refused");
    browser.sees(NEWEST, "contested");
    browser.click(NEWEST + " button");
    browser.run(
        "return fetch(`dashboard/api/rejected/${document.querySelector(arguments[0]).key}/resend`, {method: 'POST'})",
        NEWEST);

    send(keyed);
    browser.sees("dialog", "Not done: someone else has just sent this refusal again");
    assertThat(proxy.requests("POST jobs.*")).isEmpty();

    browser.click("dialog [type=button]");
    for (List<String> seen :
        List.of(
            List.of("Perhaps sent again", "Enqueued as job"),
            List.of("Sent again", "Nothing was added"))) {
      browser.sees(NEWEST, seen.get(0));
      browser.click(NEWEST + " button");
      browser.sees("dialog", seen.get(0), "Enqueue it twice");
      send(keyed);
      browser.sees("#toasts", seen.get(1));
    }
  }

  @Test
  void everyRefusalCanBeReached() {
    List<String> records = IntStream.range(0, 120).mapToObj("{\"paged\":%d}"::formatted).toList();
    sheaf.produce(records.toString());
    List<String> newestFirst = new ArrayList<>(records);
    Collections.reverse(newestFirst);
    browser.open(home + "#/refused");
    browser.seesOnly(".entries pre", newestFirst.subList(0, 50));

    browser.click("a[rel=next]");
    browser.seesOnly(".entries pre", newestFirst.subList(50, 100));
    browser.click("a[rel=next]");
    browser.seesOnly(".entries li:nth-child(-n+20) pre", newestFirst.subList(100, 120));
    browser.click("a[rel=previous]");
    browser.seesOnly(".entries pre", newestFirst.subList(50, 100));
  }

  private static void send(String text) {
    browser.clear("textarea");
    browser.type("textarea", text);
    browser.click("dialog button:not([type=button])");
  }
}
