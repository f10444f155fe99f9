package dev.sheaf.bench.internal;

import static dev.sheaf.bench.internal.report.Target.atLeast;
import static dev.sheaf.bench.internal.report.Target.atMost;

import dev.sheaf.bench.internal.baseline.Graphile;
import dev.sheaf.bench.internal.baseline.PlainConsumer;
import dev.sheaf.bench.internal.baseline.PlainTransfer;
import dev.sheaf.bench.internal.baseline.StreamsBaseline;
import dev.sheaf.bench.internal.flow.Concurrency;
import dev.sheaf.bench.internal.flow.Fairness;
import dev.sheaf.bench.internal.flow.Filling;
import dev.sheaf.bench.internal.flow.ManyTenants;
import dev.sheaf.bench.internal.flow.Rates;
import dev.sheaf.bench.internal.measure.BusyWorkers;
import dev.sheaf.bench.internal.measure.CronCost;
import dev.sheaf.bench.internal.measure.Deadlines;
import dev.sheaf.bench.internal.measure.DiskGrowth;
import dev.sheaf.bench.internal.measure.DispatcherLoad;
import dev.sheaf.bench.internal.measure.Footprint;
import dev.sheaf.bench.internal.measure.HeapLimits;
import dev.sheaf.bench.internal.measure.Isolation;
import dev.sheaf.bench.internal.measure.LargeState;
import dev.sheaf.bench.internal.measure.LargeTransfer;
import dev.sheaf.bench.internal.measure.Latency;
import dev.sheaf.bench.internal.measure.LatestWins;
import dev.sheaf.bench.internal.measure.Relaying;
import dev.sheaf.bench.internal.measure.ResidentMemory;
import dev.sheaf.bench.internal.measure.SourceLoad;
import dev.sheaf.bench.internal.measure.Throughput;
import dev.sheaf.bench.internal.measure.Throughput.Input;
import dev.sheaf.bench.internal.report.Target;
import dev.sheaf.bench.internal.rig.CounterWorkload;
import dev.sheaf.bench.internal.rig.EventWorkload;
import dev.sheaf.bench.internal.rig.Export.Shape;
import dev.sheaf.bench.internal.rig.LocalSheaf;
import dev.sheaf.bench.internal.rig.Pipeline;
import dev.sheaf.bench.internal.rig.PushWorkload;
import dev.sheaf.bench.internal.rig.Workload;
import dev.sheaf.client.Key;
import dev.sheaf.protocol.internal.json.Json;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Everything that the benchmark measures, at full size, and what Sheaf aims for. */
final class Catalog {
  static final Set<String> QUICK_GROUPS = Set.of("throughput", "latency");
  static final String PEERS = "peers";

  /** Two thirds of the throughput is one and a half times the cost. */
  private static final double GROWTH = 1 / 1.5;

  private static final PushWorkload SINGLE = PushWorkload.single("push");
  private static final PushWorkload FOLD = delayed(1_000, 100);
  private static final PushWorkload WIDE = delayed(10, 1_000);

  /** Its key picks a field of the payload. */
  private static final PushWorkload PARSED =
      PushWorkload.folding(
          "push", 1_000, 100, rules -> rules.key(Key.only(".app")).maxDelay(Duration.ofSeconds(1)));

  private static final EventWorkload REAL = new EventWorkload();
  private static final CounterWorkload COUNTER = new CounterWorkload(FOLD);

