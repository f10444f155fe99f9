package dev.sheaf.proof.e2e.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.client.CronEntry;
import dev.sheaf.client.CronGroup;
import dev.sheaf.client.JobStatus;
import dev.sheaf.streamapp.internal.http.HttpApi;
import dev.sheaf.streamapp.internal.http.HttpSettings;
import dev.sheaf.worker.Worker;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What surrounds every view: tokens, outages, narrow screens and the files themselves. */
class Frame extends Dashboard {
  @Test
  void asksForTheTokenAndSaysWhenTheServiceIsGone() {
    sheaf.submit(enqueue("guarded", "1", "'retry_limit':0"));
    HttpApi locked = serve(0, new HttpSettings("127.0.0.1", 0, "s3cret", false));
    for (String data : List.of("queues", "workers", "rejected", "search")) {
      assertThat(fetch(url(locked) + "dashboard/api/" + data).statusCode()).isEqualTo(401);
    }
    browser.open(url(locked));
    browser.type("input[name=token]", "wrong" + Browser.ENTER);
    browser.sees("main", "That token is wrong");
    browser.type("input[name=token]", "s3cret" + Browser.ENTER);
    browser.sees("main:not(.stale)", "guarded");

    int port = locked.port();
    locked.close();
    browser.sees("#outage", "The service cannot answer", "out of date");
    assertThat(browser.text("main.stale")).contains("guarded");
    assertThat(browser.text("#pulse")).isEqualTo("Not live");

    serve(0, new HttpSettings("127.0.0.1", port, "s3cret", false));
    browser.sees("main:not(.stale)", "guarded");
    browser.click("#sign-out");
    browser.sees("main", "Sign in");
    assertThat(browser.text("#pulse")).isEqualTo("Signed out");
    for (String view : List.of("job", "config", "workers", "dead")) {
      browser.open("http://127.0.0.1:" + port + "/#/" + view);
      browser.sees("main:not(.stale)", "Sign in");
      assertThat(browser.text("#pulse")).as(view).isEqualTo("Signed out");
    }
  }

  @Test
  void readOnlyTokenSeesEverythingAndIsOfferedNoChange() {
    String dead = submit("watched-dead", "\"no\"");
    String waiting =
        sheaf
            .submit(enqueue("watched", "1", "'run_at':'" + Instant.now().plusSeconds(3_600) + "'"))
            .id();
    sheaf.produce("{\"watched\":1}");
    CronGroup schedule = sheaf.client().cron("watched");
    schedule.put(
        CronEntry.of("watched-tick", "0 0 29 2 *", enqueue("watched", "1", "'retry_limit':0")));
    try (Worker unused = killer("watched-dead")) {
      awaitStatus(JobStatus.DEAD, dead);
    }
    Map<String, String> shown =
        Map.of(
            "sources",
            "Sources",
            "schedules",
            "watched-tick",
            "",
            "watched",
            "queue?name=watched",
            "Scheduled items",
            "jobs?search=" + waiting,
            "its id is",
            "job?id=" + waiting,
            "Timeline",
            "dead?queue=watched-dead",
            dead,
            "refused",
            "{\"watched\":1}");
    try (HttpApi locked =
        serve(0, new HttpSettings("127.0.0.1", 0, "s3cret", false, "look", null))) {
      browser.open(url(locked));
      browser.type("input[name=token]", "look" + Browser.ENTER);
      browser.sees(".tools", "Read-only");

      shown.forEach(
          (view, text) -> {
            browser.open(url(locked) + "#/" + view);
            browser.sees("main:not(.stale)", text);
            assertThat(browser.text("main button").split(" "))
                .as(view)
                .isSubsetOf("", "Filter", "Download");
          });
      browser.open("about:blank");
    } finally {
      schedule.delete();
    }
  }

  @Test
  void fitsOnPhone() {
    String queue = "w".repeat(200);
    String fields = "'batch':{'limit':9},'tenant':'" + queue + "'";
    String id = sheaf.submit(enqueue(queue, "[\"" + queue + "\"]", fields)).id();
    browser.emulateWidth(360);
    try {
      for (String view :
          List.of(
              "",
              "jobs?queue=" + queue,
              "jobs?contains=" + queue,
              "job?find=" + queue + "&id=" + id,
              "queue?name=" + queue)) {
        browser.open(home + "#/" + view);
        browser.sees("main:not(.stale)", queue);
        assertThat(browser.run("return document.documentElement.scrollWidth").asInt())
            .as("the width of #/%s", view)
            .isLessThanOrEqualTo(360);
      }
    } finally {
      browser.emulateWidth(0);
    }
  }

  @Test
  void servesOnlyItsOwnFilesUnderStrictPolicy() {
    assertThat(fetch(home).headers().firstValue("Content-Security-Policy").orElseThrow())
        .contains("default-src 'none'", "script-src 'self';", "require-trusted-types-for")
        .doesNotContain("unsafe");
    for (String name : List.of("absent.js", "index.html", "..%2Fopenapi.json")) {
      assertThat(fetch(home + "dashboard/assets/" + name).statusCode()).isEqualTo(404);
    }
  }

  private static HttpResponse<String> fetch(String url) {
    return HttpClient.newBuilder()
        .version(HttpClient.Version.HTTP_1_1)
        .build()
        .sendAsync(
            HttpRequest.newBuilder(URI.create(url)).build(), HttpResponse.BodyHandlers.ofString())
        .join();
  }
}
