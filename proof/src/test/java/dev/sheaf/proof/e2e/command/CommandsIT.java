package dev.sheaf.proof.e2e.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.cli.internal.Ran;
import dev.sheaf.proof.e2e.Launched;
import dev.sheaf.proof.e2e.Tools;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Real {@code ./sheaf} processes around one {@code sheaf dev}. Each test has its own queue. */
class CommandsIT {
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  @TempDir static Path directory;
  private static Launched dev;
  private static String kafkaPort;
  private static String httpPort;

  private final List<Launched> started = new ArrayList<>();

  @BeforeAll
  static void startDev() throws IOException {
    Files.writeString(directory.resolve("dev.yaml"), "types: {configured: {queue: from-file}}");
    String args =
        "dev --kafka-port 0 --http-port 0 --shards 2 --direct-queues exports --config dev.yaml";
    dev = Launched.sheaf(directory, Map.of(), args.split(" "));
    Matcher ready = dev.says("ready: Kafka at 127.0.0.1:(\\d+),.*http://127.0.0.1:(\\d+),.*\n");
    kafkaPort = ready.group(1);
    httpPort = ready.group(2);
  }

  @AfterAll
  static void stopDev() {
    dev.close();
  }

  @AfterEach
  void endProcesses() {
    started.forEach(Launched::close);
  }

  @Test
  void plainProducersEnqueuesComeOutAsFullBatches() throws Exception {
    String push =
        """
        {"type":"push","queue":"push","payload":{"device_ids":["d%d"],"platform":"%s"},\
        "batch":{"limit":100,"path":".device_ids"}}
        """;
    String input = lines(280, i -> push.formatted(i, i < 250 ? "apple" : "google"));
    kcat("-P", "-t", "sheaf.enqueue").type(input).exitsWith(0);
    await().atMost(PATIENCE).until(() -> itemsIn("push") == 280);

    List<JsonNode> jobs =
        sheaf("work", "--queues", "push", "--max-jobs", "4").exitsWith(0).jsonLines();
    assertThat(jobs)
        .extracting(
            job ->
                job.at("/payload/platform").asText() + " " + job.at("/payload/device_ids").size())
        .containsExactlyInAnyOrder("apple 100", "apple 100", "apple 50", "google 30");
    assertThat(jobs.stream().flatMap(job -> job.at("/payload/device_ids").valueStream()))
        .doesNotHaveDuplicates();
  }

  @Test
  void devStartsWithItsConfiguration() throws Exception {
    assertThat(enqueue("{\"type\":\"configured\",\"payload\":1}").get("queue").asText())
        .isEqualTo("from-file");
  }

  @Test
  void openBatchIsStillOpenAfterDevRestarts() throws Exception {
    JsonNode first = enqueue(item("kept", 1));
    assertThat(dev.terminate().exitsWith(0).err()).hasLineCount(1);
    startDev();
    JsonNode second = enqueue(item("kept", 2));
    assertThat(second.get("id")).isEqualTo(first.get("id"));
    assertThat(second.get("folded").asBoolean()).isTrue();
    assertThat(job(first).get("payload")).hasToString("[1,2]");
    assertThat(directory.resolve(".sheaf/dev")).isNotEmptyDirectory();
  }

  @Test
  void busyPortAndUnreachableBrokerGetOneLine() throws Exception {
    try (Socket unused = new Socket()) {
      // Bound and not listening, so that it refuses connections and nothing else can take it.
      unused.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      String nowhere = "127.0.0.1:" + unused.getLocalPort();
      List<Launched> lost =
          List.of(
              sheaf("serve", "--bootstrap-server", nowhere, "--http-port", "0"),
              sheaf("work", "--bootstrap-server", nowhere),
              sheaf("enqueue", "--bootstrap-server", nowhere));
      assertThat(sheaf("dev", "--kafka-port", kafkaPort, "--http-port", "0").exitsWith(1).err())
          .hasLineCount(1)
          .contains("Kafka broker cannot listen on 127.0.0.1:" + kafkaPort);
      assertThat(sheaf("serve", "--http-port", httpPort).exitsWith(1).err())
          .hasLineCount(1)
          .contains("HTTP server cannot listen on 127.0.0.1:" + httpPort);
      for (Launched command : lost) {
        assertThat(command.exitsWith(1).err())
            .hasLineCount(1)
            .contains("cannot reach Kafka at " + nowhere);
      }
    }
  }

