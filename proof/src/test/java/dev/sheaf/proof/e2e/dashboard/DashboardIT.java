package dev.sheaf.proof.e2e.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.sheaf.client.Enqueue;
import dev.sheaf.client.JobStatus;
import dev.sheaf.client.Receipt;
import dev.sheaf.proof.e2e.Sheaf;
import dev.sheaf.streamapp.internal.http.HttpApi;
import dev.sheaf.streamapp.internal.http.HttpSettings;
import dev.sheaf.worker.Worker;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Uses the dashboard in a real browser. The tests share a service, and each has its own queues. */
class DashboardIT {
  private static final String SCRIPT = "<script>window.ran=1</script>";

  private static Browser browser;
  private static Sheaf sheaf;
  private static String home;

  @BeforeAll
  static void start() throws IOException {
    browser = new Browser();
    sheaf = Sheaf.start(2);
    home = url(serve(new HttpSettings(HttpSettings.DEFAULT_HOST, 0, null, false)));
    // Before any test has enqueued.
    browser.open(home);
    browser.sees("main", "No jobs yet", "sheaf enqueue");
  }

  @AfterAll
  static void stop() {
    try {
      if (browser != null) {
        browser.close();
      }
    } finally {
      if (sheaf != null) {
        sheaf.close();
      }
    }
  }

  @BeforeEach
  void leaveThePage() {
    browser.open("about:blank");
  }

  @AfterEach
  void pageRanWithoutErrors() {
    assertThat(browser.complaints()).isEmpty();
  }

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
  void showsTheConfigurationAsText() {
    browser.open(home);
    browser.click("#nav a[href='#/config']");
    browser.sees("main", "Nothing is configured");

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
    assertThat(browser.run("return !window.ran && document.scripts.length").asInt()).isEqualTo(1);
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
      awaitStatus(first, JobStatus.SCHEDULED);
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
    assertThat(browser.run("return !window.ran && document.scripts.length").asInt()).isEqualTo(1);

    browser.click("[aria-label='Resume slowed']");
    browser.sees("h1", "Unserved");
    assertThat(browser.text(".heading")).doesNotContain("Resume");
  }

  @Test
  void showsWhatUsersWroteAsTextAndRetriesDeadJob() {
    String numbers = "\"id\":9007199254740993,\"2\":123456789012345678901234567890,\"1\":1.10";
    String payload = "{" + numbers + ",\"payload\":[{},\"]\\\"" + SCRIPT + "\"]}";
    String id = sheaf.submit(enqueue(SCRIPT, payload, "'retry_limit':0")).id();
    try (Worker unused =
        sheaf.worker(worker -> worker.queues(SCRIPT).handleOthers(job -> job.kill(SCRIPT + "!")))) {
      awaitStatus(id, JobStatus.DEAD);
    }

    browser.open(home);
    browser.sees("td.lead", SCRIPT);
    browser.click("td a[href^='#/dead']");
    browser.sees("td.wide", SCRIPT + "!");
    browser.click("td.lead a");
    browser.sees(".message", SCRIPT + "!");
    assertThat(browser.text("[aria-label=Payload]").replace(" ", "")).isEqualTo(payload);
    assertThat(browser.run("return !window.ran && document.scripts.length").asInt()).isEqualTo(1);

    browser.click("[aria-label='Retry job " + id + "']");
    browser.sees("h1", "Ready");
    awaitStatus(id, JobStatus.READY);

    browser.open(home + "#/queue?name=" + URLEncoder.encode(SCRIPT, StandardCharsets.UTF_8));
    browser.click("[aria-label^='Pause <script>']");
    browser.sees("h1", SCRIPT, "Paused");
  }

  @Test
  void pagesAndDeletesOnlyWhatWasConfirmed() {
    List<Receipt> doomed =
        sheaf.submitAll(Stream.generate(() -> enqueue("doomed", "1", "'retry_limit':0")).limit(27));
    String bystander = sheaf.submit(enqueue("bystander", "1", "'retry_limit':0")).id();
    List<String> ids = doomed.stream().map(Receipt::id).sorted().toList();
    browser.open(home + "#/jobs");
    browser.type("input[name=queue]", "doomed" + Browser.ENTER);
    browser.sees(".tabs", "All 27");
    browser.click("footer a");
    browser.sees("tbody", ids.get(0), ids.get(1));
    assertThat(browser.text("tbody")).doesNotContain(ids.get(2));

    browser.click("[aria-label='Delete job " + ids.get(0) + "']");
    browser.type("dialog :focus", Browser.ENTER);
    browser.click("[aria-label='Delete job " + ids.get(1) + "']");
    browser.click("dialog .danger");
    browser.sees(".tabs", "All 26");
    assertThat(sheaf.client().job(ids.get(0))).isPresent();
    assertThat(sheaf.client().job(ids.get(1))).isEmpty();

    browser.click("footer a[href*='order=asc']");
    browser.sees("tbody", ids.get(26), ids.get(2));
    browser.click("[aria-label^='Delete all']");
    browser.sees("dialog", "Delete 26 jobs?", "in doomed");
    browser.click("dialog .danger");
    browser.sees("#toasts", "Deleted 26 jobs");
    awaitStatus(bystander, JobStatus.READY);

    sheaf.submit(enqueue("working", "1", "'retry_limit':0"));
    browser.click("#nav a[href='#/']");
    browser.sees("tbody", "doomed Idle", "working");
    assertThat(browser.text("tbody"))
        .as("the emptied queue goes last")
        .containsSubsequence("bystander", "working", "doomed");
  }

