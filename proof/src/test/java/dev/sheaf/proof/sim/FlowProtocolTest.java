package dev.sheaf.proof.sim;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.protocol.internal.config.Configuration;
import dev.sheaf.protocol.internal.config.Limit;
import dev.sheaf.protocol.internal.config.QueueLimits;
import dev.sheaf.protocol.internal.config.Rate;
import dev.sheaf.protocol.internal.enqueue.Limits;
import dev.sheaf.protocol.internal.wire.JobView;
import dev.sheaf.protocol.internal.wire.Outcome;
import dev.sheaf.worker.internal.slots.WorkerSettings;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * How well limits are used and turns are kept, with 8 shards and in simulated time. Prints what it
 * measures.
 */
class FlowProtocolTest {
  private static final String QUEUE = "default";

  private record Start(long at, JobView job) {}

  private final Timeline time = new Timeline(1);
  private final List<Start> starts = new ArrayList<>();
  private SimulatedCluster cluster;
  private FlowChecks checks;
  private long jobMs = 20;
  private Function<JobView, Outcome> handler = job -> Outcome.done();

  @ParameterizedTest(name = "{0} a second, hops of {1} ms")
  @CsvSource({"5, 12", "100, 12", "1000, 12", "5, 100", "100, 100"})
  void backlogUsesItsRate(int perSecond, int hopMs) {
    start(hopMs, whole(0, Rate.of(perSecond, 1_000, false)));
    long warmUpMs = hopMs == 100 ? 9_000 : 3_000;
    long measuredMs = perSecond > 5 ? 2_000 : 10_000;
    enqueue((int) (perSecond * (warmUpMs + measuredMs) / 1_000) + 100, "");
    addWorkers(3, Math.max(20, perSecond / 20));

    assertUsed(
        perSecond + " jobs a second, hops of " + hopMs + " ms",
        startsIn(warmUpMs, measuredMs).size(),
        perSecond * measuredMs / 1_000);
  }

  @ParameterizedTest(name = "{0} a second")
  @ValueSource(ints = {5, 200})
  void tenantUsesItsRateAndHoldsUpNoOther(int perSecond) {
    start(
        12, new QueueLimits(Limit.NONE, new Limit(0, Rate.of(perSecond, 1_000, false)), Map.of()));
    enqueue(perSecond * 14, "'tenant':'a','max_latency':'1s'");
    enqueue(300, "");
    addWorkers(3, 8);

    Map<Boolean, Long> ofTenant =
        startsIn(3_000, 10_000).stream()
            .collect(
                Collectors.partitioningBy(
                    start -> start.job.policy().tenant() != null, Collectors.counting()));

    assertUsed(perSecond + " jobs a second for a tenant", ofTenant.get(true), perSecond * 10L);
    assertThat(starts).filteredOn(start -> start.job.policy().tenant() == null).hasSize(300);
  }

  @ParameterizedTest(name = "batches of {0} on {1} keys")
  @CsvSource({"1, 50", "10, 1", "100, 50", "300, 50"})
  void backlogUsesItsRateOfItems(int limit, int keys) {
    start(12, whole(0, Rate.of(300, 1_000, true)));
    long measuredMs = limit == 300 ? 20_000 : 4_000;
    for (int sent = 0;
        sent < 300 * (measuredMs + 5_000) / 1_000 + 9 * limit;
        sent += Math.max(100, limit)) {
      produce(
          "{'type':'t','batch':{'limit':%d,'key':'k%d'},'payload':%s}"
              .formatted(
                  limit, time.between(1, keys), Collections.nCopies(Math.max(100, limit), 0)));
    }
    addWorkers(3, 10);

    assertUsed(
        "300 items a second in batches of " + limit,
        startsIn(4_000, measuredMs).stream().mapToLong(start -> start.job.items()).sum(),
        300 * measuredMs / 1_000);
  }

  @Test
  void oneShardFeedsManySmallWorkersUnderARateOfItems() {
    start(12, whole(0, Rate.of(1_000, 1_000, true)));
    for (int i = 0; i < 8; i++) {
      produce("{'type':'t','batch':{'limit':10},'payload':" + Collections.nCopies(1_000, 0) + "}");
    }
    addWorkers(20, 1);

    assertUsed("1,000 items a second from one shard", startsIn(4_000, 3_000).size() * 10L, 3_000);
  }

