package dev.sheaf.proof.e2e.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.security.auth.module.UnixSystem;
import dev.sheaf.proof.e2e.Kafka;
import dev.sheaf.proof.e2e.Launched;
import dev.sheaf.proof.e2e.Sheaf;
import dev.sheaf.proof.e2e.Tools;
import dev.sheaf.protocol.internal.json.Json;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.awaitility.core.ConditionFactory;

/** The installed Chromium, headless and kept off the network, driven over W3C WebDriver. */
final class Browser implements AutoCloseable {
  static final String ENTER = String.valueOf((char) 0xE007);

  private static final String ELEMENT = "element-6066-11e4-a52e-4f735466cecf";
  private static final Pattern LISTENING = Pattern.compile("successfully on port (\\d+)\\.");
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  private final Launched driver;
  private String base;

  Browser() throws IOException {
    Path chromium = Tools.require("chromium");
    List<String> command = List.of(Tools.require("chromedriver").toString(), "--port=0");
    Path directory = Kafka.scratch("browser");
    driver = new Launched(directory, Map.of(), command);
    try {
      Matcher port = Sheaf.eventually().until(() -> LISTENING.matcher(driver.out()), Matcher::find);
      base = "http://127.0.0.1:" + port.group(1) + "/session";
      Map<String, Object> capabilities =
          Map.of(
              "goog:chromeOptions",
              Map.of("binary", chromium.toString(), "args", flags(directory)),
              "goog:loggingPrefs",
              Map.of("browser", "ALL"));
      JsonNode session = post("", Map.of("capabilities", Map.of("alwaysMatch", capabilities)));
      base += "/" + session.get("sessionId").asText();
    } catch (RuntimeException | AssertionError e) {
      driver.close();
      throw e;
    }
  }

  private static List<String> flags(Path directory) {
    List<String> flags =
        new ArrayList<>(
            List.of(
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--no-proxy-server",
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                "--window-size=1280,1000",
                "--user-data-dir=" + directory.resolve("profile")));
    if (new UnixSystem().getUid() == 0) {
      // Chromium does not start as root otherwise.
      flags.add("--no-sandbox");
    }
    return flags;
  }

  void open(String url) {
    post("/url", Map.of("url", url));
  }

  void reload() {
    post("/refresh", Map.of());
  }

  void back() {
    post("/back", Map.of());
  }

  /** Waits until the selector matches just these texts, in this order. */
  void seesOnly(String selector, List<String> texts) {
    patiently().untilAsserted(() -> assertThat(text(selector)).isEqualTo(String.join(" ", texts)));
  }

  /** Waits until the text of what the selector matches holds all of these. */
  void sees(String selector, String... texts) {
    patiently().untilAsserted(() -> assertThat(text(selector)).contains(texts));
  }

  /** The text of every match, with each run of white space as one space. */
  String text(String selector) {
    String script =
        "return [...document.querySelectorAll(arguments[0])].map(e => e.innerText).join(' ')";
    return run(script, selector).asText().replaceAll("\\s+", " ");
  }

  /** Clicks, as soon as there is something to click. */
  void click(String selector) {
    patiently().untilAsserted(() -> post(element(selector) + "/click", Map.of()));
  }

  /**
   * Both clicks land on the same spot of the screen, with {@code between} to let the page change
   * under it. Returns once any request that the second click makes is over.
   */
  void doubleClick(String selector, Runnable between) {
    String centre =
        """
        const target = document.querySelector(arguments[0]);
        target.scrollIntoView({block: 'center'});
        const box = target.getBoundingClientRect();
        return [box.x + box.width / 2, box.y + box.height / 2]""";
    patiently().untilAsserted(() -> element(selector));
    JsonNode spot = run(centre, selector);
    press(spot, 1);
    between.run();
    press(spot, 2);
    patiently().until(() -> text("[aria-disabled]").isEmpty());
  }

  private void press(JsonNode spot, int count) {
    for (String type : List.of("mousePressed", "mouseReleased")) {
      devTools(
          "Input.dispatchMouseEvent",
          Map.of(
              "type",
              type,
              "x",
              spot.get(0),
              "y",
              spot.get(1),
              "button",
              "left",
              "clickCount",
              count));
    }
  }

  private void devTools(String command, Map<String, ?> parameters) {
    post("/goog/cdp/execute", Map.of("cmd", command, "params", parameters));
  }

  void type(String selector, String keys) {
    patiently().untilAsserted(() -> post(element(selector) + "/value", Map.of("text", keys)));
  }

  void clear(String selector) {
    patiently().untilAsserted(() -> post(element(selector) + "/clear", Map.of()));
  }

  /** Runs a function's body in the page, and waits for the promise that it may return. */
  JsonNode run(String script, Object... arguments) {
    return post("/execute/sync", Map.of("script", script, "args", arguments));
  }

  void emulateWidth(int pixels) {
    Map<String, Object> screen =
        Map.of("width", pixels, "height", 0, "deviceScaleFactor", 0, "mobile", false);
    devTools("Emulation.setDeviceMetricsOverride", screen);
  }

  /** Script errors and breaches of the content policy since the last call. */
  List<String> complaints() {
    return post("/se/log", Map.of("type", "browser"))
        .valueStream()
        .filter(entry -> entry.get("level").asText().equals("SEVERE"))
        .filter(entry -> !entry.get("source").asText().equals("network"))
        .map(entry -> entry.get("message").asText())
        .toList();
  }

  @Override
  public void close() {
    try (driver) {
      send(HttpRequest.newBuilder(URI.create(base)).DELETE());
    }
  }

  private static ConditionFactory patiently() {
    return Sheaf.eventually().pollInterval(Duration.ofMillis(100)).pollDelay(Duration.ZERO);
  }

  private String element(String selector) {
    JsonNode found = post("/element", Map.of("using", "css selector", "value", selector));
    return "/element/" + found.get(ELEMENT).asText();
  }

  private JsonNode post(String path, Map<String, ?> body) {
    byte[] json = Json.bytes(Json.MAPPER.valueToTree(body));
    return send(
        HttpRequest.newBuilder(URI.create(base + path))
            .POST(HttpRequest.BodyPublishers.ofByteArray(json)));
  }

  private static JsonNode send(HttpRequest.Builder request) {
    HttpResponse<byte[]> response =
        HTTP.sendAsync(
                request.timeout(Sheaf.PATIENCE).build(), HttpResponse.BodyHandlers.ofByteArray())
            .join();
    JsonNode value = Json.read(response.body()).get("value");
    assertThat(response.statusCode()).as("%s", value.path("message")).isEqualTo(200);
    return value;
  }
}
