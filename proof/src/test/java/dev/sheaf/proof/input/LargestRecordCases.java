package dev.sheaf.proof.input;

import static dev.sheaf.proof.input.OneShard.START;
import static dev.sheaf.proof.input.OneShard.TOPICS;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import dev.sheaf.engine.internal.dispatch.Grant;
import dev.sheaf.engine.internal.dispatch.Lane;
import dev.sheaf.engine.internal.dispatch.Offer;
import dev.sheaf.engine.internal.route.Routed;
import dev.sheaf.engine.internal.shard.Shard;
import dev.sheaf.engine.internal.shard.ShardSetting;
import dev.sheaf.engine.internal.shard.state.CacheBudget;
import dev.sheaf.engine.internal.stage.RecordingOutlet;
import dev.sheaf.protocol.internal.enqueue.Limits;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.wire.Answer;
import dev.sheaf.protocol.internal.wire.Caller;
import dev.sheaf.protocol.internal.wire.Failure;
import dev.sheaf.protocol.internal.wire.Frame;
import dev.sheaf.protocol.internal.wire.JobFilter;
import dev.sheaf.protocol.internal.wire.JobId;
import dev.sheaf.protocol.internal.wire.Mail;
import dev.sheaf.protocol.internal.wire.Outcome;
import dev.sheaf.protocol.internal.wire.QueueView;
import dev.sheaf.protocol.internal.wire.Reply;
import dev.sheaf.protocol.internal.wire.Verdicts;
import dev.sheaf.protocol.internal.wire.WaitReason;
import dev.sheaf.protocol.internal.wire.WorkerId;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The largest record of each kind that accepted input can cause. A record that Kafka would not take
 * stops its shard for good. {@link SmallHeapTest} runs these.
 */
class LargestRecordCases {
  /** One byte as it is stored, and six as JSON. It is also white space. */
  private static final String COSTLY = "\u001f";

  private static final Failure FAILURE =
      new Failure(COSTLY.repeat(9_000), COSTLY.repeat(9_000), COSTLY.repeat(9_000));

  private final OneShard service = new OneShard();

  @Test
  void deliveryAnswersAndDeadRecordOfTheLargestJobFit() {
    JobId id = acceptLargest("\"".repeat(255));
    for (int attempt = 0; attempt < 12; attempt++) {
      Mail.Leased leased = service.cluster.lease(List.of());
      assertThat(leased.job().payload()).hasSizeGreaterThan(899_900);
      service.cluster.report(leased, Outcome.failed(FAILURE, START));
    }
    assertThat(service.queries.errors(id).join().orElseThrow()).hasSize(10);
    service.cluster.report(service.cluster.lease(List.of()), Outcome.killed(FAILURE));

    assertThat(service.queries.get(id).join().orElseThrow().payload()).hasSizeGreaterThan(899_900);
    assertLarge(service.cluster.drain(TOPICS.dead()), 945_000);
    service.assertStoreFitsRecords();
  }

  @Test
  void deadRecordOfRejectedItemsWithTheLongestReasonsFits() {
    acceptLargest("\"".repeat(255));
    Mail.Leased leased = service.cluster.lease(List.of());
    BitSet all = new BitSet();
    all.set(0, leased.job().items());
    List<String> reasons = Collections.nCopies(all.length(), "\"".repeat(1_020));
    service.cluster.report(
        leased, Outcome.done().with(new Verdicts(new BitSet(), new BitSet(), all, reasons)));

    assertLarge(service.cluster.drain(TOPICS.dead()), 990_000);
    assertThat(service.queries.list(JobFilter.ALL, null, false, 2_000, true).join().jobs())
        .hasSize(2);
    service.assertStoreFitsRecords();
  }

  @Test
  void directRecordOfTheLargestJobFits() {
    acceptLargest("direct");
    service.cluster.advance(2_000);

    assertLarge(service.cluster.drain(TOPICS.direct("direct")), 920_000);
  }