  @Test
  void weightsHoldBetweenShardsUnderARateOfItems() {
    start(
        12,
        new QueueLimits(
            new Limit(0, Rate.of(200, 1_000, true)), Limit.NONE, Rivals.WEIGHTS.tenants()));
    enqueue(1_000, "'tenant':'other'");
    enqueue(1_500, "'tenant':'Aa'");
    addWorkers(3, 8);

    assertThat(startsIn(3_000, 3_000).subList(0, 400))
        .filteredOn(start -> start.job.policy().tenant().equals("Aa"))
        .hasSizeBetween(292, 307);
  }

  @Test
  void batchesFillWhileTheyWaitForTheRate() {
    start(12, whole(0, Rate.of(5, 1_000, false)));
    addWorkers(3, 8);
    time.runFor(3_000);
    for (int tick = 0; tick < 1_000; tick++) {
      produce("{'type':'t','batch':{'limit':1000},'payload':" + Collections.nCopies(20, 0) + "}");
      time.runFor(10);
    }
    time.runFor(500);

    assertThat(starts.stream().mapToInt(start -> start.job.items()).sum()).isEqualTo(20_000);
  }

  /** A place stays empty for four hops, so this takes the hop that the benchmark measures. */
  @Test
  void concurrencyIsKeptBusy() {
    jobMs = 200;
    start(6, whole(10, null));
    enqueue(1_000, "");
    addWorkers(3, 8);

    double running = startsIn(3_000, 10_000).size() * jobMs / 10_000.0;

    System.out.printf("concurrency 10, jobs of 200 ms: %.1f running%n", running);
    assertThat(running).isGreaterThanOrEqualTo(8);
    assertThat(cluster.slotsNeeded(QUEUE)).isLessThanOrEqualTo(10);
  }

  @Test
  void limitedQueueGetsItsRateBesideABacklogThatFillsEverySlot() {
    start(12, whole(0, Rate.of(10, 1_000, false)));
    enqueue(200, "'max_latency':'1s'");
    enqueue(7_000, "'queue':'other'");
    addWorkers(2, 4);

    assertUsed(
        "10 jobs a second beside another backlog",
        startsIn(3_000, 10_000).stream()
            .filter(start -> start.job.policy().queue().equals(QUEUE))
            .count(),
        100);
  }

  @Test
  void slotsNeededStaysWithinWhatTheRateCanUse() {
    jobMs = 500;
    start(12, whole(0, Rate.of(4, 1_000, false)));
    enqueue(5_000, "'max_latency':'0s'");
    addWorkers(1, 8);
    time.runFor(10_000);

    assertThat(cluster.slotsNeeded(QUEUE)).isEqualTo(2);
  }

  @Test
  void throttleHoldsEveryShardAndOutlastsARestart() {
    start(12, QueueLimits.NONE);
    handler = job -> starts.size() == 50 ? Outcome.throttled(20_000, false) : Outcome.done();
    enqueue(400, "");
    addWorkers(2, 2);
    time.runFor(8_000);
    long throttledAt = starts.get(49).at + jobMs;
    cluster.instances.forEach(SimulatedInstance::abort);
    time.runFor(30_000);

    assertThat(starts).hasSize(401).allMatch(start -> start.job.attempts() == 0);
    assertThat(starts)
        .noneMatch(start -> start.at > throttledAt + 250 && start.at < throttledAt + 20_000);
  }

  @ParameterizedTest(name = "tenant {0}")
  @ValueSource(strings = {"'tenant':'BB'", "'tenant':'quiet'", "'tenant':'other'", ""})
  void quietTenantIsNotBehindAFlood(String quiet) {
    start(12, QueueLimits.NONE);
    enqueue(5_000, "'tenant':'Aa'");
    addWorkers(2, 2);

    assertStartsSoon("behind one flood", quiet);
  }

  @Test
  void urgentJobOfAQuietTenantIsNotBehindAThousandBacklogs() {
    start(12, QueueLimits.NONE);
    IntStream.range(0, 1_000).forEach(tenant -> enqueue(5, "'tenant':'t" + tenant + "'"));
    addWorkers(2, 2);
    time.runFor(6_000);

    for (int i = 0; i < 3; i++) {
      assertStartsSoon("among 1,000 tenants", "'tenant':'quiet" + i + "','max_latency':'1s'");
    }
  }

