package dev.sheaf.bench.internal.measure;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.bench.internal.rig.ContenderRun;
import dev.sheaf.bench.internal.rig.Export;
import dev.sheaf.bench.internal.rig.ServeProcess;
import dev.sheaf.client.internal.bind.Binding;
import dev.sheaf.client.internal.kafka.KafkaClients;
import dev.sheaf.client.internal.kafka.Threads;
import dev.sheaf.protocol.internal.enqueue.Limits;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.streamapp.internal.http.call.Format;
import java.io.BufferedReader;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/**
 * Seconds for 20 payloads of 32 MiB to get through real processes with small heaps: 512 MB for the
 * service, and 256 MB for a Java client and a Java worker. A run fails if one runs out of memory.
 */
public final class HeapLimits {
  private static final int AT_ONCE = 20;

  /** Leaves a byte for a payload's number to have two digits. */
  static final int BYTES = Limits.LARGE_PAYLOAD_BYTES - 1;

  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  private HeapLimits() {}

  /** All of them are waiting when the worker starts. */
  public static void java(ContenderRun run, Export.Shape shape) throws Exception {
    KafkaClients kafka = run.rig().newNamespace();
    int checksum = Export.of(shape, BYTES).checksum();
    try (ServeProcess serve = new ServeProcess(run.rig(), kafka)) {
      serve.awaitReady();
      long start = System.nanoTime();
      SmallHeapEnd.send(kafka.connection(), shape, run.scaled(AT_ONCE));
      run.figures().add(run.key() + "_sending", (System.nanoTime() - start) / 1e9);
      SmallHeapEnd.work(kafka.connection(), checksum, run.scaled(AT_ONCE));
      run.report((System.nanoTime() - start) / 1e9);
    }
  }

  /** As many requests post one each, while as many streams take one each, half as MessagePack. */
  public static void http(ContenderRun run, Export.Shape shape) throws Exception {
    Export export = Export.of(shape, BYTES);
    byte[] body = Export.KIND.job(export).toJson().getBytes(StandardCharsets.UTF_8);
    ExecutorService threads = Executors.newCachedThreadPool(Threads.named("http"));
    try (ServeProcess serve = new ServeProcess(run.rig(), run.rig().newNamespace())) {
      serve.awaitReady();
      List<Callable<JsonNode>> calls = new ArrayList<>();
      IntStream.range(0, run.scaled(AT_ONCE))
          .forEach(
              number -> {
                calls.add(() -> post(serve, body));
                calls.add(() -> take(serve, Format.values()[number % 2], export));
              });
      long start = System.nanoTime();
      List<Future<JsonNode>> started = calls.stream().map(threads::submit).toList();
      List<JsonNode> ids = new ArrayList<>();
      for (Future<JsonNode> call : started) {
        ids.add(call.get(2, TimeUnit.MINUTES));
      }
      run.report((System.nanoTime() - start) / 1e9);
      if (ids.stream().distinct().count() != run.scaled(AT_ONCE)) {
        throw new IllegalStateException("the jobs taken are not those posted: " + ids);
      }
      serve.peakMegabytes().ifPresent(peak -> run.figures().add(run.key() + "_peak_mb", peak));
    } finally {
      threads.shutdownNow();
    }
  }

  private static JsonNode post(ServeProcess serve, byte[] body)
      throws IOException, InterruptedException {
    HttpResponse<String> answer =
        HTTP.send(
            HttpRequest.newBuilder(serve.address().resolve("/jobs"))
                .POST(
                    HttpRequest.BodyPublishers.ofInputStream(
                        () -> new java.io.ByteArrayInputStream(body)))
                .build(),
            HttpResponse.BodyHandlers.ofString());
    if (answer.statusCode() != 201) {
      throw new IOException("POST /jobs gave " + answer.statusCode() + ": " + answer.body());
    }
    return Json.read(answer.body()).path("id");
  }

  /** Leaves the stream open and its job running, so that it takes no other. */
  private static JsonNode take(ServeProcess serve, Format format, Export sent)
      throws IOException, InterruptedException {
    InputStream stream =
        HTTP.send(
                HttpRequest.newBuilder(serve.address().resolve("/jobs/take"))
                    .header("Accept", format.streamType())
                    .build(),
                HttpResponse.BodyHandlers.ofInputStream())
            .body();
    JsonNode job = format.read(format == Format.JSON ? firstLine(stream) : firstFrame(stream));
    if (!Binding.read(Binding.DEFAULT_MAPPER, job.path("payload"), Export.class).equals(sent)) {
      throw new IOException("job " + job.path("id") + " came with another payload");
    }
    return job.path("id");
  }

  private static byte[] firstLine(InputStream stream) {
    return new BufferedReader(new InputStreamReader(stream, StandardCharsets.UTF_8))
        .lines()
        .filter(line -> !line.isEmpty())
        .findFirst()
        .orElseThrow()
        .getBytes(StandardCharsets.UTF_8);
  }

  private static byte[] firstFrame(InputStream stream) throws IOException {
    DataInputStream frames = new DataInputStream(stream);
    int length = 0;
    while (length == 0) {
      length = frames.readInt();
    }
    return frames.readNBytes(length);
  }
}
