package dev.sheaf.proof.e2e.http;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import dev.sheaf.proof.e2e.KafkaClientFault;
import dev.sheaf.proof.e2e.Sheaf;
import dev.sheaf.proof.e2e.Tools;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.wire.LeaseTerms;
import dev.sheaf.streamapp.internal.http.HttpSettings;
import java.io.BufferedReader;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.msgpack.core.MessageBufferPacker;
import org.msgpack.core.MessagePack;
import org.msgpack.value.Value;
import org.msgpack.value.ValueFactory;

/** Take streams, as programs that share no code with Sheaf use them. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class TakeStreamsIT {
  private static Sheaf sheaf;
  private static Api api;

  /** Opened first and judged last, so that the lease's term passes while the other tests run. */
  private static Api.Take longTake;

  private static JsonNode longJob;
  private static int heartbeatsBeforeLongJob;

  @BeforeAll
  static void start() {
    sheaf = Sheaf.start();
    api = new Api(sheaf, 0);
    api.enqueue("long", "");
    api.enqueue("long", "");
    longTake = sheaf.own(api.take("queue=long"));
    longJob = longTake.next();
    heartbeatsBeforeLongJob = longTake.heartbeats.get();
  }

  @AfterAll
  static void stop() {
    sheaf.close();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void curlEnqueuesFoldsTakesAndAcknowledgesOverHttp2(boolean packed) throws Exception {
    String queue = "curl-" + packed;
    JsonNode first = curl(packed, "/jobs", enqueue(queue, "a"), 201);
    JsonNode second = curl(packed, "/jobs", enqueue(queue, "é"), 200);
    assertThat(second.get("id")).isEqualTo(first.get("id"));
    String accept = packed ? "application/vnd.zizq.msgpack-stream" : "application/x-ndjson";
    Process take =
        curl("--no-buffer", "-H", "Accept: " + accept, api.url() + "/jobs/take?queue=" + queue);

    JsonNode job = firstJob(packed, take);
    curl(
        packed,
        "/jobs/success",
        map("ids", ValueFactory.newArray(text(job.get("id").asText()))),
        204);

    assertThat(job.get("payload")).map(JsonNode::asText).containsExactly("a", "é");
    assertThat(api.count("queue=" + queue)).isZero();
    take.destroy();
  }

  @Test
  void failureWhoseMessageIsNotTextCounts() throws IOException {
    String id = api.enqueue("binary", "");
    try (Api.Take take = api.take("queue=binary")) {
      take.next();
      Value message = ValueFactory.newBinary(new byte[] {'n', 'o', (byte) 0xFF});
      JsonNode job = curl(true, "/jobs/" + id + "/failure", map("message", message), 200);
      assertThat(job.get("attempts").asInt()).isOne();
    }
    assertThat(api.get("/jobs/" + id + "/errors/1").is(200).get("message").asText())
        .isEqualTo("no\uFFFD");
  }

  @ParameterizedTest
  @EnumSource(names = {"SENDING", "PRODUCERS_OWN_THREAD"})
  void errorEndsAnInstancesStreamsAndTheNextStreamWorks(KafkaClientFault.Place place)
      throws IOException {
    KafkaClientFault fault = new KafkaClientFault();
    Api faulty =
        new Api(
            sheaf,
            0,
            new HttpSettings(HttpSettings.DEFAULT_HOST, 0, null, false),
            fault.in(sheaf.connection()));
    fault.throwOnceAt(place);
    assertThat(faulty.take("queue=" + place).ended).succeedsWithin(Sheaf.PATIENCE);

    String id = api.enqueue(place.name(), "");
    try (Api.Take take = faulty.take("queue=" + place)) {
      assertThat(take.next().get("id").asText()).isEqualTo(id);
    }
    faulty.server.close();
  }

  /** Python's requests shows a chunk only once its closing line end has come. */
  @Test
  void jobsChunkIsClosedWithoutWaitingForTheHeartbeatsTurn() throws IOException {
    Set<String> ids = Set.of(api.enqueue("chunk", ""), api.enqueue("chunk", ""));
    try (Socket socket = takeWithoutReading("queue=chunk")) {
      String first = readUntil(socket, "}\n");
      String id = ids.stream().filter(first::contains).findFirst().orElseThrow();
      api.post("/jobs/" + id + "/success").is(204);

      // Otherwise the second job, which comes before a heartbeat is due, would close the chunk.
      assertThat(readUntil(socket, "}\n")).startsWith("\r\n1\r\n\n");
    }
  }

  /** Only the sending side closes, so no heartbeat can fail: the close itself must be noticed. */
  @Test
  void closingAStreamHandsItsJobsBack() throws IOException {
    String id = api.enqueue("close", "");
    try (Socket socket = takeWithoutReading("queue=close")) {
      readUntil(socket, id);
      socket.shutdownOutput();
      awaitHandedBack(id);
    }
  }

  @Test
  void resettingAnHttp2StreamHandsItsJobsBack() throws IOException {
    String id = api.enqueue("reset", "");
    // HPACK: GET and http by index, then the authority and the path as literals.
    String path = "/jobs/take?queue=reset";
    String headers = "\u0082\u0086\u0001\u0009localhost\u0004" + (char) path.length() + path;
    try (Socket socket = new Socket("127.0.0.1", api.server.port())) {
      OutputStream out = socket.getOutputStream();
      out.write("PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n".getBytes(StandardCharsets.US_ASCII));
      out.write(frame(4, 0, 0, ""));
      out.write(frame(1, 5, 1, headers));
      readUntil(socket, id);
      out.write(frame(3, 0, 1, "\0\0\0\b"));
      awaitHandedBack(id);
    }
  }

  @Test
  void readerThatDoesNotReadKeepsOnlyWhatItsSocketHolds() throws IOException {
    for (int i = 0; i < 30; i++) {
      api.post("/jobs", "{'type':'t','queue':'slow','payload':'%s'}", "x".repeat(800_000)).is(201);
    }
    Set<String> taken = new HashSet<>();
    Socket slow = takeWithoutReading("queue=slow&prefetch=100");
    Sheaf.eventually().until(() -> api.count("queue=slow&status=in_flight") > 0);

    try (Api.Take fast = api.take("queue=slow&prefetch=100")) {
      try (slow) {
        while (taken.size() < 18) {
          taken.add(fast.next().get("id").asText());
        }
      }
      while (taken.size() < 30) {
        JsonNode job = fast.next();
        assertThat(job.has("stalls")).isFalse();
        assertThat(taken.add(job.get("id").asText())).isTrue();
      }
    }
  }

  @Test
  @Order(Integer.MAX_VALUE)
  void openStreamKeepsItsJobPastTheLeaseTerm() {
    Sheaf.eventually()
        .until(
            () ->
                (longTake.heartbeats.get() - heartbeatsBeforeLongJob) * 3_000L
                    > LeaseTerms.TERM_MS);

    assertThat(longTake.waiting()).isZero();
    String id = longJob.get("id").asText();
    api.post("/jobs/" + id + "/success", "{'token':%s}", longJob.get("token")).is(204);
    assertThat(longTake.next().get("id").asText()).isNotEqualTo(id);
  }

  @Test
  void pythonWorkerJudgesEachItem() throws Exception {
    Path example = Path.of(System.getProperty("sheaf.root"), "examples/python/http_worker.py");
    ProcessBuilder python =
        new ProcessBuilder(Tools.require("python3").toString(), example.toString());
    Api locked =
        new Api(sheaf, 0, new HttpSettings("127.0.0.1", 0, "s3cret", false), sheaf.connection());
    python.command().addAll(List.of("--url", locked.url()));
    python.environment().put("SHEAF_HTTP_TOKEN", "s3cret");
    api.post(
            "/jobs",
            "{'type':'push','queue':'push','payload':{'device_ids':['a','busy-b','gone-c','d']},"
                + "'batch':{'limit':9,'path':'.device_ids'},'backoff':{'base_ms':0,'exponent':0,'jitter_ms':0}}")
        .is(201);

    Process worker = start(python);
    Sheaf.eventually()
        .until(() -> api.count("queue=push&status=dead") == 1 && api.count("queue=push") == 1);
    worker.toHandle().destroy();

    assertThat(worker.onExit())
        .succeedsWithin(Sheaf.PATIENCE)
        .extracting(Process::exitValue)
        .isEqualTo(0);
    assertThat(worker.inputReader().lines())
        .containsExactly("pushed \"a\"", "pushed \"d\"", "pushed \"busy-b\"");
    JsonNode dead = api.get("/jobs?queue=push").is(200).at("/jobs/0");
    assertThat(dead.at("/payload/device_ids")).map(JsonNode::asText).containsExactly("gone-c");
    assertThat(dead.at("/reasons/0").asText()).contains("not registered");
  }

  /** Only a job that has reached its reader counts as started, and so can stall. */
  private static String readUntil(Socket socket, String text) throws IOException {
    socket.setSoTimeout((int) Sheaf.PATIENCE.toMillis());
    long giveUp = System.nanoTime() + Sheaf.PATIENCE.toNanos();
    StringBuilder seen = new StringBuilder();
    while (seen.indexOf(text) < 0) {
      int next = socket.getInputStream().read();
      assertThat(next >= 0 && System.nanoTime() < giveUp).as("%s comes in %s", text, seen).isTrue();
      seen.append((char) next);
    }
    return seen.toString();
  }

  /** A lease that lapsed instead would have counted a stall. */
  private static void awaitHandedBack(String id) {
    Sheaf.eventually()
        .until(() -> api.get("/jobs/" + id).is(200).get("status").asText().equals("ready"));
    JsonNode job = api.get("/jobs/" + id).is(200);
    assertThat(job.has("stalls")).isFalse();
    assertThat(job.get("attempts").asInt()).isZero();
  }

  private static Socket takeWithoutReading(String query) throws IOException {
    Socket socket = new Socket();
    socket.setReceiveBufferSize(4_096);
    socket.connect(new InetSocketAddress("127.0.0.1", api.server.port()));
    String request = "GET /jobs/take?" + query + " HTTP/1.1\r\nHost: localhost\r\n\r\n";
    socket.getOutputStream().write(request.getBytes(StandardCharsets.US_ASCII));
    return socket;
  }

  private static byte[] frame(int type, int flags, int stream, String payload) {
    return ByteBuffer.allocate(9 + payload.length())
        .putInt(payload.length() << 8 | type)
        .put((byte) flags)
        .putInt(stream)
        .put(payload.getBytes(StandardCharsets.ISO_8859_1))
        .array();
  }

  private static JsonNode firstJob(boolean packed, Process take) throws IOException {
    if (!packed) {
      BufferedReader lines = take.inputReader(StandardCharsets.UTF_8);
      return Json.read(lines.lines().filter(line -> !line.isEmpty()).findFirst().orElseThrow());
    }
    DataInputStream in = new DataInputStream(take.getInputStream());
    int length = 0;
    while (length == 0) {
      length = in.readInt();
    }
    return unpack(in.readNBytes(length));
  }

  private static JsonNode curl(boolean packed, String path, Value body, int status)
      throws IOException {
    String type = packed ? "application/msgpack" : "application/json";
    Process curl =
        curl(
            "-H",
            "Content-Type: " + type,
            "-H",
            "Accept: " + type,
            "--data-binary",
            "@-",
            "--write-out",
            "%{http_version} %{http_code}",
            api.url() + path);
    try (OutputStream in = curl.getOutputStream();
        MessageBufferPacker packer = MessagePack.newDefaultBufferPacker()) {
      packer.packValue(body);
      in.write(packed ? packer.toByteArray() : body.toJson().getBytes(StandardCharsets.UTF_8));
    }
    byte[] output = curl.getInputStream().readAllBytes();
    assertThat(new String(output, StandardCharsets.ISO_8859_1)).endsWith("2 " + status);
    byte[] answer = Arrays.copyOf(output, output.length - 5);
    return answer.length == 0
        ? NullNode.getInstance()
        : packed ? unpack(answer) : Json.read(answer);
  }

  private static Process curl(String... arguments) throws IOException {
    ProcessBuilder curl =
        new ProcessBuilder(
            Tools.require("curl").toString(),
            "--silent",
            "--http2-prior-knowledge",
            "--noproxy",
            "*",
            "--max-time",
            "90");
    curl.command().addAll(List.of(arguments));
    return start(curl);
  }

  private static Process start(ProcessBuilder program) throws IOException {
    program.environment().put("no_proxy", "127.0.0.1");
    Process process = program.redirectError(ProcessBuilder.Redirect.INHERIT).start();
    sheaf.own(process::destroyForcibly);
    return process;
  }

  private static JsonNode unpack(byte[] bytes) throws IOException {
    return Json.read(MessagePack.newDefaultUnpacker(bytes).unpackValue().toJson());
  }

  private static Value enqueue(String queue, String item) {
    return ValueFactory.newMap(
        text("type"), text("t"),
        text("queue"), text(queue),
        text("payload"), ValueFactory.newArray(text(item)),
        text("batch"), map("limit", ValueFactory.newInteger(10)));
  }

  private static Value map(String key, Value value) {
    return ValueFactory.newMap(text(key), value);
  }

  private static Value text(String text) {
    return ValueFactory.newString(text);
  }
}