  @ParameterizedTest(name = "beside {0}, with {1} slots")
  @CsvSource(
      quoteCharacter = '`',
      value = {
        "'tenant':'BB', 4",
        "'tenant':'other', 1",
        "'tenant':'other', 16",
        "'tenant':'BB', 16",
        "``, 4"
      })
  void weightsShareTheStartsWhateverWentBefore(String light, int slots) {
    start(12, Rivals.WEIGHTS);
    enqueue(3_000, light);
    addWorkers(2, slots);
    runUntil(() -> starts.size() >= 500);
    enqueue(1_000, "'tenant':'Aa'");
    runUntil(
        () ->
            starts.stream()
                .anyMatch(
                    start ->
                        start.job.policy().tenant() != null
                            && start.job.policy().tenant().equals("Aa")));
    int from = starts.size() + 20 * slots;
    runUntil(() -> starts.size() >= from + 400);

    long heavy =
        starts.subList(from, from + 400).stream()
            .filter(start -> "Aa".equals(start.job.policy().tenant()))
            .count();

    System.out.printf("weights 3 and 1 beside %s: %d of 400%n", light, heavy);
    assertThat((double) heavy / (400 - heavy)).isBetween(2.7, 3.3);
  }

  /** Counts from when the job is ready in its shard, which takes two hops. */
  private void assertStartsSoon(String where, String fields) {
    time.runFor(3_000);
    produce("{'type':'quiet','payload':0" + (fields.isEmpty() ? "" : "," + fields) + "}");
    time.runFor(24);
    int from = starts.size();
    time.runFor(2_000);

    long before =
        starts.stream()
            .skip(from)
            .takeWhile(start -> !start.job.policy().type().equals("quiet"))
            .count();

    System.out.printf("a quiet tenant %s: after %d starts%n", where, before);
    // Four slots on jobs of 20 ms ask for about 30 ahead.
    assertThat(before).isLessThanOrEqualTo(4 + 30 + 10);
  }

  private static void assertUsed(String what, long used, long allowed) {
    System.out.printf("%s: %.1f%% used%n", what, 100.0 * used / allowed);
    assertThat(used).isGreaterThanOrEqualTo(allowed * 9 / 10);
  }

  private static QueueLimits whole(int concurrency, Rate rate) {
    return new QueueLimits(new Limit(concurrency, rate), Limit.NONE, Map.of());
  }

  private void start(long hopMs, QueueLimits limits) {
    cluster =
        new SimulatedCluster(time, new SimulatedCluster.Shape(8, 2, hopMs, 32 << 20), Bug.NONE);
    cluster.configuration = Configuration.ofQueues(Map.of(QUEUE, limits));
    cluster.idleTickMs = 5;
    checks =
        limits.equals(QueueLimits.NONE) || limits.equals(Rivals.WEIGHTS)
            ? null
            : new FlowChecks(cluster, true);
  }

  private void addWorkers(int workers, int slots) {
    for (int i = 0; i < workers; i++) {
      new SimulatedWorker(
          cluster,
          List.of(),
          slots,
          WorkerSettings.DEFAULT_TIMEOUT,
          (worker, held) -> {
            starts.add(new Start(time.now(), held.job()));
            if (checks != null) {
              checks.handlerStarted(held.job());
            }
            return new SimulatedHandler.Run(jobMs, handler.apply(held.job()), false);
          });
    }
  }

  private List<Start> startsIn(long warmUpMs, long millis) {
    time.runFor(warmUpMs);
    int from = starts.size();
    time.runFor(millis);
    return List.copyOf(starts.subList(from, starts.size()));
  }

  private void runUntil(BooleanSupplier done) {
    for (int i = 0; i < 10_000 && !done.getAsBoolean(); i++) {
      time.runFor(10);
    }
  }

  private void enqueue(int jobs, String fields) {
    String enqueue = "{'type':'t','payload':0" + (fields.isEmpty() ? "" : "," + fields) + "}";
    for (int left = jobs; left > 0; left -= Limits.ENQUEUES_IN_RECORD) {
      produce(Collections.nCopies(Math.min(left, Limits.ENQUEUES_IN_RECORD), enqueue).toString());
    }
  }

  private void produce(String record) {
    cluster.broker.produce(
        cluster.topics.enqueue(), 0, record.replace('\'', '"').getBytes(StandardCharsets.UTF_8));
  }
}
