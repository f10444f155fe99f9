package dev.sheaf.engine.internal.shard;

import static dev.sheaf.engine.internal.memory.MemoryService.BACKOFF;
import static dev.sheaf.engine.internal.memory.MemoryService.START;
import static dev.sheaf.engine.internal.memory.MemoryService.items;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.engine.internal.memory.MemoryService;
import dev.sheaf.protocol.internal.config.ConfigEntry;
import dev.sheaf.protocol.internal.config.Configuration;
import dev.sheaf.protocol.internal.enqueue.JobPatch;
import dev.sheaf.protocol.internal.enqueue.Limits;
import dev.sheaf.protocol.internal.enqueue.Move;
import dev.sheaf.protocol.internal.enqueue.PayloadRef;
import dev.sheaf.protocol.internal.enqueue.Policy;
import dev.sheaf.protocol.internal.enqueue.Refusal;
import dev.sheaf.protocol.internal.enqueue.Retention;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.wire.Answer;
import dev.sheaf.protocol.internal.wire.Command;
import dev.sheaf.protocol.internal.wire.Failure;
import dev.sheaf.protocol.internal.wire.JobFilter;
import dev.sheaf.protocol.internal.wire.JobId;
import dev.sheaf.protocol.internal.wire.JobView;
import dev.sheaf.protocol.internal.wire.Mail;
import dev.sheaf.protocol.internal.wire.Outcome;
import dev.sheaf.protocol.internal.wire.QueueView;
import dev.sheaf.protocol.internal.wire.Status;
import dev.sheaf.protocol.internal.wire.WaitReason;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EditsTest {
  private static final String LIST = "'batch':{'limit':9}";
  private static final String PACED = "'batch':{'limit':1,'min_interval':'1m'}";
  private static final String LARGE =
      "{\"type\":\"t\",\"payload_ref\":%s}"
          .formatted(new PayloadRef("p", 0, List.of(0L), 9, "0".repeat(64), START, 1).toJson());

  private final MemoryService service = new MemoryService(1, START, MemoryService.NO_FAILURES);

  @Test
  void openBatchIsSealedAndMovesAlone() {
    JobId moved = id("[1]", "'batch':{'limit':9,'max_delay':'1m'}");
    JobId there = id("[2]", LIST, "'queue':'b'");

    JobView shown = patched(moved, "{'queue':'b'}");

    assertThat(shown.sealed()).isTrue();
    assertThat(shown.payload()).isNull();
    assertThat(id("[3]", LIST, "'queue':'b'")).isEqualTo(there);
    assertThat(id("[4]", LIST)).isNotIn(moved, there);
    assertThat(List.of(service.lease("b"), service.lease("b")))
        .map(leased -> items(leased.job()))
        .containsExactlyInAnyOrder(List.of(1), List.of(2, 3));
    assertThat(items(service.lease("default").job())).containsExactly(4);
  }

  @Test
  void emptyPatchChangesNothing() {
    assertThat(patched(id("[1]", LIST), "{}").sealed()).isFalse();
  }

  @Test
  void readyAtPutsAJobOffAndNullBringsItBack() {
    JobId id = id(1, "'max_latency':'5s'", BACKOFF);
    service.runReady(job -> Outcome.failed(Failure.of("no")));

    JobView later = patched(id, "{'ready_at':" + (START + 60_000) + "}");
    service.cluster.advance(59_000);

    assertThat(later.waitingFor()).isEqualTo(WaitReason.RUN_AT);
    assertThat(later.times().deadline()).isEqualTo(START + 65_000);
    assertThat(service.lease()).isNull();
    assertThat(patched(id, "{'ready_at':null}").times().readyAt()).isEqualTo(START + 59_000);
    assertThat(service.lease().job().attempts()).isOne();
  }

  @Test
  void shorterLatencyTakesTheJobsAheadInItsOrderKeyAlong() {
    id(1, "'max_latency':'1m'");
    JobId first = id(2, "'order_key':'o'");
    JobId second = id(3, "'order_key':'o'");

    assertThat(patched(second, "{'max_latency':'1s'}").times().deadline()).isEqualTo(START + 1_000);
    assertThat(service.lease().job().id()).isEqualTo(first);
  }

  @Test
  void retentionMergesByMemberAndNullResets() {
    JobId id = id(1, "'retry_limit':0", BACKOFF, "'retention':{'completed_ms':5,'dead_ms':6}");

    Policy merged = patched(id, "{'retention':{'completed_ms':7}}").policy();
    assertThat(merged.retention()).isEqualTo(new Retention(7, 6));
    assertThat(merged.retryLimit()).isZero();
    assertThat(patched(id, "{'retention':{'dead_ms':null}}").policy().retention())
        .isEqualTo(new Retention(7, Retention.DEFAULT.deadMs()));
    assertThat(patched(id, "{'retention':null,'backoff':null,'retry_limit':null}").policy())
        .isEqualTo(service.job(id(1)).policy());
  }

  @Test
  void nullResetsToWhatTheConfigurationGivesTheType() {
    JobId id = id(1, "'retry_limit':9", "'max_latency':'1h'");
    service.cluster.configure(
        Configuration.of(
            List.of(
                new ConfigEntry(
                    "types",
                    "t",
                    Json.read("{\"retry_limit\":2,\"override\":{\"max_latency\":\"3s\"}}")))));
    service.cluster.advance(1);

    assertThat(patched(id, "{'retry_limit':null,'max_latency':null}").policy())
        .isEqualTo(service.job(id(1)).policy());
  }

  @Test
  void jobInFlightMovesWhenItsRunEndsAndAcrossARestart() {
    JobId id = id(1, "'tenant':'acme'", BACKOFF);
    Mail.Leased run = service.lease();

    patched(id, "{'queue':'b'}");
    JobView shown = patched(id, "{'ready_at':null}");
    service.cluster.restart();

    assertThat(shown.status()).isEqualTo(Status.IN_FLIGHT);
    assertThat(shown.policy().queue()).isEqualTo("default");
    assertThat(shown.policy().pending()).isEqualTo(new Move("b", START));
    service.cluster.report(run, Outcome.failed(Failure.of("no")));
    assertThat(service.lease("b").job().policy().pending()).isNull();
    assertThat(service.queues())
        .filteredOn(queue -> queue.jobs(Status.IN_FLIGHT) > 0)
        .map(QueueView::name)
        .containsExactly("b");
  }

  @Test
  void lowerRetryLimitCountsForTheRunUnderWay() {
    JobId id = id(1);
    Mail.Leased run = service.lease();
    patched(id, "{'retry_limit':0,'queue':'b'}");

    service.cluster.report(run, Outcome.failed(Failure.of("no")));

    assertThat(service.read(MemoryService.TOPICS.dead()))
        .singleElement()
        .satisfies(dead -> assertThat(dead.get("queue").asText()).isEqualTo("b"));
  }

  @Test
  void halvesOfAJobInFlightMoveTooAndItsThrottleStaysBehind() {
    JobId bisected = id("[1,2]", "'batch':{'limit':9,'bisect':true}");
    Mail.Leased run = service.lease();
    patched(bisected, "{'queue':'b','ready_at':null}");
    service.cluster.report(run, Outcome.failed(Failure.of("no")));

    Mail.Leased half = service.lease("b");
    patched(half.job().id(), "{'queue':'c'}");
    service.cluster.report(half, Outcome.throttled(60_000, false));

    assertThat(service.lease("b")).isNull();
    assertThat(items(service.lease("c").job())).containsExactly(1);
  }

  @Test
  void movingBackCancelsAPendingMove() {
    JobId id = id(1);
    service.lease();
    patched(id, "{'queue':'b'}");

    assertThat(patched(id, "{'queue':'default'}").policy().pending()).isNull();
  }

  @Test
  void movedBatchWaitsOutTheIntervalOfItsNewQueue() {
    id("[1]", PACED, "'queue':'b'");
    service.runReady();
    JobId moved = id("[2]", PACED);
    JobId behind = id("[3]", PACED);

    assertThat(patched(moved, "{'queue':'b'}").waitingFor()).isEqualTo(WaitReason.MIN_INTERVAL);
    assertThat(service.runReady()).map(JobView::id).containsExactly(behind);
    service.cluster.advance(60_000);
    assertThat(service.runReady()).map(JobView::id).containsExactly(moved);
  }

  @Test
  void readyAtTakesABatchOutOfItsLine() {
    id("[1]", PACED);
    service.runReady();
    JobId hurried = id("[2]", PACED);
    JobId next = id("[3]", PACED);
    service.cluster.advance(10_000);

    patched(hurried, "{'ready_at':null}");

    assertThat(service.runReady()).map(JobView::id).containsExactly(hurried);
    assertThat(service.job(next).times().readyAt()).isEqualTo(START + 60_000);
  }

  @Test
  void pausedQueueHoldsAMovedJobAndADirectOneWritesIt() {
    JobId id = id(7);
    service.setPaused("b", true);

    assertThat(patched(id, "{'queue':'b'}").waitingFor()).isEqualTo(WaitReason.PAUSE);
    assertThat(service.lease()).isNull();
    patched(id, "{'queue':'direct'}");
    service.cluster.advance(1);
    assertThat(service.payloadsIn(MemoryService.TOPICS.direct("direct"))).containsExactly("7");
  }

  @Test
  void largeJobKeepsItsChunksAndItsLane() {
    JobId id = service.accept(LARGE).job().id();

    refused(id, "{'queue':'direct'}", "has a large payload");
    patched(id, "{'queue':'b'}");

    assertThat(service.ask(0, new Command.PayloadsInUse(List.of("p"))))
        .isEqualTo(new Answer.PayloadsInUse(List.of("p")));
    assertThat(service.lease("b").job().id()).isEqualTo(id);
  }

  @Test
  void refusedPatchChangesNothing() {
    JobId done = id(1, "'retention':{'completed_ms':9000}");
    service.runReady();
    JobId ordered = id("[1]", LIST, "'order_key':'o'");
    JobId unique = id(1, "'unique_key':'u'");

    refused(done, "{'retry_limit':1}", "is completed");
    refused(ordered, "{'queue':'b','retry_limit':1}", "order_key, so its queue");
    refused(ordered, "{'ready_at':" + (START + 5) + "}", "order_key, so its ready_at");
    refused(unique, "{'queue':'b'}", "unique_key, so its queue");
    assertThat(patched(ordered, "{'queue':'default','ready_at':" + START + "}").sealed()).isTrue();
    assertThat(patched(unique, "{'ready_at':" + (START + 5) + "}").status())
        .isEqualTo(Status.SCHEDULED);
    assertThat(service.enqueue(2, "'unique_key':'u'").duplicate()).isTrue();
  }

  @Test
  void limitOnQueuesHoldsNowAndWhenARunEnds() {
    JobId id = id(0, BACKOFF);
    Mail.Leased run = service.lease();
    patched(id, "{'queue':'more'}");
    JobId waiting = id(0);
    IntStream.range(1, Limits.QUEUES_IN_SHARD).forEach(i -> id(i, "'queue':'q" + i + "'"));

    refused(waiting, "{'queue':'more'}", "limit of 1000 queues");
    service.cluster.report(run, Outcome.snoozed(5));

    assertThat(service.job(id).policy().queue()).isEqualTo("default");
    assertThat(service.errors(id).get(0).failure().message()).contains("cannot move to \"more\"");
  }

  @Test
  void bulkPatchIntoItsOwnFilterMeetsEachJobOnce() {
    IntStream.range(0, 1_500).forEach(i -> id(i, i % 2 == 0 ? "'queue':'a'" : "'queue':'b'"));
    id(0, "'queue':'a'", "'order_key':'o'");
    JobFilter both = new JobFilter(null, Set.of("a", "b"), null, null);

    List<Long> counts = new ArrayList<>();
    for (long from = 0; from != Answer.FINISHED; ) {
      Answer.Tally tally =
          (Answer.Tally)
              service.ask(
                  0, new Command.PatchAll(both, patch("{'queue':'b'}"), from, Long.MAX_VALUE));
      counts.add(tally.count());
      from = tally.next();
    }

    assertThat(counts).hasSizeGreaterThan(1);
    assertThat(counts.stream().mapToLong(Long::longValue).sum()).isEqualTo(1_500);
    assertThat(service.queues()).map(queue -> queue.jobs(Status.READY)).containsExactly(1L, 1_500L);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {'priority':1}               | priority does not exist
          {'priority':null}            | priority does not exist
          {'qeueu':'a'}                | did you mean "queue"
          {'payload':1}                | unknown field "payload"
          {'queue':null}               | queue cannot be null
          {'queue':'a,b'}              | may not hold
          {'queue':''}                 | queue is empty
          {'ready_at':1800000000}      | looks like epoch seconds
          {'max_latency':'soon'}       | max_latency "soon" is not a valid duration
          {'retry_limit':-1}           | retry_limit must be a whole number
          {'retention':{'dead':1}}     | did you mean "retention.dead_ms"
          {'backoff':3}                | backoff must be a JSON object
          []                           | must be a JSON object
          {'queue':                    | the patch is not valid JSON
          """)
  void malformedPatchIsRefusedWithItsCause(String text, String cause) {
    assertThatThrownBy(() -> patch(text)).isInstanceOf(Refusal.class).hasMessageContaining(cause);
  }

  private JobId id(Object payload, String... fields) {
    return service.enqueue(payload, fields).job().id();
  }

  private static JobPatch patch(String json) {
    return JobPatch.parse(json.replace('\'', '"'));
  }

  private JobView patched(JobId id, String json) {
    return ((Answer.Found) service.ask(id, serial -> new Command.Patch(serial, patch(json)))).job();
  }

  private void refused(JobId id, String json, String cause) {
    JobView before = service.job(id);
    assertThat(service.ask(id, serial -> new Command.Patch(serial, patch(json))))
        .isInstanceOfSatisfying(
            Answer.Conflict.class, conflict -> assertThat(conflict.message()).contains(cause));
    assertThat(service.job(id)).usingRecursiveComparison().isEqualTo(before);
  }
}
