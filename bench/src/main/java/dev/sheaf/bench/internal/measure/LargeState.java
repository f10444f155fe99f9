package dev.sheaf.bench.internal.measure;

import dev.sheaf.bench.internal.rig.ContenderRun;
import dev.sheaf.bench.internal.rig.Crew;
import dev.sheaf.bench.internal.rig.Feeder;
import dev.sheaf.bench.internal.rig.Loader;
import dev.sheaf.bench.internal.rig.PushWorkload;
import dev.sheaf.bench.internal.rig.ServeProcess;
import dev.sheaf.bench.internal.rig.Tally;
import dev.sheaf.bench.internal.rig.Waiting;
import dev.sheaf.client.SheafClient;
import dev.sheaf.client.internal.kafka.KafkaClients;
import java.io.IOException;
import java.time.Duration;

/**
 * Throughput with many jobs in the store, and the time to restore them. The service is a process of
 * its own. It is filled, replaced by one with no local state, warmed, timed three times and
 * drained.
 */
public final class LargeState {
  private static final int PASSES = 3;

  private LargeState() {}

  /** Jobs a second through a queue of that length: one joins at the back for each that is run. */
  public static void waiting(ContenderRun run, int jobs) throws Exception {
    PushWorkload workload = PushWorkload.single("push");
    KafkaClients kafka = run.rig().newNamespace();
    Tally tally = new Tally();
    try (ServeProcess serve = restored(run, kafka, workload, jobs);
        Crew crew = new Crew(kafka)) {
      crew.add(workload, tally);
      Waiting.until("the first job runs", () -> tally.count() > 0);
      Feeder feeder = new Feeder(kafka, workload, jobs, jobs, tally::count);
      try (feeder) {
        Waiting.pause(Duration.ofMillis(run.scaled(24_000)));
        for (int pass = 0; pass < PASSES; pass++) {
          int before = tally.count();
          long start = System.nanoTime();
          Waiting.pause(Duration.ofMillis(run.scaled(6_000)));
          run.report((tally.count() - before) * 1e9 / (System.nanoTime() - start));
          long held = serve.jobs();
          if (held < jobs / 2) {
            throw new IllegalStateException("the queue shrank to " + held + " jobs");
          }
          run.figures().add(run.key() + "_held", (double) held);
        }
      }
      tally.await(feeder.sent());
      reportMemory(run, serve);
    }
  }

  /** Enqueues a second that fold into that many open batches, each into another than the last. */
  public static void open(ContenderRun run, int batches) throws Exception {
    PushWorkload workload = PushWorkload.folding("push", batches, 100, rules -> rules);
    KafkaClients kafka = run.rig().newNamespace();
    int items = run.scaled(300_000);
    int sent = batches;
    try (ServeProcess serve = restored(run, kafka, workload, batches);
        Loader loader = new Loader(kafka);
        Crew crew = new Crew(kafka)) {
      for (int pass = -2; pass < PASSES; pass++) {
        loader.load(sent, sent + items, workload::text);
        sent += items;
        long start = System.nanoTime();
        loader.release();
        serve.awaitTakenIn(sent - batches);
        if (pass >= 0) {
          run.report(items * 1e9 / (System.nanoTime() - start));
        }
      }
      Tally tally = new Tally();
      crew.add(workload, tally);
      tally.await(sent);
      reportMemory(run, serve);
    }
  }

  /**
   * Enqueues a second that fold while the shards come to remember that many idempotency keys, and
   * the service's peak memory after a fifth of them and after all.
   */
  public static void keys(ContenderRun run, PushWorkload workload, int size) throws Exception {
    int keys = run.scaled(size);
    KafkaClients kafka = run.rig().newNamespace();
    Tally tally = new Tally();
    try (ServeProcess serve = new ServeProcess(run.rig(), kafka);
        Crew crew = new Crew(kafka)) {
      serve.awaitReady();
      crew.add(workload, tally);
      long start = System.nanoTime();
      Feeder feeder = new Feeder(kafka, workload, 0, Math.min(keys, 300_000), tally::count);
      try (feeder) {
        Waiting.forCount("items arrived", keys / 5, Duration.ofMillis(50), tally::count);
        serve.peakMegabytes().ifPresent(peak -> run.figures().add(run.key() + "_early_mb", peak));
        Waiting.forCount("items arrived", keys, Duration.ofMillis(50), tally::count);
      }
      tally.await(feeder.sent());
      run.report(feeder.sent() * 1e9 / (System.nanoTime() - start));
      reportMemory(run, serve);
      try (SheafClient client = SheafClient.connect(kafka.connection())) {
        if (!client.submit(workload.enqueue(0)).join().duplicate()) {
          throw new IllegalStateException("the first key has been forgotten");
        }
      }
    }
  }

  private static ServeProcess restored(
      ContenderRun run, KafkaClients kafka, PushWorkload workload, int jobs) throws IOException {
    try (ServeProcess first = new ServeProcess(run.rig(), kafka)) {
      first.awaitReady();
      try (Loader loader = new Loader(kafka)) {
        loader.load(0, jobs, workload::text).release();
      }
      first.awaitJobs(jobs);
    }
    long start = System.nanoTime();
    ServeProcess second = new ServeProcess(run.rig(), kafka);
    try {
      second.awaitReady();
      second.awaitJobs(jobs);
    } catch (RuntimeException e) {
      second.close();
      throw e;
    }
    run.figures().add(run.key() + "_restore_s", (System.nanoTime() - start) / 1e9);
    return second;
  }

  private static void reportMemory(ContenderRun run, ServeProcess serve) throws IOException {
    serve.peakMegabytes().ifPresent(peak -> run.figures().add(run.key() + "_peak_mb", peak));
  }
}
