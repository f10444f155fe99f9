package dev.sheaf.engine.internal.shard.state;

import static dev.sheaf.engine.internal.memory.MemoryService.BACKOFF;
import static dev.sheaf.engine.internal.memory.MemoryService.TOPICS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.engine.internal.memory.MemoryService;
import dev.sheaf.engine.internal.memory.MemoryStore;
import dev.sheaf.protocol.internal.enqueue.EnqueueParser;
import dev.sheaf.protocol.internal.enqueue.Traceparent;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.wire.Answer;
import dev.sheaf.protocol.internal.wire.Failure;
import dev.sheaf.protocol.internal.wire.JobView;
import dev.sheaf.protocol.internal.wire.Outcome;
import dev.sheaf.protocol.internal.wire.Verdicts;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TracesTest {
  private static final String BATCH = "'batch':{'limit':1000}";

  private final MemoryService service = new MemoryService();

  @Test
  void batchShowsTheFirst128DistinctContexts() {
    for (int span = 1; span <= 200; span++) {
      service.enqueue("[1]", BATCH, traced(span));
      service.enqueue("[2]", BATCH, traced((span + 1) / 2));
      service.enqueue("[3]", BATCH);
    }

    JobView job = service.lease().job();
    assertThat(job.items()).isEqualTo(600);
    assertThat(job.traces().texts()).isEqualTo(contexts(128));
  }

  @Test
  void contextIsNoPartOfAKeyAndADuplicateAddsNone() {
    for (String key : List.of("'unique_key':{}", "'idempotency_key':'k'")) {
      Answer.Accepted first = service.enqueue(1, key, traced(1));

      assertThat(service.enqueue(1, key, traced(2)).duplicate()).isTrue();
      assertThat(first.job().traceparents()).isNull();
      assertThat(service.job(first.job().id()).traces().texts()).isEqualTo(contexts(1));
    }
  }

  @Test
  void contributionGivesItsContextToEachJobThatItMakesAndToNoOther() {
    service.enqueue("[0]", "'batch':{'limit':2}", traced(1));
    service.enqueue("[1,2,3]", "'batch':{'limit':2}", traced(2));

    assertThat(service.runReady())
        .map(job -> job.traces().texts())
        .containsExactly(List.of(context(1)), List.of(context(2)), List.of(context(2)));
  }

  @Test
  void halvesKeepTheContextsAllTheWayToTheDeadTopic() {
    fill(20, "'batch':{'limit':20,'bisect':true},'retry_limit':0,'retention':{'dead_ms':0}");

    List<JobView> ran =
        service.runThroughRetries(
            job ->
                MemoryService.items(job).contains(7)
                    ? Outcome.failed(Failure.of("bad"))
                    : Outcome.done());

    assertThat(ran)
        .hasSizeGreaterThan(8)
        .allMatch(job -> job.traces().texts().equals(contexts(20)));
    assertThat(shownIn(TOPICS.dead())).containsExactly(contexts(20));
  }

  @Test
  void retriedAndRejectedItemsKeepTheContexts() {
    fill(20, BATCH);
    Verdicts verdicts =
        new Verdicts(
            new BitSet(),
            BitSet.valueOf(new long[] {1}),
            BitSet.valueOf(new long[] {2}),
            List.of());

    List<JobView> ran =
        service.runThroughRetries(
            job -> job.items() > 1 ? Outcome.done().with(verdicts) : Outcome.done());
    service.cluster.advance(11_000);
    ran.addAll(service.runReady());

    assertThat(ran).map(job -> job.traces().texts()).containsExactly(contexts(20), contexts(20));
    assertThat(shownIn(TOPICS.dead())).containsExactly(contexts(20));
  }

  @Test
  void directQueueWritesThem() {
    fill(20, "'queue':'direct','batch':{'limit':20,'max_delay':'1m'}");
    service.cluster.advance(1_000);

    assertThat(shownIn(TOPICS.direct("direct"))).containsExactly(contexts(20));
  }

  /** As if the job were evicted after every commit, so that all must come from the store. */
  @Test
  void jobsOwnEntryStaysSmallAndItsPartsGoWithIt() {
    BufferedStore store = new BufferedStore(new MemoryStore());
    Traces traces = new Traces(store);
    StoredJob job =
        new StoredJob(
            1, EnqueueParser.parse(Json.object().put("type", "t").put("payload", 1), 1).policy());
    for (int span = 1; span <= 140; span++) {
      traces.add(job, Traceparent.ofText(context(span)));
      traces.add(job, Traceparent.ofText(context(1)));
      traces.flush(job);
      assertThat(job.encode()).hasSizeLessThan(500);
      job = StoredJob.decode(Table.JOB.key(1), job.encode());
    }

    traces.clear(job);

    assertThat(traces.of(job).texts()).isEqualTo(contexts(128));
    assertThat(store.heapBytes()).isZero();
  }

  private void fill(int count, String settings) {
    for (int span = 1; span <= count; span++) {
      service.enqueue("[" + span + "]", settings, BACKOFF, traced(span));
    }
  }

  private List<List<String>> shownIn(String topic) {
    return service.read(topic).stream()
        .map(job -> List.of(Json.MAPPER.convertValue(job.get("traceparents"), String[].class)))
        .toList();
  }

  private static String traced(int span) {
    return "'traceparent':'" + context(span) + "'";
  }

  private static List<String> contexts(int count) {
    return IntStream.rangeClosed(1, count).mapToObj(TracesTest::context).toList();
  }

  private static String context(int span) {
    return "00-%032x-%016x-01".formatted(9, span);
  }
}