  @Test
  void grantForManyLargeJobsIsAnsweredInSeveralRecords() {
    for (int length : new int[] {261_000, 899_000, 261_000, 899_000}) {
      service.accept("{\"type\":\"t\",\"payload\":\"" + "x".repeat(length) + "\"}");
    }
    Grant grant =
        new Grant(
            1,
            new WorkerId(1, 0),
            "default",
            0,
            false,
            "default",
            5_000,
            0,
            Lane.PLAIN,
            null,
            null,
            0);
    service.cluster.produce(TOPICS.grants(), 0, grant.encode(), null);

    assertThat(service.cluster.drain(TOPICS.batches("default")))
        .allMatch(record -> record.length <= Frame.MAX_RECORD_BYTES)
        .flatMap(record -> ((Mail.Delivery) Mail.decode(record)).jobs())
        .hasSize(4);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, '"', 'x', 0xFF})
  void rejectedRecordOfFiveMegabytesIsCutToFit(int filler) {
    byte[] record = new byte[5_000_000];
    Arrays.fill(record, (byte) filler);
    service.produce(record);

    List<byte[]> rejected = service.cluster.drain(TOPICS.rejected());
    assertLarge(rejected, 950_000);
    assertThat(Json.read(rejected.get(0)).get("truncated").asBoolean()).isTrue();
  }

  @Test
  void offerAndOverviewOfTheMostQueuesWithTheLongestNamesFit() {
    for (int queue = 0; queue < Limits.QUEUES_IN_SHARD; queue += 50) {
      service.produce(
          OneShard.utf8(
              IntStream.range(queue, queue + 50)
                  .mapToObj(
                      ("{\"type\":\"t\",\"queue\":\"%0255d\",\"batch\":{\"limit\":1},"
                              + "\"payload\":[0,1,2,3,4,5,6,7,8,9]}")
                          ::formatted)
                  .collect(Collectors.joining(",", "[", "]"))));
    }
    for (int queue = 1; queue <= Limits.QUEUES_IN_SHARD; queue++) {
      service.queries.setPaused("%0255d".formatted(-queue), true).join();
    }
    assertThat(service.queries.queues().join()).hasSize(2 * Limits.QUEUES_IN_SHARD);
    RecordingOutlet outlet = new RecordingOutlet();
    new Shard(
            new ShardSetting(
                0,
                service.cluster.layout(),
                service.cluster.stores().get(0),
                outlet,
                OneShard.NO_FAILURES,
                new CacheBudget(1 << 20, 1)),
            START)
        .beforeCommit(START);
    Offer offer = Offer.decode(outlet.sentTo(TOPICS.offers()).get(0).value());
    assertThat(offer.queues()).hasSize(Limits.QUEUES_IN_SHARD);

    // No heap holds the jobs for that, so give each lane as many marks as it may have, of 2^31
    // jobs.
    List<Offer.Mark> marks =
        Collections.nCopies(4, new Offer.Mark(Integer.MAX_VALUE, START, START << Routed.AGE_SHIFT));
    List<Offer.Ready> lanes =
        Lane.ALL.stream()
            .map(
                lane ->
                    lane.hasTenants()
                        ? new Offer.Ready(lane, marks, Integer.MAX_VALUE, 8, START)
                        : new Offer.Ready(lane, marks))
            .toList();
    long most = Integer.MAX_VALUE;
    Offer.Activity busy = new Offer.Activity(most, most, START, most, START);
    Offer.Restraints restraints = new Offer.Restraints(START, START, START, true);
    List<Offer.Supply> full =
        offer.queues().stream()
            .map(
                queue ->
                    new Offer.Supply(
                        queue.queue(), false, lanes, Integer.MAX_VALUE, busy, most, restraints))
            .toList();
    assertLarge(
        List.of(
            new Offer(0, START << 20, full, new Offer.Intake(START, true), START << 20, START)
                .encode()),
        800_000);

    long[] jobs = LongStream.generate(() -> Integer.MAX_VALUE).limit(5).toArray();
    long[] items = LongStream.generate(() -> START).limit(5).toArray();
    QueueView fullest =
        new QueueView(
            "x".repeat(255),
            true,
            jobs,
            items,
            START,
            START,
            new QueueView.Flow(START, START, START, START),
            WaitReason.CONCURRENCY,
            START);
    Answer overview =
        new Answer.Queues(Collections.nCopies(2 * Limits.QUEUES_IN_SHARD, fullest), START);
    assertLarge(List.of(new Reply(new Caller(1, 0), overview).encode()), 850_000);
  }

  private static void assertLarge(List<byte[]> records, int atLeast) {
    assertThat(records).hasSize(1);
    assertThat(records.get(0).length).isBetween(atLeast, Frame.MAX_RECORD_BYTES);
  }

  /** A batch of the most bytes. It takes two enqueues, since their other fields need room too. */
  private JobId acceptLargest(String queue) {
    String items = "0,".repeat(7_999);
    String text = '"' + "x".repeat((Limits.ENQUEUE_BYTES - items.length() - 7) / 2) + '"';
    JobId id = service.accept(longestFields(queue, "[" + items + text + "]")).job().id();
    assertThat(service.accept(longestFields(queue, "[" + text + "]")).job().id()).isEqualTo(id);
    return id;
  }

  private static String longestFields(String queue, String payload) {
    ObjectNode enqueue =
        Json.object()
            .put("type", "\"".repeat(255))
            .put("queue", queue)
            .put("order_key", COSTLY.repeat(255))
            .put("retry_limit", Integer.MAX_VALUE - 1);
    enqueue.putObject("backoff").put("base_ms", Limits.DURATION_MS);
    enqueue.putObject("retention").put("completed_ms", Limits.DURATION_MS);
    enqueue
        .putObject("batch")
        .put("key", COSTLY.repeat(255))
        .put("max_bytes", Limits.ENQUEUE_BYTES)
        .put("when", longest("(($existing|.)+($new|.))|length<=100000"))
        .put("fold", longest("$existing|.+=($new|.)"));
    return Json.text(enqueue.putRawValue("payload", new RawValue(payload)));
  }

  private static String longest(String jq) {
    return jq + COSTLY.repeat(Limits.JQ_CHARACTERS - jq.length());
  }
}
