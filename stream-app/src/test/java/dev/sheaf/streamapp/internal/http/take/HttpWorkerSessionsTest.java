package dev.sheaf.streamapp.internal.http.take;

import static dev.sheaf.protocol.internal.wire.Result.Signal.HANDED_BACK;
import static dev.sheaf.protocol.internal.wire.Result.Signal.HELD;
import static dev.sheaf.protocol.internal.wire.Result.Signal.RUNNING;
import static dev.sheaf.protocol.internal.wire.Result.Signal.UNCLAIMED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.protocol.internal.enqueue.Limits;
import dev.sheaf.protocol.internal.enqueue.PayloadRef;
import dev.sheaf.protocol.internal.enqueue.Policy;
import dev.sheaf.protocol.internal.wire.JobId;
import dev.sheaf.protocol.internal.wire.JobView;
import dev.sheaf.protocol.internal.wire.Mail;
import dev.sheaf.protocol.internal.wire.Outcome;
import dev.sheaf.protocol.internal.wire.Result;
import dev.sheaf.protocol.internal.wire.Status;
import dev.sheaf.protocol.internal.wire.WorkRequest;
import dev.sheaf.protocol.internal.wire.WorkerId;
import dev.sheaf.worker.internal.slots.LeaseBook;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class HttpWorkerSessionsTest {
  private static final long PROCESS = 42;
  private static final WorkerId FIRST = new WorkerId(PROCESS, 0);

  private static final class FakeReader implements Reader {
    final List<byte[]> written = new ArrayList<>();
    boolean reading = true;
    int stallsAfter = Integer.MAX_VALUE;
    boolean gone;
    boolean ended;

    @Override
    public byte[] frame(Mail.Leased job) {
      return job.job().payload();
    }

    @Override
    public byte[] heartbeat() {
      return new byte[0];
    }

    @Override
    public boolean write(byte[] frame) {
      return reading && written.size() < stallsAfter && written.add(frame);
    }

    @Override
    public void flush() {}

    @Override
    public boolean isGone() {
      return gone;
    }

    @Override
    public void end() {
      ended = true;
    }
  }

  private final LargeFetches fetches = new LargeFetches(Limits.LARGE_PAYLOAD_BYTES);
  private final HttpWorkerSessions sessions = new HttpWorkerSessions(PROCESS, fetches);
  private final FakeReader reader = new FakeReader();
  private long now;
  private long grant;

  @BeforeEach
  void joinThePool() {
    sessions.mailboxIs(0, now);
  }

  @Test
  void streamNeverHoldsMoreThanItsPrefetch() {
    open(2);
    assertThat(idle()).isEqualTo(2);

    deliver(FIRST, job(1), job(2), job(3));

    assertThat(reader.written).hasSize(2);
    assertThat(sessions.outbox().take())
        .containsExactly(said(1, RUNNING), said(2, RUNNING), said(3, HANDED_BACK));
    assertThat(idle()).isZero();
  }

  @Test
  void onlyTheEndOfItsOwnLeaseFreesASlot() {
    open(1);
    deliver(FIRST, job(1));

    sessions.receive(new Mail.LeaseEnded(FIRST, id(1), 99), now);
    assertThat(idle()).isZero();
    sessions.receive(new Mail.LeaseEnded(FIRST, id(1), 1), now);
    assertThat(idle()).isOne();
  }

  @Test
  void openStreamRenewsAndBeats() {
    open(1);
    deliver(FIRST, job(1));
    sessions.outbox().take();

    pass(LeaseBook.RENEW_EVERY_MS);

    assertThat(sessions.outbox().take()).containsExactly(said(1, RUNNING));
    assertThat(reader.written).extracting(frame -> frame.length).containsExactly(10, 0);
  }

  @Test
  void goneReaderHandsBackItsJobsAndThoseStillOnTheirWay() {
    open(2);
    deliver(FIRST, job(1));
    reader.gone = true;

    pass(1);
    deliver(FIRST, job(2));

    assertThat(sessions.takeRequests(now)).extracting(WorkRequest::slots).containsExactly(0);
    List<Result> results = sessions.outbox().take();
    assertThat(results).containsExactly(said(1, HANDED_BACK), said(2, HANDED_BACK));
    assertThat(reader.ended).isTrue();
    sessions.outbox().failed(results);
    assertThat(sessions.outbox().take()).isEqualTo(results);
  }

  @Test
  void slowReaderAsksForNothingAndLosesWhatItCannotTake() {
    open(5);
    reader.reading = false;
    deliver(FIRST, job(1));
    assertThat(sessions.outbox().take()).containsExactly(said(1, HELD));
    assertThat(idle()).isZero();

    pass(HttpWorkerSession.WRITE_WAIT_MS);
    assertThat(sessions.outbox().take()).containsExactly(said(1, HANDED_BACK));
    assertThat(idle()).isZero();

    reader.reading = true;
    pass(1);
    assertThat(idle()).isEqualTo(5);
  }

  @Test
  void readerThatCatchesUpGetsTheEarliestDeadlineFirst() {
    open(2);
    reader.reading = false;
    Mail.Leased relaxed =
        new Mail.Leased(1, false, 900, view(1, 11, null, Status.IN_FLIGHT, 5), false, 0);
    Mail.Leased urgent =
        new Mail.Leased(2, false, 100, view(2, 22, null, Status.IN_FLIGHT, 5), false, 0);
    sessions.receive(new Mail.Delivery(FIRST, 0, 1, now, List.of(relaxed, urgent)), now);

    reader.reading = true;
    pass(1);

    assertThat(reader.written).extracting(frame -> frame.length).containsExactly(22, 11);
  }

  @Test
  void jobThatComesAgainUnderANewLeaseTakesTheSlotOfItsOldOne() {
    open(1);
    deliver(FIRST, job(1));
    Mail.Leased again = new Mail.Leased(7, false, 0, job(1), false, 0);
    sessions.receive(new Mail.Delivery(FIRST, 0, ++grant, now, List.of(again)), now);
    sessions.outbox().take();

    pass(LeaseBook.RENEW_EVERY_MS);

    assertThat(sessions.outbox().take()).containsExactly(new Result(id(1), 7, RUNNING));
  }

  @Test
  void bytesKeptForASlowReaderAreBounded() {
    open(100);
    reader.reading = false;

    for (int serial = 1; serial <= 20; serial++) {
      deliver(FIRST, view(serial, 900_000, null, Status.IN_FLIGHT, 5));
    }

    assertThat(sessions.outbox().take())
        .filteredOn(result -> result.report() == HELD)
        .hasSize(HttpWorkerSession.MAX_UNWRITTEN_BYTES / 900_000);
    reader.reading = true;
    pass(1);
    assertThat(idle()).as("large jobs are asked for a few at a time").isEqualTo(4);
  }

  @Test
  void mailOfOthersIsUnclaimedAndMailReadTwiceIsWrittenOnce() {
    open(5);
    deliver(new WorkerId(7, 0), job(1));
    Mail twice = deliver(FIRST, job(2));
    sessions.receive(new Mail.LeaseEnded(FIRST, id(2), 2), now);
    sessions.receive(twice, now);

    assertThat(reader.written).hasSize(1);
    assertThat(sessions.outbox().take()).containsExactly(said(1, UNCLAIMED), said(2, RUNNING));
  }

  @Test
  void eachSessionReportsItsOwnGrants() {
    open(1);
    open(1);
    deliver(FIRST);

    assertThat(sessions.takeRequests(now))
        .extracting(WorkRequest::seenGrants)
        .containsExactly(Map.of(0, 1L), Map.of());
  }

  @Test
  void slotsWhoseMailWasLostAreFreedByAskingTheShard() {
    open(4);
    deliver(FIRST, job(1), job(2), job(3), job(4));
    pass(HttpWorkerSessions.CHECK_ORPHANS_EVERY_MS);
    assertThat(sessions.takeChecks(now)).isEmpty();

    sessions.mailboxIs(1, now);
    List<HttpWorkerSessions.Check> checks = sessions.takeChecks(now);
    sessions.checked(checks.get(0), Optional.of(job(1)), now);
    sessions.checked(checks.get(1), Optional.empty(), now);
    sessions.checked(checks.get(2), Optional.of(view(3, 1, null, Status.SCHEDULED, 5)), now);
    sessions.checked(checks.get(3), Optional.of(view(4, 1, null, Status.IN_FLIGHT, 6)), now);

    assertThat(idle()).isEqualTo(3);
  }

  @Test
  void deletedJobGivesUpItsSlotButKeepsItsOrderKey() {
    open(1);
    deliver(FIRST, view(1, 1, "key", Status.IN_FLIGHT, 5));
    pass(HttpWorkerSessions.CHECK_EVERY_MS);
    sessions.checked(sessions.takeChecks(now).get(0), Optional.empty(), now);
    sessions.outbox().take();

    pass(LeaseBook.RENEW_EVERY_MS);
    assertThat(sessions.outbox().take()).containsExactly(said(1, RUNNING));
    assertThat(idle()).isOne();
    pass(HttpWorkerSession.DELETED_GRACE_MS);
    assertThat(sessions.outbox().take()).isEmpty();
  }

  @Test
  void largeJobsOfAllStreamsTakeTurnsAndHoldTheirMemoryUntilTheReaderHasThem() {
    open(5);
    sessions.open(List.of(), 5, new FakeReader(), now);
    assertThat(largeRoom()).containsExactly(1, 1);
    deliver(FIRST, large(1), large(2), job(3));
    deliver(new WorkerId(PROCESS, 1), large(4));
    assertThat(sessions.outbox().take())
        .containsExactly(said(1, HELD), said(2, HANDED_BACK), said(3, RUNNING), said(4, HELD));
    assertThat(largeRoom()).containsExactly(0, 0);

    LargeFetches.Fetch first = fetches.next(now);
    reader.stallsAfter = 2;
    fetches.fetched(first, new byte[77], now);
    pass(1);
    assertThat(reader.written).extracting(frame -> frame.length).containsExactly(10, 77);
    assertThat(fetches.next(now)).isNull();

    reader.stallsAfter = Integer.MAX_VALUE;
    pass(1);
    assertThat(fetches.next(now).job().jobId()).isEqualTo(id(4));
  }

  @Test
  void slowFetchKeepsItsLeaseAndAFailedOneGoesBackAndPausesLargeJobs() {
    open(2);
    deliver(FIRST, large(1));
    LargeFetches.Fetch fetch = fetches.next(now);
    sessions.outbox().take();
    pass(10_000);
    assertThat(sessions.outbox().take()).containsExactly(said(1, HELD));

    fetches.unfetched(fetch, null, now);
    assertThat(sessions.outbox().take()).containsExactly(said(1, HANDED_BACK));
    assertThat(sessions.takeRequests(now).get(0))
        .extracting(WorkRequest::idle, WorkRequest::large)
        .containsExactly(2, 0);
    assertThat(largeRoom()).containsExactly(1);
  }

  @Test
  void fetchForAReaderThatHasGoneHoldsItsMemoryToItsEndAndNoLonger() {
    open(1);
    deliver(FIRST, large(1));
    LargeFetches.Fetch fetch = fetches.next(now);
    reader.gone = true;
    pass(1);
    assertThat(fetches.hasRoom(now)).isFalse();

    fetches.fetched(fetch, new byte[77], now);
    assertThat(fetches.hasRoom(now)).isTrue();
    assertThat(reader.written).isEmpty();
    assertThat(sessions.outbox().take()).containsExactly(said(1, HANDED_BACK));
  }

  @Test
  void pacedJobThatItsReaderTakesTooLateIsNeverWritten() {
    open(2);
    reader.reading = false;
    deliverPaced(job(1));
    deliver(FIRST, view(2, 22, null, Status.IN_FLIGHT, 5));
    reader.reading = true;
    pass(250);
    assertThat(reader.written).extracting(frame -> frame.length).containsExactly(22);
    assertThat(sessions.outbox().take()).containsExactly(said(1, HANDED_BACK), said(2, RUNNING));
  }

  @Test
  void pacedLargeJobStartsWithItsFetchHoweverLongThatTakes() {
    open(2);
    deliverPaced(large(1));
    now += 250;
    assertThat(fetches.next(now)).isNull();
    assertThat(sessions.outbox().take()).containsExactly(said(1, HANDED_BACK));

    deliverPaced(large(2));
    LargeFetches.Fetch blocked = fetches.next(now);
    reader.reading = false;
    fetches.fetched(blocked, new byte[66], now);
    assertThat(sessions.outbox().take()).containsExactly(said(2, HANDED_BACK));

    reader.reading = true;
    deliverPaced(large(3));
    LargeFetches.Fetch slow = fetches.next(now);
    pass(1_000);
    fetches.fetched(slow, new byte[77], now);
    assertThat(reader.written).extracting(frame -> frame.length).contains(77).doesNotContain(66);
    assertThat(sessions.outbox().take()).containsExactly(said(3, RUNNING));
  }

  @Test
  void throttleUnderTheRightTokenHandsBackWhatIsNotYetWritten() {
    open(3);
    reader.stallsAfter = 1;
    deliver(FIRST, job(1), job(2));
    sessions.outbox().take();
    sessions.heed(id(1), 99, Outcome.throttled(5_000, false), now);
    assertThat(sessions.outbox().take()).isEmpty();

    sessions.heed(id(1), 1, Outcome.throttled(5_000, false), now);
    reader.stallsAfter = Integer.MAX_VALUE;
    deliver(FIRST, job(3));
    assertThat(sessions.outbox().take())
        .containsExactly(said(2, HANDED_BACK), said(3, HANDED_BACK));
    assertThat(reader.written).hasSize(1);
  }

  private void deliverPaced(JobView job) {
    Mail.Leased paced = new Mail.Leased(job.id().serial(), false, 0, job, true, 0);
    sessions.receive(new Mail.Delivery(FIRST, 0, ++grant, now, List.of(paced)), now);
  }

  private List<Integer> largeRoom() {
    now += WorkRequest.REPEAT_MS;
    return sessions.takeRequests(now).stream().map(WorkRequest::large).toList();
  }

  private static JobView large(long serial) {
    PayloadRef ref = new PayloadRef("p", 0, List.of(0L), Limits.LARGE_PAYLOAD_BYTES, "", 1, 1);
    Policy policy = new Policy("q", "t", 0, null, null, null, null, null, null, ref, null, null);
    return view(serial, 4, policy, new JobView.Timeline(1, 1, 1, 5, 0, 0, 0), Status.IN_FLIGHT);
  }

  private void open(int prefetch) {
    sessions.open(List.of(), prefetch, reader, now);
  }

  private void pass(long millis) {
    now += millis;
    sessions.write(now);
    sessions.reviewLeases(now);
  }

  private int idle() {
    now += WorkRequest.REPEAT_MS;
    return sessions.takeRequests(now).get(0).idle();
  }

  private Mail deliver(WorkerId worker, JobView... jobs) {
    List<Mail.Leased> leased =
        Stream.of(jobs)
            .map(job -> new Mail.Leased(job.id().serial(), false, 0, job, false, 0))
            .toList();
    Mail mail = new Mail.Delivery(worker, 0, ++grant, now, leased);
    sessions.receive(mail, now);
    return mail;
  }

  private static JobId id(long serial) {
    return new JobId(serial, 0);
  }

  private static Result said(long serial, Result.Signal signal) {
    return new Result(id(serial), serial, signal);
  }

  private static JobView job(long serial) {
    return view(serial, 10, null, Status.IN_FLIGHT, 5);
  }

  private static JobView view(
      long serial, int bytes, String orderKey, Status status, long dequeuedAt) {
    Policy policy = Policy.ofFirstRelease("q", "t", 0, null, null, orderKey, null, null, null);
    JobView.Timeline times = new JobView.Timeline(1, 1, 1, dequeuedAt, 0, 0, 0);
    return view(serial, bytes, policy, times, status);
  }

  private static JobView view(
      long serial, int bytes, Policy policy, JobView.Timeline times, Status status) {
    return new JobView(
        id(serial), policy, status, 0, 0, 1, true, times, null, List.of(), new byte[bytes], null);
  }
}
