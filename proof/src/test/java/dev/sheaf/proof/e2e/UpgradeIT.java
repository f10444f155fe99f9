package dev.sheaf.proof.e2e;

import static dev.sheaf.proof.e2e.Sheaf.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.client.CronEntry;
import dev.sheaf.client.Enqueue;
import dev.sheaf.client.SheafClient;
import dev.sheaf.client.UnavailableException;
import dev.sheaf.proof.formats.Messages;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.wire.Frame;
import dev.sheaf.protocol.internal.wire.Mail;
import dev.sheaf.protocol.internal.wire.Result;
import dev.sheaf.protocol.internal.wire.Topics;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** From the real release 0.1.0 to this build. The old worker runs on through the upgrade. */
class UpgradeIT {
  private static final int NO_HISTORY = 3;
  private static final int SHARDS = 2;

  /** Its first job holds the key for good, so that later ticks add none. */
  private static final String TICK =
      """
      {"type":"t","queue":"stored","payload":"tick","unique_key":"tick","unique_while":"exists",
       "retention":{"completed_ms":3600000}}""";

  @TempDir Path folder;

  private final Sheaf sheaf = Sheaf.namespace(SHARDS);
  private String oldCommand;

  @AfterEach
  void stop() {
    sheaf.close();
  }

  @Test
  void storedJobsRunAndOldWorkersAndClientsKeepWorking() throws Exception {
    oldCommand = build("0.1.0");
    Launched oldService = serve(oldCommand);
    Launched oldWorker = old("work", "--queues", "stored,mixed");
    List<JsonNode> before =
        enqueue(
            """
            {"type":"t","queue":"mixed","payload":"before"}
            {"type":"t","queue":"open","payload":["a"],"batch":{"limit":9,"dedup":true}}
            {"type":"t","queue":"open","payload":{"n":1},"batch":{"key":"k","when":"true","fold":"{n:($existing.n+$new.n)}"}}
            {"type":"t","queue":"open","payload":"unique","unique_key":"u"}
            {"type":"t","queue":"open","payload":"first","order_key":"o"}
            {"type":"t","queue":"open","payload":"second","order_key":"o"}
            {"type":"t","queue":"later","payload":"later","run_at":"2200-01-01T00:00:00Z"}
            """);
    eventually().until(() -> payloads(oldWorker).contains("\"before\""));
    old("queues", "pause", "stored").exitsWith(0);
    enqueue(Records.job("stored", "\"paused\""));
    List<JsonNode> stored = waitingJobs();
    assertThat(stored).hasSize(7);

    // The old service takes no schedule that it would not run, and is none the worse for being
    // asked.
    CronEntry often = CronEntry.of("e", "* * * * * *", Enqueue.fromJson(TICK));
    try (SheafClient client =
        SheafClient.connect(sheaf.connection().timeout(Duration.ofSeconds(2)))) {
      assertThatThrownBy(() -> client.cron("early").put(often))
          .isInstanceOf(UnavailableException.class);
    }
    assertThat(waitingJobs()).hasSize(7);

    oldService.terminate().exitsWith(0);
    sheaf.produce(Records.job("open", "\"meanwhile\""));
    serve(Launched.ROOT.resolve("sheaf").toString());

    // An old client gets receipts, and its enqueues meet the stored batches and keys.
    List<JsonNode> after =
        enqueue(
            """
            {"type":"t","queue":"open","payload":["a","b"],"batch":{"limit":9,"dedup":true}}
            {"type":"t","queue":"open","payload":{"n":2},"batch":{"key":"k","when":"true","fold":"{n:($existing.n+$new.n)}"}}
            {"type":"t","queue":"open","payload":"unique","unique_key":"u"}
            """);
    assertThat(ids(after)).isEqualTo(ids(before.subList(1, 4)));
    List<JsonNode> listed = waitingJobs();
    assertThat(ids(listed)).containsAll(ids(stored));
    assertThat(listed).containsAll(stored.stream().filter(job -> !job.has("batch")).toList());

    assertThat(payloads(oldWorker)).doesNotContain("\"paused\"");
    old("queues", "resume", "stored").exitsWith(0);
    eventually().until(() -> payloads(oldWorker).contains("\"paused\""));

    assertThat(sheaf.client().crons()).isEmpty();
    sheaf.client().cron("g").put(often);
    eventually().until(() -> payloads(oldWorker).contains("\"tick\""));

    assertOldWorkerDisclaimsANewWorkersMail();
    List<String> ran = new CopyOnWriteArrayList<>();
    sheaf.worker(
        worker ->
            worker
                .queues("open", "mixed")
                .handleOthers(work -> ran.add(work.payload().toString())));
    eventually()
        .untilAsserted(
            () ->
                assertThat(ran)
                    .containsExactlyInAnyOrder(
                        "[\"a\",\"b\"]",
                        "{\"n\":3}",
                        "\"unique\"",
                        "\"first\"",
                        "\"second\"",
                        "\"meanwhile\"")
                    .containsSubsequence("\"first\"", "\"second\""));

    assertBothServeOnePool(oldWorker, ran);
    oldWorker.terminate().exitsWith(0);
  }

