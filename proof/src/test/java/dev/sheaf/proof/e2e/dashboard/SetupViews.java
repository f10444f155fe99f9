package dev.sheaf.proof.e2e.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.client.CronEntry;
import dev.sheaf.client.CronGroup;
import dev.sheaf.client.Enqueue;
import dev.sheaf.proof.e2e.SourceTopics;
import java.time.ZoneId;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;

/** The views of the configuration, the sources and the schedules. */
class SetupViews extends Dashboard {
  @Test
  void showsTheConfigurationAsText() {
    browser.open(home);
    browser.click("#nav a[href='#/config']");
    browser.sees("h1", "Configuration");

    sheaf
        .client()
        .applyConfig(
            "{types: {payload: {queue: '"
                + SCRIPT
                + "'}}, queues: {'<b>limited</b>': {concurrency: 7}}}");
    browser.open("about:blank");
    browser.open(home + "#/config");
    browser.sees("tr:has(a[href$='type=payload'])", "queue: \"" + SCRIPT + "\"");
    browser.sees("tr:has(a[href^='#/queue?'])", "<b>limited</b>", "concurrency: 7");
    assertNoScriptRan();
  }

  @Test
  void showsEachSourceWithWhyItFailsAndWhatItRefused() {
    String topic = "shop-" + UUID.randomUUID();
    String entry = "topic: %s, start: earliest, enqueue: '{type: \"sourced\", payload: .}'";
    try (SourceTopics topics = new SourceTopics(sheaf.kafka())) {
      topics.create(topic, 1);
      topics.send(topic, 0, "1", SCRIPT);
      topics.apply("orders", entry.formatted(topic));
      topics.apply("returns", entry.formatted(topic + "-absent"));
      browser.open(home + "#/sources");
      browser.sees("tbody tr:first-child", "returns", "Failing", "does not exist");
      browser.sees("tbody tr:last-child", "orders Running " + topic + " 0");

      browser.click("main a[href='#/refused']");
      browser.sees(
          ".entries li:first-child", "source orders", topic + ", partition 0, offset 1", SCRIPT);
      assertNoScriptRan();
      topics.remove("orders");
      topics.remove("returns");
    }
  }

  @Test
  void showsSchedulesAndPausesAnEntryOrItsGroup() {
    Enqueue job = enqueue("leap", "1", "'retry_limit':0");
    CronGroup group = sheaf.client().cron(SCRIPT);
    group.put(
        ZoneId.of("Asia/Kolkata"),
        List.of(CronEntry.of("a/b", "0 3 29 2 *", job), CronEntry.of("other", "0 4 29 2 *", job)));
    browser.open(home + "#/schedules");
    browser.sees("main", SCRIPT, "a/b 0 3 29 2 * Asia/Kolkata t in leap", "Feb 2");
    assertNoScriptRan();

    browser.click("[aria-label^='Pause a/b of']");
    browser.sees("tbody tr:first-child", "Paused", "When resumed");
    assertThat(browser.text("tbody tr:last-child")).doesNotContain("When resumed");
    browser.click("header [aria-label^=Pause]");
    browser.sees("tbody tr:last-child", "When resumed");
    group.delete();
  }
}
