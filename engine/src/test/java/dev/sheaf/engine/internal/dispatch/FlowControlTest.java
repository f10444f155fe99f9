package dev.sheaf.engine.internal.dispatch;

import static dev.sheaf.engine.internal.memory.MemoryService.BACKOFF;
import static dev.sheaf.engine.internal.memory.MemoryService.START;
import static dev.sheaf.engine.internal.memory.MemoryService.payloads;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.engine.internal.memory.MemoryService;
import dev.sheaf.protocol.internal.config.Configuration;
import dev.sheaf.protocol.internal.config.Limit;
import dev.sheaf.protocol.internal.config.QueueLimits;
import dev.sheaf.protocol.internal.config.Rate;
import dev.sheaf.protocol.internal.wire.Command;
import dev.sheaf.protocol.internal.wire.Failure;
import dev.sheaf.protocol.internal.wire.JobJson;
import dev.sheaf.protocol.internal.wire.JobView;
import dev.sheaf.protocol.internal.wire.Mail;
import dev.sheaf.protocol.internal.wire.Outcome;
import dev.sheaf.protocol.internal.wire.Verdicts;
import dev.sheaf.protocol.internal.wire.WaitReason;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FlowControlTest {
  private final MemoryService service = new MemoryService();

  @Test
  void rateStartsWithItsBurstAndThenKeepsItsPace() {
    limit(0, new Rate(5, 1_000, 3, false));
    IntStream.range(0, 20).forEach(service::enqueue);
    service.enqueue("'free'", "'queue':'other'");

    assertThat(payloads(service.runReady())).containsExactly("0", "1", "2", "'free'");
    assertThat(service.jobs()).map(JobView::waitingFor).containsOnly(WaitReason.RATE);
    service.cluster.advance(199);
    assertThat(service.lease()).isNull();
    service.cluster.advance(1);
    assertThat(payloads(service.runReady())).containsExactly("3");
  }

  @Test
  void batchThatPassesARateOfItemsIsWaitedOff() {
    limit(0, Rate.of(10, 1_000, true));
    service.enqueue(MemoryService.range(0, 100), "'batch':{'limit':50}");

    assertThat(service.runReady()).hasSize(1);
    service.cluster.advance(4_900);
    assertThat(service.lease()).isNull();
    service.cluster.advance(100);
    assertThat(service.runReady()).hasSize(1);
  }

  @Test
  void jobDeletedInFlightCountsUntilItsLeaseEnds() {
    limit(1, null);
    IntStream.range(0, 8).forEach(service::enqueue);
    Mail.Leased running = service.lease();
    service.ask(running.job().id(), Command.Delete::new);
    service.cluster.restart();

    assertThat(service.lease()).isNull();
    service.cluster.report(running, Outcome.done());
    assertThat(service.runReady()).hasSize(7);
  }

  @Test
  void longestThrottleHoldsEveryShardAndAppliesAfterTheVerdicts() {
    service.enqueue("[1,2]", "'batch':{'limit':2}");
    IntStream.range(0, 8).forEach(service::enqueue);
    Mail.Leased batch = service.lease();
    Mail.Leased other = service.lease();
    Verdicts firstDone =
        new Verdicts(BitSet.valueOf(new long[] {1}), new BitSet(), new BitSet(), List.of());
    service.cluster.report(batch, Outcome.throttled(30_000, false).with(firstDone));
    service.cluster.report(other, Outcome.throttled(1_000, false));
    service.cluster.advance(29_999);

    assertThat(service.lease()).isNull();
    assertThat(service.jobs())
        .hasSize(9)
        .map(JobView::waitingFor)
        .containsOnly(WaitReason.THROTTLE);
    service.cluster.advance(1);
    assertThat(payloads(service.runReady())).startsWith("[2]").hasSize(9);
  }

  @Test
  void jobSaysWhatItWaitsFor() {
    service.enqueue(0, BACKOFF);
    service.enqueue("[0]", "'batch':{'key':'i','limit':9,'min_interval':'1m'}");
    service.runReady(
        job -> job.policy().batch() == null ? Outcome.failed(Failure.of("no")) : Outcome.done());
    service.enqueue("[1]", "'batch':{'key':'i','limit':9,'min_interval':'1m'}");
    service.enqueue(2, "'run_at':" + (START + 9_000));
    service.enqueue("[3]", "'batch':{'key':'d','limit':9,'max_delay':'1m'}");
    service.enqueue("[4]", "'batch':{'key':'q','limit':9,'max_delay':'1m','quiet':'5s'}");
    service.enqueue(5, "'order_key':'o'");
    service.enqueue(6, "'order_key':'o'");
    service.setPaused("paused", true);
    service.enqueue(7, "'queue':'paused'");

    assertThat(service.jobs())
        .map(job -> JobJson.job(job).get("waiting_for").asText())
        .containsExactly(
            "backoff",
            "min_interval",
            "run_at",
            "max_delay",
            "quiet",
            "worker",
            "order_key",
            "pause");
  }

  private void limit(int concurrency, Rate rate) {
    service.cluster.configure(
        Configuration.ofQueues(
            Map.of(
                "default", new QueueLimits(new Limit(concurrency, rate), Limit.NONE, Map.of()))));
  }
}
