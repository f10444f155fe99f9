package dev.sheaf.bench.internal.measure;

import dev.sheaf.bench.internal.report.Samples;
import dev.sheaf.bench.internal.rig.ContenderRun;
import dev.sheaf.bench.internal.rig.Crew;
import dev.sheaf.bench.internal.rig.ServeProcess;
import dev.sheaf.bench.internal.rig.Waiting;
import dev.sheaf.client.internal.kafka.KafkaClients;
import dev.sheaf.client.internal.query.CronQueries;
import dev.sheaf.client.internal.query.JobQueries;
import dev.sheaf.client.internal.send.Gateway;
import dev.sheaf.protocol.internal.cron.EntryDefinition;
import dev.sheaf.protocol.internal.cron.GroupDefinition;
import dev.sheaf.protocol.internal.cron.GroupView;
import dev.sheaf.protocol.internal.wire.JobFilter;
import dev.sheaf.protocol.internal.wire.Status;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntFunction;
import java.util.function.IntToLongFunction;

/** What 10,000 entries of schedules cost a real {@code sheaf serve}, and how late they tick. */
public final class CronCost {
  private static final int GROUPS = 100;
  private static final int ENTRIES = 10_000;
  private static final int BURSTS = 5;
  private static final long HOUR_MS = 3_600_000;

  private final ContenderRun run;
  private final ServeProcess serve;
  private final Gateway gateway;
  private final CronQueries crons;
  private final JobQueries jobs;

  private CronCost(ContenderRun run, ServeProcess serve, Gateway gateway) {
    this.run = run;
    this.serve = serve;
    this.gateway = gateway;
    this.crons = new CronQueries(gateway);
    this.jobs = new JobQueries(gateway);
  }

  public static void measure(ContenderRun run) throws IOException {
    KafkaClients kafka = run.rig().newNamespace();
    try (ServeProcess serve = new ServeProcess(run.rig(), kafka)) {
      serve.awaitReady();
      try (Gateway gateway = new Gateway(kafka.connection())) {
        new CronCost(run, serve, gateway).measureAll();
      }
    }
  }

  /** The service with no entries comes last, so that the compiler's work counts against them. */
  private void measureAll() {
    run.figures().add("crons_burst_cold_ms", burst(8_000));
    for (int i = 0; i < BURSTS; i++) {
      run.figures().add("crons_burst_ms", burst(3_000));
    }
    putHourly(entry -> entry * 7L % 3_600);
    spreadTicks();
    double hourly = cpuPercent();
    put(entry -> "0 0 29 2 *", entry -> 0);
    double waiting = cpuPercent();
    crons.deleteAll().join();
    double none = cpuPercent();
    run.report(waiting - none);
    run.figures().add("crons_hourly_cpu_pct", hourly - none);
    run.figures().add("crons_none_cpu_pct", none);
  }

  /** From a second on which all entries tick, until the shards say that they have all the jobs. */
  private double burst(long leadMs) {
    long tick = (System.currentTimeMillis() + leadMs) / 1_000 * 1_000;
    putHourly(entry -> tick % HOUR_MS / 1_000);
    if (System.currentTimeMillis() >= tick) {
      throw new IllegalStateException("putting the entries took until after their tick");
    }
    Waiting.pause(Duration.ofMillis(tick - System.currentTimeMillis()));
    Waiting.forCount("jobs made", ENTRIES, Duration.ofMillis(20), this::readyJobs);
    long late = System.currentTimeMillis() - tick;
    long made = jobs.deleteAll(JobFilter.ALL).join();
    if (made != ENTRIES) {
      throw new IllegalStateException(ENTRIES + " ticks made " + made + " jobs");
    }
    return (double) late;
  }

  /** From a tick to its handler, while about three entries tick in each second. */
  private void spreadTicks() {
    Queue<Double> lateness = new ConcurrentLinkedQueue<>();
    AtomicLong since = new AtomicLong(Long.MAX_VALUE);
    try (Crew crew = new Crew(gateway.kafka())) {
      crew.add(
          worker ->
              worker
                  .concurrency(4)
                  .handleOthers(
                      job -> {
                        long now = System.currentTimeMillis();
                        long late = Math.floorMod(now - job.payload().asLong() * 1_000, HOUR_MS);
                        // Earlier ticks have waited for the worker to start.
                        since.compareAndSet(Long.MAX_VALUE, now);
                        if (now - late > since.get()) {
                          lateness.add((double) late);
                        }
                      }));
      Waiting.forCount("ticks handled", run.scaled(50), Duration.ofMillis(100), lateness::size);
    }
    Samples samples = new Samples(List.copyOf(lateness));
    run.figures().add("crons_tick_p50_ms", samples.median());
    run.figures().add("crons_tick_max_ms", samples.max());
  }

  private long readyJobs() {
    return jobs.queues().join().stream().mapToLong(queue -> queue.jobs(Status.READY)).sum();
  }

  private double cpuPercent() {
    Waiting.pause(Duration.ofMillis(run.scaled(4_000)));
    Duration before = serve.cpuTime();
    long start = System.nanoTime();
    Waiting.pause(Duration.ofMillis(run.scaled(12_000)));
    return 100.0 * serve.cpuTime().minus(before).toNanos() / (System.nanoTime() - start);
  }

  private void putHourly(IntToLongFunction secondOfHour) {
    put(
        entry -> {
          long second = secondOfHour.applyAsLong(entry);
          return "%d %d * * * *".formatted(second % 60, second / 60);
        },
        secondOfHour);
  }

  private void put(IntFunction<String> expression, IntToLongFunction payload) {
    List<CompletableFuture<GroupView>> puts = new ArrayList<>();
    for (int group = 0; group < GROUPS; group++) {
      List<EntryDefinition> entries = new ArrayList<>();
      for (int entry = group; entry < ENTRIES; entry += GROUPS) {
        String job = "{\"type\":\"report\",\"payload\":" + payload.applyAsLong(entry) + "}";
        entries.add(
            new EntryDefinition("entry-" + entry, expression.apply(entry), null, null, job));
      }
      puts.add(crons.put("group-" + group, new GroupDefinition("Europe/Berlin", null, entries)));
    }
    puts.forEach(CompletableFuture::join);
  }
}
