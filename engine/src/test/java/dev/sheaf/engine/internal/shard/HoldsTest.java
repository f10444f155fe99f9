package dev.sheaf.engine.internal.shard;

import static dev.sheaf.engine.internal.memory.MemoryService.BACKOFF;
import static dev.sheaf.engine.internal.memory.MemoryService.START;
import static dev.sheaf.engine.internal.memory.MemoryService.TOPICS;
import static dev.sheaf.engine.internal.memory.MemoryService.payloads;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.engine.internal.memory.MemoryService;
import dev.sheaf.protocol.internal.wire.Command;
import dev.sheaf.protocol.internal.wire.Failure;
import dev.sheaf.protocol.internal.wire.JobView;
import dev.sheaf.protocol.internal.wire.Outcome;
import dev.sheaf.protocol.internal.wire.Status;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class HoldsTest {
  private static final String PACED = "'batch':{'limit':2,'min_interval':'60s'}";
  private static final String QUIET = "'batch':{'limit':3,'quiet':'10s','max_delay':'25s'}";

  private final MemoryService service = new MemoryService();

  @Test
  void digestStartsWhenQuietAndAtMostOnceAMinute() {
    List<Integer> starts = new ArrayList<>();
    for (int second = 0; second < 400; second++) {
      if ((second <= 88 && second % 4 == 0) || second == 200 || second == 215) {
        service.enqueue(
            List.of(second),
            "'batch':{'limit':100,'quiet':'10s','max_delay':'60s','min_interval':'60s'}");
      }
      if (!service.runReady().isEmpty()) {
        starts.add(second);
      }
      service.cluster.advance(1_000);
    }

    assertThat(starts).containsExactly(60, 120, 210, 270);
  }

  @Test
  void readyBatchThatIsJoinedWaitsAgainButNotPastItsMaxDelay() {
    service.enqueue("[1]", QUIET);
    service.cluster.advance(20_000);

    JobView job = service.enqueue("[2]", QUIET).job();

    assertThat(job.status()).isEqualTo(Status.SCHEDULED);
    assertThat(job.times().readyAt()).isEqualTo(START + 25_000);
  }

  @Test
  void beingFullOrNearTheDeadlineEndsQuiet() {
    service.enqueue("[1,2]", QUIET);
    assertThat(service.enqueue("[3]", QUIET).job().status()).isEqualTo(Status.READY);

    service.enqueue("[4]", QUIET);
    JobView urgent = service.enqueue("[5]", "'max_latency':'4s','batch':{'limit':3}").job();
    assertThat(urgent.times().readyAt()).isEqualTo(START + 3_000);
  }

  @Test
  void fullBatchesGoOldestFirstOneAnIntervalFromTheRealStart() {
    service.enqueue("[1,2,3,4,5]", PACED);
    service.cluster.advance(500_000);
    assertThat(payloads(service.runReady())).containsExactly("[1,2]");
    service.cluster.restart();
    service.cluster.advance(59_999);
    assertThat(service.lease()).isNull();
    service.enqueue("[6]", PACED);
    service.cluster.advance(1);

    assertThat(payloads(service.runReady())).containsExactly("[3,4]");
    service.cluster.advance(60_000);
    assertThat(payloads(service.runReady())).containsExactly("[5,6]");
  }

  @Test
  void maxLatencyCountsFromTheEndOfTheInterval() {
    service.enqueue("[1]", PACED);
    service.runReady();
    service.enqueue("[2]", PACED);

    JobView job = service.enqueue("[3]", PACED, "'max_latency':'2s'").job();

    assertThat(job.times().readyAt()).isEqualTo(START + 60_000);
    assertThat(job.times().deadline()).isEqualTo(START + 62_000);
  }

  @Test
  void retriesAndLaterJobsNeitherWaitNorResetIt() {
    service.enqueue("[1]", PACED, BACKOFF);
    service.runReady(job -> Outcome.failed(Failure.of("no")));
    service.enqueue("[2]", PACED);
    service.enqueue("[3]", PACED, "'run_at':" + (START + 20_000));
    service.cluster.advance(30_000);
    assertThat(payloads(service.runReady())).containsExactly("[1]", "[3]");

    service.cluster.advance(30_000);
    assertThat(payloads(service.runReady())).containsExactly("[2]");
  }

  @Test
  void deletingOrRetryingOneByHandLeavesTheOthersInLine() {
    service.enqueue("[1,2,3,4,5,6,7,8,9]", PACED);
    List<JobView> jobs = service.jobs();
    service.ask(jobs.get(2).id(), Command.Delete::new);
    service.ask(jobs.get(0).id(), Command.Delete::new);
    service.ask(jobs.get(4).id(), Command.Retry::new);

    assertThat(payloads(service.runReady())).containsExactlyInAnyOrder("[3,4]", "[9]");
    service.cluster.advance(60_000);
    assertThat(payloads(service.runReady())).containsExactly("[7,8]");
    service.cluster.advance(70_000);
    assertThat(service.cluster.stores()).allMatch(store -> store.entries().size() == 1);
  }

  @Test
  void directQueueKeepsTheIntervalToo() {
    service.enqueue("[1,2,3,4]", PACED, "'queue':'direct'");
    assertThat(service.payloadsIn(TOPICS.direct("direct"))).containsExactly("[1,2]");

    service.cluster.advance(60_000);
    assertThat(service.payloadsIn(TOPICS.direct("direct"))).containsExactly("[3,4]");
  }
}