  static final List<Contender> CONTENDERS =
      List.of(
          throughput("identity_real", StreamsBaseline::identity, REAL, 600_000),
          throughput("fold_real", LocalSheaf::start, REAL, 600_000),
          throughput("append_real", StreamsBaseline::append, REAL, 600_000),
          throughput("consumer_real", PlainConsumer::new, REAL, 600_000),
          throughput("identity", StreamsBaseline::identity, FOLD, 2_000_000),
          throughput("fold", LocalSheaf::start, FOLD, 2_000_000),
          throughput("consumer", PlainConsumer::new, FOLD, 2_000_000),
          throughput("append", StreamsBaseline::append, FOLD, 2_000_000),
          throughput("fold_custom", LocalSheaf::start, COUNTER, 800_000),
          throughput("naive", StreamsBaseline::naive, FOLD, 400_000),
          rate("throughput", "fold_packed", LocalSheaf::start, FOLD, Input.PACKED, 2_000_000),
          throughput("fold_parsed", LocalSheaf::start, PARSED, 2_000_000),
          throughput("naive_wide", StreamsBaseline::naive, WIDE, 80_000),
          throughput("fold_wide", LocalSheaf::start, WIDE, 1_200_000),
          throughput("single", LocalSheaf::start, SINGLE, 300_000),
          new Contender("latency", "hop_p50_ms", Latency::hop),
          new Contender("latency", "idle_p50_ms", Latency::sheaf),
          new Contender(PEERS, "graphile_fold", run -> Graphile.measure(run, "fold", 160_000)),
          rate(PEERS, "live_fold", LocalSheaf::start, FOLD, Input.LIVE, 1_600_000),
          new Contender(PEERS, "graphile_single", run -> Graphile.measure(run, "single", 100_000)),
          rate(PEERS, "live_single", LocalSheaf::start, SINGLE, Input.LIVE, 300_000),
          new Contender(PEERS, "graphile_idle_p50_ms", run -> Graphile.measure(run, "idle", 120)),
          new Contender(
              "busy", "busy_spread", run -> BusyWorkers.measure(run, BusyWorkers.Load.SPREAD)),
          new Contender(
              "busy", "busy_hot", run -> BusyWorkers.measure(run, BusyWorkers.Load.HOT_KEY)),
          new Contender(
              "busy", "busy_flood", run -> BusyWorkers.measure(run, BusyWorkers.Load.FLOOD)),
          new Contender("deadlines", "missed_pct", run -> Deadlines.measure(run, false)),
          new Contender("deadlines", "missed_fifo_pct", run -> Deadlines.measure(run, true)),
          new Contender(
              "isolation", "beside_timers_ms", true, run -> Isolation.timers(run, 2_000_000)),
          new Contender("isolation", "beside_folds_ms", true, Isolation::folds),
          new Contender(
              "isolation", "beside_backlog_ms", true, run -> Isolation.backlog(run, 3_000_000)),
          new Contender(
              "search", "beside_search_ms", true, run -> Isolation.search(run, 1_000_000)),
          new Contender("disk", "disk_fold", run -> DiskGrowth.measure(run, FOLD)),
          new Contender("disk", "disk_real", run -> DiskGrowth.measure(run, REAL)),
          new Contender("disk", "disk_single", run -> DiskGrowth.measure(run, SINGLE)),
          limit(100, false),
          limit(10_000, false),
          limit(100, true),
          limit(10_000, true),
          new Contender("latest", "latest_100", run -> LatestWins.rate(run, 100)),
          new Contender("latest", "latest_10000", run -> LatestWins.rate(run, 10_000)),
          new Contender("latest", "latest_one_id_kb", true, LatestWins::oneId),
          rate("resends", "fold_unkeyed", LocalSheaf::start, FOLD, Input.PLAIN, 1_000_000),
          rate(
              "resends",
              "fold_keyed",
              LocalSheaf::start,
              FOLD.idempotent(),
              Input.PLAIN,
              1_000_000),
          rate("traces", "fold_untraced", LocalSheaf::start, FOLD, Input.PLAIN, 1_000_000),
          rate("traces", "fold_traced", LocalSheaf::start, FOLD.traced(), Input.PLAIN, 1_000_000),
          new Contender(
              "resends",
              "keys_10m",
              true,
              run -> LargeState.keys(run, FOLD.idempotent(), 10_000_000)),
          plain("plain_bytes", Shape.TEXT, PlainTransfer.Work.BYTES),
          plain("plain_text", Shape.TEXT, PlainTransfer.Work.OBJECTS),
          new Contender("large", "large_text", run -> LargeTransfer.measure(run, Shape.TEXT)),
          plain("plain_rows", Shape.ROWS, PlainTransfer.Work.OBJECTS),
          new Contender("large", "large_rows", run -> LargeTransfer.measure(run, Shape.ROWS)),
          new Contender("heap", "heap_text_s", true, run -> HeapLimits.java(run, Shape.TEXT)),
          new Contender("heap", "heap_rows_s", true, run -> HeapLimits.java(run, Shape.ROWS)),
          new Contender("heap", "heap_http_text_s", true, run -> HeapLimits.http(run, Shape.TEXT)),
          new Contender("heap", "heap_http_rows_s", true, run -> HeapLimits.http(run, Shape.ROWS)),
          new Contender("state", "waiting_100k", true, run -> LargeState.waiting(run, 100_000)),
          new Contender("state", "waiting_1m", true, run -> LargeState.waiting(run, 1_000_000)),
          new Contender("state", "open_100k", true, run -> LargeState.open(run, 100_000)),
          new Contender("state", "open_1m", true, run -> LargeState.open(run, 1_000_000)),
          new Contender(
              "dispatcher",
              "dispatcher_1s_cpu_pct",
              run -> DispatcherLoad.measure(run, Duration.ofSeconds(1))),
          new Contender(
              "dispatcher",
              "dispatcher_100ms_cpu_pct",
              run -> DispatcherLoad.measure(run, Duration.ofMillis(100))),
          new Contender("flow", "rates", true, Rates::measure),
          new Contender("flow", "turns", true, Fairness::measure),
          new Contender("flow", "filling", true, Filling::measure),
          new Contender("flow", "concurrency_running", true, Concurrency::measure),
          new Contender("flow", "tenants", true, ManyTenants::measure),
          new Contender("sources", "direct_1kb", run -> SourceLoad.rate(run, false)),
          new Contender("sources", "source_1kb", run -> SourceLoad.rate(run, true)),
          new Contender(
              "sources",
              "beside_backfill_ms",
              true,
              run -> Isolation.backfill(run, 5_000_000, true)),
          new Contender(
              "sources",
              "beside_single_backfill_ms",
              true,
              run -> Isolation.backfill(run, 5_000_000, false)),
          new Contender("sources", "idle_sources_cpu_pct", true, SourceLoad::idle),
          new Contender("crons", "crons_idle_cpu_pct", true, CronCost::measure),
          new Contender("outbox", "outbox_rows", run -> Relaying.rate(run, false)),
          new Contender("outbox", "outbox_rows_ordered", run -> Relaying.rate(run, true)),
          new Contender("outbox", "outbox_idle_p99_ms", Relaying::delay),
          new Contender(
              "footprint",
              "resident_mb",
              true,
              run -> ResidentMemory.measure(run, REAL, 1_500_000)),
          new Contender("footprint", "help_ms", Footprint::help),
          new Contender("footprint", "serve_idle_cpu_pct", true, Footprint::idle));

