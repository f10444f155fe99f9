package dev.sheaf.proof.e2e.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.sheaf.client.Enqueue;
import dev.sheaf.client.JobStatus;
import dev.sheaf.proof.e2e.Sheaf;
import dev.sheaf.streamapp.internal.http.HttpApi;
import dev.sheaf.streamapp.internal.http.HttpSettings;
import dev.sheaf.worker.Worker;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * What the tests of all views share: one browser, and one service of two instances behind a {@link
 * Proxy}. Each test has its own queues.
 */
@ExtendWith(Dashboard.Start.class)
abstract class Dashboard {
  static final String SCRIPT = "<script>window.ran=1</script>";
  static final HttpSettings OPEN = new HttpSettings(HttpSettings.DEFAULT_HOST, 0, null, false);

  static Browser browser;
  static Sheaf sheaf;
  static Proxy proxy;
  static String home;

  /** Starts them for the first class. JUnit closes them after the last. */
  static final class Start implements BeforeAllCallback {
    @Override
    public void beforeAll(ExtensionContext context) {
      ExtensionContext.Store store =
          context.getRoot().getStore(ExtensionContext.Namespace.create(Dashboard.class));
      sheaf = store.computeIfAbsent("service", key -> startService(), Sheaf.class);
      browser = store.computeIfAbsent("browser", key -> startBrowser(), Browser.class);
    }

    private static Browser startBrowser() {
      try {
        return new Browser();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    private static Sheaf startService() {
      sheaf = Sheaf.start(2);
      sheaf.addInstance();
      try {
        proxy = sheaf.own(new Proxy(List.of(url(serve(0, OPEN)), url(serve(1, OPEN)))));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      home = proxy.url();
      return sheaf;
    }
  }

  @BeforeEach
  void leaveThePage() {
    browser.open("about:blank");
    proxy.reset();
  }

  @AfterEach
  void pageRanWithoutErrors() {
    assertThat(browser.complaints()).isEmpty();
  }

  static HttpApi serve(int instance, HttpSettings settings) {
    return sheaf.own(
        HttpApi.start(settings, sheaf.connection(), sheaf.instance(instance).statusRoutes()));
  }

  static String url(HttpApi api) {
    return "http://127.0.0.1:" + api.port() + "/";
  }

  /** {@code fields} has single quotes for double ones. */
  static Enqueue enqueue(String queue, String payload, String fields) {
    return Enqueue.fromJson(
        "{\"type\":\"t\",\"queue\":%s,\"payload\":%s,%s}"
            .formatted(TextNode.valueOf(queue), payload, fields.replace('\'', '"')));
  }

  /** Enqueues a job that dies of its first failure, and gives its id. */
  static String submit(String queue, String payload) {
    return sheaf.submit(enqueue(queue, payload, "'retry_limit':0")).id();
  }

  /** A worker that kills each job, with its payload's text as the error. */
  static Worker killer(String queue) {
    return sheaf.worker(
        worker -> worker.queues(queue).handleOthers(job -> job.kill(job.payload().asText())));
  }

  static void awaitStatus(JobStatus status, String... ids) {
    Sheaf.eventually().until(() -> Stream.of(ids).allMatch(id -> statusOf(id) == status));
  }

  static JobStatus statusOf(String id) {
    return sheaf.client().job(id).orElseThrow().status();
  }

  static void assertNoScriptRan() {
    assertThat(browser.run("return !window.ran && document.scripts.length").asInt()).isEqualTo(1);
  }
}