  /** It is the pool's only worker so far, so the mailbox and the report are its own. */
  private void assertOldWorkerDisclaimsANewWorkersMail() {
    byte[] mail = Messages.all().get("delivery").bytes();
    Mail.Leased leased = ((Mail.Delivery) Mail.decode(mail)).jobs().get(0);
    sheaf.produce(sheaf.topics().batches(Topics.DEFAULT_POOL), 0, mail);
    eventually()
        .untilAsserted(
            () ->
                assertThat(
                        sheaf.read(
                            sheaf.topics().results(),
                            1,
                            record ->
                                Frame.RESULTS.labels(record)
                                    ? Result.decode(record)
                                    : List.<Result>of()))
                    .anyMatch(
                        results ->
                            results.contains(
                                new Result(
                                    leased.job().id(), leased.token(), Result.Signal.UNCLAIMED))));
  }

  private void assertBothServeOnePool(Launched oldWorker, List<String> ranOnNew)
      throws IOException {
    ranOnNew.clear();
    int earlier = payloads(oldWorker).size();
    List<String> sent = new ArrayList<>();
    eventually()
        .pollInSameThread()
        .until(
            () -> {
              sheaf.submitAll(
                  IntStream.range(0, 20)
                      .mapToObj(
                          unused -> {
                            sent.add(String.valueOf(sent.size()));
                            return Enqueue.of("t", sent.size() - 1).queue("mixed");
                          }));
              return !ranOnNew.isEmpty() && payloads(oldWorker).size() > earlier;
            });
    eventually()
        .untilAsserted(
            () ->
                assertThat(
                        Stream.concat(
                            ranOnNew.stream(), payloads(oldWorker).stream().skip(earlier)))
                    .hasSameElementsAs(sent));
  }

  private String build(String version) throws Exception {
    Path log = folder.resolve("build.log");
    Process script =
        new ProcessBuilder(Launched.ROOT.resolve("proof/release").toString(), version)
            .redirectError(log.toFile())
            .start();
    String command = new String(script.getInputStream().readAllBytes(), UTF_8).strip();
    if (script.waitFor() == NO_HISTORY) {
      System.err.println("SKIPPED UpgradeIT: " + Files.readString(log));
      Assumptions.abort(Files.readString(log));
    }
    assertThat(script.exitValue()).as(Files.readString(log)).isZero();
    return command;
  }

  private Launched serve(String command) throws IOException {
    Launched service =
        launch(command, "serve", "--http-port", "0", "--shards", String.valueOf(SHARDS));
    service.says("is ready");
    return service;
  }

  private List<JsonNode> enqueue(String lines) throws Exception {
    return old("enqueue").type(lines).exitsWith(0).jsonLines();
  }

  private List<JsonNode> waitingJobs() throws Exception {
    return old("jobs", "list", "--json", "--queue", "open,later,stored").exitsWith(0).jsonLines();
  }

  private Launched old(String... arguments) throws IOException {
    return launch(oldCommand, arguments);
  }

  private Launched launch(String command, String... arguments) throws IOException {
    Map<String, String> environment =
        Map.of(
            "SHEAF_BOOTSTRAP_SERVER",
            Kafka.bootstrapServers(),
            "SHEAF_NAMESPACE",
            sheaf.topics().namespace(),
            "SHEAF_REQUEST_TIMEOUT",
            "90s");
    return sheaf.own(
        new Launched(
            folder, environment, Stream.concat(Stream.of(command), Stream.of(arguments)).toList()));
  }

  private static List<String> ids(List<JsonNode> jobs) {
    return jobs.stream().map(job -> job.get("id").asText()).toList();
  }

  /** Of the lines that the worker has finished printing. */
  private static List<String> payloads(Launched worker) throws IOException {
    String out = worker.out();
    return out.substring(0, out.lastIndexOf('\n') + 1)
        .lines()
        .map(line -> Json.read(line).get("payload").toString())
        .toList();
  }
}