  private Catalog() {}

  static List<Target> targets() {
    List<Target> targets =
        new ArrayList<>(
            List.of(
                atLeast("fold_real", 0.6, "identity_real"),
                atLeast("fold_real", 1.5, "append_real"),
                atLeast("fold", 0.9, "identity"),
                atLeast("fold_parsed", 0.75, "identity"),
                atLeast("fold_custom", 1, "naive"),
                atLeast("fold", 2, "naive"),
                atLeast("fold_packed", 0.8, "identity"),
                atLeast("fold_wide", 6, "naive_wide"),
                atLeast("single", 0.3, "identity"),
                atMost("idle_p50_ms", 4, "hop_p50_ms"),
                atLeast("live_fold", 5, "graphile_fold"),
                atLeast("live_single", 1, "graphile_single"),
                atMost("disk_fold", 3, null),
                atMost("disk_real", 3, null),
                atMost("disk_single", 3, null),
                atMost("missed_pct", 1, null),
                atMost("beside_timers_ms", 1_000, null),
                atMost("beside_folds_ms", 1_000, null),
                atMost("beside_backlog_ms", 1_000, null),
                atMost("beside_search_ms", 1_000, null),
                atLeast("limit_10000", GROWTH, "limit_100"),
                atLeast("limit_10000_dedup", GROWTH, "limit_100_dedup"),
                atLeast("latest_10000", GROWTH, "latest_100"),
                atMost("latest_one_id_kb", 64, null),
                atLeast("fold_keyed", 0.5, "fold_unkeyed"),
                atMost("keys_10m_peak_mb", 1.5, "keys_10m_early_mb"),
                atLeast("waiting_1m", GROWTH, "waiting_100k"),
                atLeast("open_1m", GROWTH, "open_100k"),
                atLeast("source_1kb", 0.5, "direct_1kb"),
                atMost("beside_backfill_ms", 1_000, null),
                atMost("beside_single_backfill_ms", 1_000, null),
                atMost("idle_sources_cpu_pct", 10, null),
                atLeast("outbox_rows", 5_000, null),
                atLeast("outbox_rows_ordered", 5_000, null),
                atMost("outbox_idle_p99_ms", 100, null),
                atMost("serve_idle_cpu_pct", 5, null),
                atMost("crons_idle_cpu_pct", 10, null),
                atMost("crons_hourly_cpu_pct", 10, null),
                atMost("crons_tick_max_ms", 1_000, null),
                atMost("crons_burst_ms", 1_000, null),
                atMost("help_ms", 500, null)));
    targets.addAll(flowTargets());
    for (String load : List.of("spread", "hot", "flood")) {
      for (String job : List.of("5ms", "100ms", "10s")) {
        targets.add(atLeast("busy_" + load + "_" + job + "_pct", 90, null));
      }
    }
    for (String shape : List.of("text", "rows")) {
      targets.add(atLeast("large_" + shape, 0.5, "plain_bytes"));
      targets.add(atLeast("large_" + shape, 0.5, "plain_" + shape));
      targets.add(atMost("large_" + shape + "_small_p99_ms", 1_000, null));
    }
    return targets;
  }