  @Test
  void serveRunsOnAnExistingClusterUntilSigterm() throws Exception {
    Launched serve = sheaf("serve", "--namespace", "other", "--shards", "1", "--http-port", "0");
    String url = serve.says("namespace other, .*(http://[^,]+),").group(1);
    assertThat(get(url + "/health")).contains("ok");
    Ran counted =
        inProcess(item("a", 1) + item("a", 2), "enqueue", "--namespace", "other", "--no-wait");
    assertThat(counted.out()).isEqualTo("2\n");
    await().atMost(PATIENCE).until(() -> get(url + "/jobs").contains("[1,2]"));
    assertThat(serve.terminate().exitsWith(0).err()).hasLineCount(1);
  }

  @Test
  void consumerGroupReadsSealedBatchesFromADirectQueue() throws Exception {
    enqueue(lines(25, i -> item("exports", i)));
    Launched reader =
        kcat(
            "-G", "readers", "-X", "auto.offset.reset=earliest", "-c", "3", "sheaf.direct.exports");
    assertThat(reader.exitsWith(0).jsonLines())
        .extracting(job -> job.get("payload").size())
        .containsExactlyInAnyOrder(10, 10, 5);
  }

  @Test
  void enqueueAnswersASlowPipeAtOnceAndGoesOnAfterRefusals() throws Exception {
    Launched enqueue = sheaf("enqueue").type(item("piped", 0));
    await().atMost(PATIENCE).until(() -> enqueue.out().endsWith("\n"));
    enqueue.type(
        """
        not json
        {"type":"t","payload":1,"batch":{"key":"k","when":"nosuch","fold":"$new"}}
        """);
    enqueue.type(
        lines(20_000, i -> "{\"type\":\"t" + i + "\",\"queue\":\"piped\",\"payload\":0}\n"));
    assertThat(
            enqueue.exitsWith(1).jsonLines().stream()
                .skip(1)
                .map(receipt -> receipt.get("type").asText())
                .toList())
        .isEqualTo(IntStream.range(0, 20_000).mapToObj(i -> "t" + i).toList());
    assertThat(enqueue.err())
        .matches(
            "sheaf: <stdin>:2: .*\nsheaf: <stdin>:3: .*nosuch.*\nsheaf: 20,001 enqueued, 2 refused\n");
  }

  @Test
  void sigtermLetsTheRunningJobFinishAndStartsNoOther() throws Exception {
    JsonNode running = enqueue(single("drained", "1s"));
    JsonNode waiting = enqueue(single("drained", "1h"));
    Launched work =
        work(
            "drained",
            "echo begun >&2; until [ -e go ]; do sleep 0.1; done",
            "--metrics-port",
            "0");
    String metrics = work.says("Metrics are at (\\S+)\n").group(1);
    work.says("begun");
    assertThat(get(metrics)).contains("sheaf_worker_busy_slots{pool=\"default\"} 1");
    work.terminate().says("waiting for 1 running job");
    Files.createFile(directory.resolve("go"));
    assertThat(work.exitsWith(0).err()).containsOnlyOnce("begun");
    awaitJob(running, "completed", 0);
    awaitJob(waiting, "ready", 0);
  }