  @Test
  void refusedEnqueueCanBeMended() {
    sheaf.produce("{\"type\":\"" + SCRIPT + "\",\"payload\":1,\"priority\":5}");
    sheaf.read(sheaf.topics().rejected(), 1);

    browser.open(home + "#/refused");
    browser.sees(".entries", "max_latency", SCRIPT);

    browser.click(".entries button");
    browser.click("dialog .primary");
    browser.sees("dialog", "Not done");
    browser.clear("textarea");
    String mended =
        "{\"type\":\"mended\",\"payload\":[7],\"batch\":{\"limit\":4},\"idempotency_key\":\"k\"}";
    browser.type("textarea", mended);
    browser.click("dialog .primary");
    browser.sees("#toasts", "Enqueued as job");

    browser.click(".entries button");
    browser.clear("textarea");
    browser.type("textarea", mended);
    browser.click("dialog .primary");
    browser.sees("#toasts", "Nothing was added");
    browser.click("#toasts a");
    browser.sees("main", "mended", "Open", "1 of 4 items", "$existing");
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
  void asksForTheTokenAndSaysWhenTheServiceIsGone() {
    sheaf.submit(enqueue("guarded", "1", "'retry_limit':0"));
    HttpApi locked = serve(new HttpSettings("127.0.0.1", 0, "s3cret", false));
    for (String data : List.of("queues", "workers", "rejected")) {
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

    serve(new HttpSettings("127.0.0.1", port, "s3cret", false));
    browser.sees("main:not(.stale)", "guarded");
    browser.click("#sign-out");
    browser.sees("main", "Sign in");
  }

  @Test
  void fitsOnPhone() {
    String queue = "w".repeat(200);
    String fields = "'batch':{'limit':9},'tenant':'" + queue + "'";
    String id = sheaf.submit(enqueue(queue, "[\"" + queue + "\"]", fields)).id();
    browser.emulateWidth(360);
    try {
      for (String view : List.of("", "jobs", "job?id=" + id, "queue?name=" + queue)) {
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
  void ratesLeaveOutWhatIsNotKnown() {
    browser.open(home);
    JsonNode rates =
        browser.run(
            """
            return import('/dashboard/assets/history.js').then(({History}) => {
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

  @Test
  void servesOnlyItsOwnFilesUnderStrictPolicy() {
    assertThat(fetch(home).headers().firstValue("Content-Security-Policy").orElseThrow())
        .contains("default-src 'none'", "script-src 'self';", "require-trusted-types-for")
        .doesNotContain("unsafe");
    for (String name : List.of("absent.js", "index.html", "..%2Fopenapi.json")) {
      assertThat(fetch(home + "dashboard/assets/" + name).statusCode()).isEqualTo(404);
    }
  }

  private static HttpApi serve(HttpSettings settings) {
    Sheaf.Instance instance = sheaf.instance(0);
    return sheaf.own(HttpApi.start(settings, sheaf.connection(), instance.statusRoutes()));
  }

  private static String url(HttpApi api) {
    return "http://127.0.0.1:" + api.port() + "/";
  }

  private static HttpResponse<String> fetch(String url) {
    return HttpClient.newBuilder()
        .version(HttpClient.Version.HTTP_1_1)
        .build()
        .sendAsync(
            HttpRequest.newBuilder(URI.create(url)).build(), HttpResponse.BodyHandlers.ofString())
        .join();
  }

  /** {@code fields} has single quotes for double ones. */
  private static Enqueue enqueue(String queue, String payload, String fields) {
    return Enqueue.fromJson(
        "{\"type\":\"t\",\"queue\":%s,\"payload\":%s,%s}"
            .formatted(TextNode.valueOf(queue), payload, fields.replace('\'', '"')));
  }

  private static void awaitStatus(String id, JobStatus status) {
    Sheaf.eventually().until(() -> sheaf.client().job(id).orElseThrow().status() == status);
  }
}