  private static List<Target> flowTargets() {
    return List.of(
        atLeast("rate_5_used_pct", 90, null),
        atLeast("rate_100_used_pct", 90, null),
        atLeast("rate_5000_used_pct", 90, null),
        atMost("turns_flood_starts", 1, "turns_flood_allowed"),
        atMost("turns_crowd_starts", 1, "turns_crowd_allowed"),
        atLeast("turns_weights_one_shard", 2.7, null),
        atMost("turns_weights_one_shard", 3.3, null),
        atLeast("turns_weights_two_shards", 2.7, null),
        atMost("turns_weights_two_shards", 3.3, null),
        atMost("filling_late_backlog", 1.1, "filling_early_backlog"),
        atLeast("concurrency_running", 8, null),
        atLeast("tenants_100k", GROWTH, "tenants_1"));
  }

  /** The contenders with these keys or groups. Throws for a name that matches none. */
  static List<Contender> named(List<String> names) {
    for (String name : names) {
      if (CONTENDERS.stream().noneMatch(contender -> contender.isNamed(name))) {
        throw new IllegalArgumentException(
            "there is no key or group "
                + Json.quote(name)
                + "; there are "
                + CONTENDERS.stream()
                    .flatMap(contender -> Stream.of(contender.group(), contender.key()))
                    .distinct()
                    .collect(Collectors.joining(", ")));
      }
    }
    return CONTENDERS.stream()
        .filter(contender -> names.stream().anyMatch(contender::isNamed))
        .toList();
  }

  private static PushWorkload delayed(int keys, int limit) {
    return PushWorkload.folding(
        "push", keys, limit, rules -> rules.maxDelay(Duration.ofSeconds(1)));
  }

  /** The delay is long enough for every batch to reach its limit. */
  private static Contender limit(int limit, boolean dedup) {
    PushWorkload workload =
        PushWorkload.folding(
            "push",
            10,
            limit,
            rules -> (dedup ? rules.dedup() : rules).maxDelay(Duration.ofMinutes(1)));
    return rate(
        "limits",
        "limit_" + limit + (dedup ? "_dedup" : ""),
        LocalSheaf::start,
        workload,
        Input.PLAIN,
        800_000);
  }

  private static Contender plain(String key, Shape shape, PlainTransfer.Work work) {
    return new Contender("large", key, run -> PlainTransfer.measure(run, shape, work));
  }

  private static <W extends Workload> Contender throughput(
      String key, Pipeline.Starter<? super W> starter, W workload, int items) {
    return new Contender(
        "throughput", key, run -> Throughput.measure(run, starter, workload, items));
  }

  private static Contender rate(
      String group,
      String key,
      Pipeline.Starter<? super PushWorkload> starter,
      PushWorkload workload,
      Input input,
      int items) {
    return new Contender(
        group, key, run -> Throughput.measure(run, starter, workload, input, items));
  }
}