  @Test
  void commandJudgesItemsThroughTheOutcomeFile() throws Exception {
    enqueue(
        """
        {"type":"t","queue":"judged","payload":[0,1,2,3,4],"batch":{"limit":10},
         "backoff":{"base_ms":0,"jitter_ms":0}}
        """);
    String script =
        """
        cat
        [ -e judged ] && { echo "out of luck" >&2; echo '{"kill":true}' > "$SHEAF_OUTCOME"; exit 3; }
        touch judged
        echo '{"retry":[1,4],"reject":[{"index":2,"reason":"gone"}]}' \
          > "$SHEAF_OUTCOME"
        """;
    List<JsonNode> runs = work("judged", script, "--max-jobs", "2").exitsWith(0).jsonLines();
    assertThat(runs)
        .extracting(job -> job.get("payload").toString())
        .containsExactly("[0,1,2,3,4]", "[1,4]");
    assertThat(awaitJob(runs.get(0), "dead", 2).at("/errors/1/message").asText())
        .isEqualTo("sh exited with status 3: out of luck");
    assertThat(inProcess("", "jobs", "list", "--queue", "judged", "--json").jsonLines())
        .filteredOn(job -> job.has("parent_id"))
        .extracting(job -> job.get("status").asText() + job.get("payload") + job.get("reasons"))
        .containsExactly("dead[2][\"gone\"]");
  }

