package dev.sheaf.worker.internal.slots;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.protocol.internal.enqueue.PayloadRef;
import dev.sheaf.protocol.internal.enqueue.Policy;
import dev.sheaf.protocol.internal.wire.Failure;
import dev.sheaf.protocol.internal.wire.JobId;
import dev.sheaf.protocol.internal.wire.JobView;
import dev.sheaf.protocol.internal.wire.Mail;
import dev.sheaf.protocol.internal.wire.Outcome;
import dev.sheaf.protocol.internal.wire.Result;
import dev.sheaf.protocol.internal.wire.Status;
import dev.sheaf.protocol.internal.wire.WorkRequest;
import dev.sheaf.protocol.internal.wire.WorkerId;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class SlotsTest {
  private static final WorkerId ME = new WorkerId(7, 0);
  private static final Policy POLICY =
      Policy.ofFirstRelease("q", "t", 0, null, null, null, null, null, null);

  private Slots slots = slots(1);
  private long grants;

  private static Slots slots(int concurrency) {
    return slots(concurrency, WorkerSettings.NO_JOB_LIMIT);
  }

  private static Slots slots(int concurrency, long maxJobs) {
    Slots slots =
        new Slots(
            ME,
            new WorkerSettings(
                "p",
                List.of(),
                concurrency,
                Duration.ofMinutes(1),
                Duration.ofSeconds(5),
                maxJobs));
    slots.mailboxIs(0, 0);
    return slots;
  }

  /** The serial is also the job's deadline and its token. */
  private static Mail.Leased job(long serial, boolean suspect) {
    return job(serial, suspect, POLICY);
  }

  private static Mail.Leased job(long serial, boolean suspect, Policy policy) {
    JobView.Timeline times = new JobView.Timeline(0, 0, serial, 0, 0, 0, 0);
    return new Mail.Leased(
        serial,
        suspect,
        serial,
        new JobView(
            new JobId(serial, 0),
            policy,
            Status.IN_FLIGHT,
            0,
            0,
            1,
            false,
            times,
            null,
            List.of(),
            new byte[] {'1'},
            null),
        false,
        0);
  }

  private Mail.Delivery deliver(long now, long... serials) {
    Mail.Delivery delivery =
        new Mail.Delivery(
            ME,
            0,
            ++grants,
            Math.max(0, now - 100),
            Arrays.stream(serials).mapToObj(serial -> job(serial, false)).toList());
    slots.receive(delivery, now);
    return delivery;
  }

  private Map<Long, Result.Report> store(long now) {
    List<Result> results = slots.outbox().take();
    slots.stored(results, now);
    return results.stream().collect(Collectors.toMap(Result::token, Result::report));
  }

  @Test
  void orderedJobThatComesNearlyATermLateGoesBackUnrun() {
    Policy ordered = Policy.ofFirstRelease("q", "t", 0, null, null, "k", null, null, null);
    slots.receive(
        new Mail.Delivery(ME, 0, 1, 0, List.of(job(1, false, ordered), job(2, false))), 12_000);
    assertThat(store(12_000))
        .isEqualTo(Map.of(1L, Result.Signal.HANDED_BACK, 2L, Result.Signal.HELD));
  }

  @Test
  void bufferRunsInDeadlineOrderAndWhatWaitsTooLongGoesBack() {
    deliver(100, 3, 1, 2);
    slots.finished(slots.next(100), Outcome.done(), 110);
    assertThat(slots.next(110).job().id().serial()).isEqualTo(2);
    slots.tick(601);
    assertThat(store(601))
        .isEqualTo(
            Map.of(
                1L,
                Outcome.done().took(10),
                2L,
                Result.Signal.RUNNING,
                3L,
                Result.Signal.HANDED_BACK));
  }

  @Test
  void asksAheadByJobTimeAndNotWithoutHistoryOrMailbox() {
    assertThat(slots.takeRequests(0).get(0))
        .extracting(WorkRequest::idle, WorkRequest::ahead)
        .containsExactly(1, 0);
    deliver(100, 1);
    slots.finished(slots.next(100), Outcome.done(), 105);
    assertThat(slots.takeRequests(105).get(0))
        .extracting(WorkRequest::idle, WorkRequest::ahead)
        .containsExactly(1, 40);
    slots.mailboxIs(WorkRequest.NO_MAILBOX, 200);
    assertThat(slots.takeRequests(200).get(0))
        .extracting(WorkRequest::idle, WorkRequest::ahead)
        .containsExactly(0, 0);
  }

  @Test
  void oneLargeJobAmongSmallOnesDoesNotStarveTheBuffer() {
    Mail.Leased small = job(1, false);
    Mail.Leased big =
        new Mail.Leased(1, false, 1, small.job().fetched(new byte[500_000]), false, 0);
    deliver(100, LongStream.rangeClosed(2, 100).toArray());
    slots.receive(new Mail.Delivery(ME, 0, 9, 0, List.of(big)), 100);
    for (HeldJob held = slots.next(100); held != null; held = slots.next(100)) {
      slots.finished(held, Outcome.done(), 100);
    }

    WorkRequest request = slots.takeRequests(100).get(0);
    assertThat(request.ahead()).isBetween(3_000, 3_500);
    assertThat((long) request.ahead() * request.jobBytes()).isLessThanOrEqualTo(32 << 20);
  }

  @Test
  void standingDeliveryIsAnsweredAndDoesNotUnsayTheGrantsThatWereSeen() {
    long grant = deliver(100, 1, 3).grant();
    slots.takeRequests(50);
    slots.receive(new Mail.Delivery(ME, 0, Mail.STANDING, 0, List.of(job(2, false))), 100);

    assertThat(store(100)).containsOnlyKeys(1L, 2L, 3L);
    assertThat(slots.takeRequests(100).get(0).seenGrants()).isEqualTo(Map.of(0, grant));
  }

  @Test
  void neverRunsMailThatIsAnothersExpiredOrSeen() {
    Mail.Delivery mine = deliver(100, 1);
    slots.finished(slots.next(100), Outcome.done(), 101);
    store(101);
    slots.receive(mine, 200);
    slots.receive(new Mail.Delivery(new WorkerId(8, 0), 0, 50, 200, List.of(job(2, false))), 200);
    slots.receive(new Mail.Delivery(ME, 0, 51, 200, List.of(job(3, false))), 30_200);
    assertThat(slots.next(30_200)).isNull();
    assertThat(store(30_200))
        .isEqualTo(Map.of(2L, Result.Signal.UNCLAIMED, 3L, Result.Signal.UNCLAIMED));
  }

  @Test
  void suspectsRunOneAtATimeAndOnlyOnceTheBrokerKnows() {
    slots = slots(4);
    slots.receive(new Mail.Delivery(ME, 0, 1, 0, List.of(job(1, true), job(2, true))), 100);
    assertThat(slots.next(100)).isNull();
    assertThat(store(100)).isEqualTo(Map.of(1L, Result.Signal.RUNNING, 2L, Result.Signal.HELD));
    assertThat(slots.next(101).job().id().serial()).isEqualTo(1);
    store(102);
    assertThat(slots.next(102)).isNull();
  }

  @Test
  void handlerIsInterruptedBeforeALeaseThatCannotBeRenewedEnds() {
    deliver(100, 1);
    HeldJob held = slots.next(100);
    store(1_000);
    assertThat(slots.tick(12_999)).isEmpty();
    slots.outbox().failed(slots.outbox().take());
    assertThat(slots.tick(13_000)).containsExactly(held);
    assertThat(slots.finished(held, Outcome.done(), 13_001)).isEqualTo(Result.Signal.HANDED_BACK);
  }

  @Test
  void passingTheTimeoutFailsEvenIfTheHandlerThenReturns() {
    deliver(100, 1);
    HeldJob held = slots.next(100);
    assertThat(slots.tick(60_100)).containsExactly(held);
    assertThat(((Outcome) slots.finished(held, Outcome.done(), 60_101)).failure().message())
        .isEqualTo("the handler ran past its timeout of 1m");
  }

  @Test
  void anOutcomeThatKafkaDidNotTakeIsSentAgain() {
    deliver(100, 1);
    slots.finished(slots.next(100), Outcome.done(), 100);
    slots.outbox().failed(slots.outbox().take());
    assertThat(slots.outbox().isSettled()).isFalse();
    assertThat(store(200)).isEqualTo(Map.of(1L, Outcome.done().took(0)));
    assertThat(slots.outbox().isSettled()).isTrue();
  }

  @Test
  void drainingFinishesTheRunningJobAndHandsBackTheThreePrefetched() {
    deliver(100, 1, 2, 3, 4);
    HeldJob running = slots.next(100);
    slots.drain(110);
    assertThat(store(110))
        .isEqualTo(
            Map.of(
                1L,
                Result.Signal.RUNNING,
                2L,
                Result.Signal.HANDED_BACK,
                3L,
                Result.Signal.HANDED_BACK,
                4L,
                Result.Signal.HANDED_BACK));
    assertThat(slots.takeRequests(110).get(0).slots()).isZero();
    assertThat(slots.isDrained()).isFalse();
    assertThat(slots.finished(running, Outcome.done(), 200)).isEqualTo(Outcome.done().took(100));
    assertThat(slots.isDrained()).isTrue();
  }

  @Test
  void largeJobsBeyondTheBudgetWaitWithoutASlotAndSmallJobsPassThem() {
    slots = slots(3);
    assertThat(request(0).large()).isOne();
    receive(100, large(1, 20), large(2, 20), large(3, 20), large(4, 20), job(5, false));
    HeldJob first = slots.next(100);
    assertThat(slots.next(100).jobId().serial()).isEqualTo(5);
    assertThat(slots.next(100)).isNull();
    assertThat(request(100))
        .extracting(WorkRequest::idle, WorkRequest::large)
        .containsExactly(1, 0);

    slots.finished(first, Outcome.done(), 200);
    assertThat(slots.next(200).jobId().serial()).isEqualTo(2);
    slots.tick(1_000);
    assertThat(store(1_000))
        .containsEntry(3L, Result.Signal.HANDED_BACK)
        .containsEntry(4L, Result.Signal.HANDED_BACK);
    assertThat(request(1_000).large()).as("it does not ask for them again").isZero();
  }

  @Test
  void roomIsCountedInTheSizesThatHaveLatelyCome() {
    slots = slots(8);
    receive(100, large(1, 4), large(2, 4), large(3, 4));
    for (int i = 0; i < 3; i++) {
      assertThat(slots.next(100)).isNotNull();
    }

    assertThat(request(100).large()).isEqualTo(5);
  }

  @Test
  void largeSuspectWaitsForMemoryToo() {
    slots = slots(4);
    receive(100, large(1, 32));
    HeldJob first = slots.next(100);
    receive(100, new Mail.Leased(2, true, 2, large(2, 32).job(), false, 0));
    assertThat(slots.next(100)).isNull();
    assertThat(store(100)).containsEntry(2L, Result.Signal.HELD);

    slots.finished(first, Outcome.done(), 200);
    assertThat(slots.next(200)).isNull();
    store(200);
    assertThat(slots.next(200).jobId().serial()).isEqualTo(2);
  }

  @Test
  void fetchIsRenewedAndIsNotTheHandlersTime() {
    receive(100, large(1, 1));
    HeldJob held = fetching(100);
    store(100);
    for (long now = 5_000; now <= 90_000; now += 5_000) {
      assertThat(slots.tick(now)).isEmpty();
      assertThat(store(now)).isEqualTo(Map.of(1L, Result.Signal.RUNNING));
    }

    slots.fetched(held, 90_000);
    assertThat(slots.tick(90_010)).isEmpty();
    assertThat(slots.finished(held, Outcome.done(), 90_020)).isEqualTo(Outcome.done().took(20));
  }

  @Test
  void fetchesThatHangLeaveASlotToSmallJobs() {
    slots = slots(2);
    receive(100, large(1, 1), large(2, 1), job(3, false));
    fetching(100);

    assertThat(slots.next(100).jobId().serial()).isEqualTo(3);
  }

  @Test
  void failedFetchesGoBackAndPauseLargeJobsForEverLonger() {
    receive(100, large(1, 1), large(2, 1));
    slots.unfetched(fetching(100), null, 100);
    assertThat(store(100))
        .isEqualTo(Map.of(1L, Result.Signal.HANDED_BACK, 2L, Result.Signal.HANDED_BACK));
    assertThat(request(1_050))
        .extracting(WorkRequest::idle, WorkRequest::large)
        .containsExactly(1, 0);
    assertThat(request(1_100).large()).isOne();

    receive(1_200, large(3, 1));
    slots.unfetched(fetching(1_200), null, 1_200);
    assertThat(request(3_150).large()).isZero();
    assertThat(request(3_200).large()).isOne();
  }

  @Test
  void onlyAJobWhoseHandlerRunsCountsTowardsTheLimit() {
    slots = slots(1, 1);
    receive(100, large(1, 1));
    Outcome broken = Outcome.killed(Failure.of("missing"));
    assertThat(slots.unfetched(fetching(100), broken, 100)).isEqualTo(broken);
    slots.tick(110);
    assertThat(request(110).large()).isOne();

    receive(200, large(2, 1));
    HeldJob held = fetching(200);
    slots.tick(210);
    assertThat(slots.isDraining()).isFalse();
    slots.fetched(held, 220);
    assertThat(slots.isDraining()).isTrue();
  }

  private static Mail.Leased large(long serial, int mebibytes) {
    PayloadRef ref = new PayloadRef("p", 0, List.of(0L), mebibytes << 20, "", 1, 1);
    return job(
        serial,
        false,
        new Policy("q", "t", 0, null, null, null, null, null, null, ref, null, null));
  }

  private void receive(long now, Mail.Leased... jobs) {
    slots.receive(new Mail.Delivery(ME, 0, ++grants, now - 100, List.of(jobs)), now);
  }

  private HeldJob fetching(long now) {
    HeldJob held = slots.next(now);
    slots.fetchBegins(held);
    return held;
  }

  private WorkRequest request(long now) {
    return slots.takeRequests(now).get(0);
  }
}