  @Test
  void timeoutEndsTheCommandAndItsDescendants() throws Exception {
    JsonNode job = enqueue(single("slow", "1s"));
    // Both children ignore SIGTERM, and the first has lost its parent.
    String child = "sh -c 'trap \"\" TERM; echo $$; exec sleep 300' &";
    String script = (Files.exists(Path.of("/proc")) ? "(" + child + ");" : "") + child + " wait";
    Launched work = work("slow", script, "--timeout", "2s", "--max-jobs", "1").exitsWith(0);
    List<Long> children = work.out().lines().map(Long::valueOf).toList();
    assertThat(children).isNotEmpty();
    await().until(() -> children.stream().allMatch(CommandsIT::hasEnded));
    assertThat(awaitJob(job, "scheduled", 1).at("/errors/0/message").asText())
        .contains("timeout of 2s");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void allThatACommandStartedEndsWhenItsWorkerIsKilled(boolean wholeGroup) throws Exception {
    String queue = "orphans-" + wholeGroup;
    JsonNode job = enqueue(single(queue, "1s"));
    // All ignore SIGTERM: an orphan in a session of its own, a child with no environment, and the
    // command.
    String script =
        """
        trap '' TERM
        (setsid sh -c 'echo $$; exec sleep 120' &)
        env -i sleep 120 & echo $!
        echo $$
        echo "group $PPID $SHEAF_OUTCOME" >&2
        wait
        """;
    Launched work = workInOwnGroup(queue, script);
    Matcher said = work.says("group (\\d+) (.*)\n");
    await().atMost(PATIENCE).until(() -> work.out().lines().count() == 3);
    List<Long> processes = work.out().lines().map(Long::valueOf).toList();
    assertThat(processes).noneMatch(CommandsIT::hasEnded);

    signal("KILL", (wholeGroup ? "-" : "") + said.group(1));

    await().atMost(PATIENCE).until(() -> processes.stream().allMatch(CommandsIT::hasEnded));
    assertThat(job(job).get("status").asText()).isEqualTo("in_flight");
    await().atMost(PATIENCE).until(() -> Files.notExists(Path.of(said.group(2)).getParent()));
  }

  @ParameterizedTest
  @CsvSource({"true, ready, 0", "false, scheduled, 1"})
  void failureWhileStoppingCountsUnlessTheSignalReachedTheCommand(
      boolean wholeGroup, String status, int errors) throws Exception {
    String queue = "stopped-" + wholeGroup;
    JsonNode job = enqueue(single(queue, "1s"));
    String script =
        "trap 'exit 1' TERM; echo \"group $PPID\" >&2; until [ -e %s ]; do sleep 0.1; done; exit 1";
    Launched work = workInOwnGroup(queue, script.formatted(queue));

    signal("TERM", (wholeGroup ? "-" : "") + work.says("group (\\d+)\n").group(1));
    if (!wholeGroup) {
      work.says("waiting for 1 running job");
      Files.createFile(directory.resolve(queue));
    }

    work.exitsWith(0);
    awaitJob(job, status, errors);
  }

  @Test
  void closedOutputCostsNoJob() throws Exception {
    JsonNode job = enqueue(single("unread", "1s"));
    for (String command : List.of("", " -- cat")) {
      Ran work = Ran.withClosedOutput(environment(), ("work --queues unread" + command).split(" "));
      assertThat(work.status()).isEqualTo(1);
      assertThat(awaitJob(job, "ready", 0).get("errors")).isEmpty();
    }
  }

  /** A process that has ended has no command, even while it waits to be reaped. */
  private static boolean hasEnded(long pid) {
    return ProcessHandle.of(pid).flatMap(process -> process.info().command()).isEmpty();
  }

  private static void signal(String name, String target) throws Exception {
    List<String> kill = List.of("sh", "-c", "kill -s " + name + " -- " + target);
    new Launched(directory, Map.of(), kill).exitsWith(0);
  }

  private static String item(String queue, int item) {
    return "{\"type\":\"t\",\"queue\":\"%s\",\"payload\":[%d],\"batch\":{\"limit\":10}}\n"
        .formatted(queue, item);
  }

  private static String single(String queue, String latency) {
    return """
        {"type":"t","queue":"%s","payload":0,"max_latency":"%s",
         "retention":{"completed_ms":600000},"backoff":{"base_ms":600000}}
        """
        .formatted(queue, latency);
  }

  private static String lines(int count, IntFunction<String> line) {
    return IntStream.range(0, count).mapToObj(line).collect(Collectors.joining());
  }

  private static Map<String, String> environment() {
    return Map.of("SHEAF_BOOTSTRAP_SERVER", "127.0.0.1:" + kafkaPort);
  }

  private static Ran inProcess(String input, String... args) {
    return Ran.of(environment(), input, args).succeeded();
  }

  /** Returns the first receipt. */
  private static JsonNode enqueue(String input) {
    return inProcess(input, "enqueue").jsonLines().get(0);
  }

  private static JsonNode job(JsonNode receipt) {
    return inProcess("", "jobs", "get", receipt.get("id").asText(), "--json").jsonLines().get(0);
  }

  private static JsonNode awaitJob(JsonNode receipt, String status, int errors) {
    return await()
        .atMost(PATIENCE)
        .until(
            () -> job(receipt),
            job -> job.get("status").asText().equals(status) && job.get("errors").size() == errors);
  }

  private static long itemsIn(String queue) {
    return inProcess("", "jobs", "list", "--queue", queue, "--json").jsonLines().stream()
        .mapToLong(job -> job.get("items").asLong())
        .sum();
  }

  private static String get(String url) throws IOException {
    try (InputStream body = URI.create(url).toURL().openStream()) {
      return new String(body.readAllBytes(), StandardCharsets.UTF_8);
    }
  }

  private Launched sheaf(String... args) throws IOException {
    return kept(Launched.sheaf(directory, environment(), args));
  }

  private Launched work(String queue, String script, String... flags) throws IOException {
    List<String> args = new ArrayList<>(List.of("work", "--queues", queue));
    args.addAll(List.of(flags));
    args.addAll(List.of("--", "sh", "-c", script));
    return sheaf(args.toArray(String[]::new));
  }

  /** The worker leads a process group, and has a pool that no other test waits to join. */
  private Launched workInOwnGroup(String queue, String script) throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Tools.require("setsid").toString());
    command.add(Launched.ROOT.resolve("sheaf").toString());
    command.addAll(List.of("work", "--queues", queue, "--pool", queue, "--", "sh", "-c", script));
    return kept(new Launched(directory, environment(), command));
  }

  private Launched kcat(String... args) throws IOException {
    Tools.require("kcat");
    List<String> command = new ArrayList<>(List.of("kcat", "-q", "-b", "127.0.0.1:" + kafkaPort));
    command.addAll(List.of(args));
    return kept(new Launched(directory, Map.of(), command));
  }

  private Launched kept(Launched process) {
    started.add(process);
    return process;
  }
}
