package dev.sheaf.proof.formats;

import static dev.sheaf.proof.input.OneShard.START;

import dev.sheaf.engine.internal.dispatch.Grant;
import dev.sheaf.engine.internal.dispatch.Lane;
import dev.sheaf.engine.internal.dispatch.Offer;
import dev.sheaf.engine.internal.route.Routed;
import dev.sheaf.engine.internal.route.Router;
import dev.sheaf.engine.internal.shard.ClockMark;
import dev.sheaf.engine.internal.stage.Events;
import dev.sheaf.engine.internal.stage.Input;
import dev.sheaf.engine.internal.stage.Layout;
import dev.sheaf.engine.internal.stage.RecordingOutlet;
import dev.sheaf.proof.input.OneShard;
import dev.sheaf.protocol.internal.cron.CronCommand;
import dev.sheaf.protocol.internal.cron.EntryView;
import dev.sheaf.protocol.internal.cron.GroupView;
import dev.sheaf.protocol.internal.cron.PauseState;
import dev.sheaf.protocol.internal.enqueue.Backoff;
import dev.sheaf.protocol.internal.enqueue.BatchRule;
import dev.sheaf.protocol.internal.enqueue.EnqueueParser;
import dev.sheaf.protocol.internal.enqueue.JobPatch;
import dev.sheaf.protocol.internal.enqueue.Policy;
import dev.sheaf.protocol.internal.enqueue.Refusal;
import dev.sheaf.protocol.internal.enqueue.Retention;
import dev.sheaf.protocol.internal.enqueue.Traceparent;
import dev.sheaf.protocol.internal.enqueue.UniqueRule;
import dev.sheaf.protocol.internal.enqueue.ValidEnqueue;
import dev.sheaf.protocol.internal.wire.Answer;
import dev.sheaf.protocol.internal.wire.AsideView;
import dev.sheaf.protocol.internal.wire.Caller;
import dev.sheaf.protocol.internal.wire.Command;
import dev.sheaf.protocol.internal.wire.Criteria;
import dev.sheaf.protocol.internal.wire.ErrorView;
import dev.sheaf.protocol.internal.wire.Failure;
import dev.sheaf.protocol.internal.wire.Frame;
import dev.sheaf.protocol.internal.wire.JobFilter;
import dev.sheaf.protocol.internal.wire.JobId;
import dev.sheaf.protocol.internal.wire.JobView;
import dev.sheaf.protocol.internal.wire.Mail;
import dev.sheaf.protocol.internal.wire.Outcome;
import dev.sheaf.protocol.internal.wire.QueueView;
import dev.sheaf.protocol.internal.wire.Range;
import dev.sheaf.protocol.internal.wire.Rank;
import dev.sheaf.protocol.internal.wire.Ranking;
import dev.sheaf.protocol.internal.wire.Reply;
import dev.sheaf.protocol.internal.wire.Request;
import dev.sheaf.protocol.internal.wire.Resend;
import dev.sheaf.protocol.internal.wire.Result;
import dev.sheaf.protocol.internal.wire.Scanned;
import dev.sheaf.protocol.internal.wire.Status;
import dev.sheaf.protocol.internal.wire.TenantView;
import dev.sheaf.protocol.internal.wire.Topics;
import dev.sheaf.protocol.internal.wire.Traceparents;
import dev.sheaf.protocol.internal.wire.Verdicts;
import dev.sheaf.protocol.internal.wire.Versioned;
import dev.sheaf.protocol.internal.wire.WaitReason;
import dev.sheaf.protocol.internal.wire.WorkRequest;
import dev.sheaf.protocol.internal.wire.WorkerId;
import java.util.BitSet;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The messages in each version's {@code messages.txt}: every frame, command, answer and report. */
public final class Messages {
  /** A message, and the bytes that this build writes for it. */
  public record Sample(Frame kind, Object value, byte[] bytes) {}

  private static final JobId ID = new JobId(START << Routed.AGE_SHIFT, 0);

  private static final Failure FAILURE = new Failure("boom", "Error", "at main");
  private static final Outcome JUDGED =
      Outcome.failed(FAILURE, START + 5)
          .with(new Verdicts(bits(1), bits(2), bits(4), List.of("why")))
          .took(12);
  private static final Policy POLICY =
      Policy.ofFirstRelease(
          "q",
          "é",
          30_000,
          new BatchRule(
              "k",
              new BatchRule.ListForm(9, ".a", true, false, true, new BatchRule.Jq("w", "f"), null),
              500,
              7,
              0,
              0),
          new UniqueRule("u", UniqueRule.Scope.EXISTS),
          "o",
          3,
          new Backoff(1, 2.5, 3),
          new Retention(4, 5));
  private static final JobView JOB =
      new JobView(
          ID,
          POLICY,
          Status.IN_FLIGHT,
          1,
          2,
          3,
          true,
          new JobView.Timeline(11, 12, 13, 14, 15, 16, 17),
          new JobId(8, 9),
          List.of("why"),
          OneShard.utf8("{\"a\":[1]}"),
          null);
  private static final JobFilter FILTER =
      new JobFilter(Set.of(ID), Set.of("default"), Set.of("t"), Set.of(Status.IN_FLIGHT));
  private static final JobPatch PATCH =
      new JobPatch(
          "q", START, 0L, 0, new Backoff(1, 2.5, 3), 4L, null, List.of(JobPatch.Reset.DEAD_MS));
  private static final Map<String, Sample> ALL = of(Versioned.PROTOCOL.current());

  private final WorkerId worker;
  private final Caller caller;

  private Messages(int protocol) {
    worker = new WorkerId(-2, 3, protocol);
    caller = new Caller(-5, 6, protocol);
  }

  /** From and to a worker and a client that speak this version. */
  static Map<String, Sample> of(int protocol) {
    return new Messages(protocol).build();
  }

  public static Map<String, Sample> all() {
    return ALL;
  }

  public static Object decode(Frame kind, byte[] message) {
    return switch (kind) {
      case ROUTED -> Routed.decode(message);
      case WORK_REQUEST -> WorkRequest.decode(message);
      case OFFER -> Offer.decode(message);
      case GRANT -> Grant.decode(message);
      case DELIVERY, LEASE_ENDED -> Mail.decode(message);
      case RESULTS -> Result.decode(message);
      case CLOCK_MARK -> ClockMark.decode(message);
      case REQUEST -> Request.decode(message);
      case REPLY -> Reply.decode(message);
    };
  }

  /** What the router passes on for one record. */
  static RecordingOutlet.Sent route(String record, int shards, int partition, long offset) {
    Topics topics = OneShard.TOPICS;
    RecordingOutlet outlet = new RecordingOutlet();
    Router router = new Router(new Layout(topics, shards, Set.of()), outlet, Events.IGNORED);
    router.receive(
        new Input(
            topics.enqueue(), partition, offset, START, OneShard.utf8(record), new Caller(-5, 6)),
        START);
    router.beforeCommit(START);
    return outlet.sentTo(topics.routed()).get(0);
  }

  private Map<String, Sample> build() {
    Map<String, Sample> all = new LinkedHashMap<>();
    addRouted(all);
    WorkRequest lease =
        new WorkRequest(worker, "web", 1, List.of("q"), 8, 3, 2, 77, true, Map.of(0, 5L), 0, 0);
    all.put("lease", new Sample(Frame.WORK_REQUEST, lease, lease.encode()));
    Offer offer =
        new Offer(
            0,
            5,
            List.of(
                new Offer.Supply(
                    "q",
                    false,
                    List.of(new Offer.Ready(Lane.PLAIN, List.of(new Offer.Mark(0, START, 7)))),
                    2,
                    new Offer.Activity(3, 4, 5, 0, 0),
                    0,
                    null)),
            Offer.Intake.PROMPT,
            0,
            0);
    Offer behind = new Offer(0, 5, offer.queues(), new Offer.Intake(1_500, true), 0, 0);
    all.put("offer-behind", new Sample(Frame.OFFER, behind, behind.encode()));
    all.put("offer", new Sample(Frame.OFFER, offer, offer.encode()));
    Grant grant = new Grant(5, worker, "web", 1, true, "q", 4, 77, Lane.PLAIN, null, null, 0);
    all.put("grant", new Sample(Frame.GRANT, grant, grant.encode()));
    Grant large =
        new Grant(
            5,
            worker,
            "web",
            1,
            true,
            "q",
            1,
            77,
            Lane.LARGE_TENANTS,
            new Grant.Turn(88, 89),
            new Grant.Terms(1, 2, 3, true, true, WaitReason.RATE),
            0);
    all.put("grant-large", new Sample(Frame.GRANT, large, large.encode()));
    Mail delivery =
        new Mail.Delivery(worker, 1, 5, 77, List.of(new Mail.Leased(6, true, 88, JOB, false, 0)));
    all.put("delivery", new Sample(Frame.DELIVERY, delivery, delivery.encode()));
    addTraced(all);
    Mail ended = new Mail.LeaseEnded(worker, ID, 6);
    all.put("lease-ended", new Sample(Frame.LEASE_ENDED, ended, ended.encode()));
    all.put(
        "clock-mark",
        new Sample(Frame.CLOCK_MARK, new ClockMark(START), new ClockMark(START).encode()));
    addResult(all, "held", Result.Signal.HELD);
    addResult(all, "running", Result.Signal.RUNNING);
    addResult(all, "handed-back", Result.Signal.HANDED_BACK);
    addResult(all, "unclaimed", Result.Signal.UNCLAIMED);
    addResult(all, "done", Outcome.done());
    addResult(all, "judged", JUDGED);
    addResult(all, "snoozed", Outcome.snoozed(500));
    addResult(all, "killed", Outcome.killed(Failure.of("no")));
    addRequests(all);
    addReplies(all);
    return Collections.unmodifiableMap(all);
  }

  private void addTraced(Map<String, Sample> all) {
    if (worker.protocol() != Versioned.FIRST) {
      JobView traced =
          new JobView(
              ID,
              POLICY,
              Status.IN_FLIGHT,
              0,
              0,
              1,
              true,
              JOB.times(),
              null,
              List.of(),
              JOB.payload(),
              null,
              Traceparents.of(new Traceparent(1, -2, 3, (byte) 1)));
      Mail mail =
          new Mail.Delivery(
              worker, 1, 5, 77, List.of(new Mail.Leased(6, false, 88, traced, false, 0)));
      all.put("delivery-traced", new Sample(Frame.DELIVERY, mail, mail.encode()));
    }
  }

  private void addRouted(Map<String, Sample> all) {
    for (String enqueue :
        Stream.concat(StoredJobs.ENQUEUES.stream().limit(7), StoredJobs.SINCE_SECOND.stream())
            .toList()) {
      byte[] text = OneShard.utf8(enqueue);
      ValidEnqueue valid = EnqueueParser.parse(text, 0, text.length, START);
      Routed routed = new Routed(new Routed.Source(2, 300, 0, START), ID.serial(), caller, valid);
      all.put(
          "routed-" + valid.policy().queue(),
          new Sample(Frame.ROUTED, List.of(routed), route(enqueue, 1, 2, 300).value()));
    }
  }

  private static void addResult(Map<String, Sample> all, String name, Result.Report report) {
    Result.encode(
        List.of(new Result(ID, 1, report)),
        (results, bytes) -> all.put("result-" + name, new Sample(Frame.RESULTS, results, bytes)));
  }

  private void addRequests(Map<String, Sample> all) {
    long serial = ID.serial();
    for (Command command :
        List.of(
            new Command.Get(serial),
            new Command.Errors(serial),
            new Command.Delete(serial),
            new Command.Retry(serial),
            new Command.Finish(serial, 1, JUDGED),
            new Command.Pause("q", true),
            new Command.Overview(),
            new Command.Patch(serial, PATCH),
            new Command.PatchAll(FILTER, PATCH, 4, 5),
            new Command.Aside(Command.Aside.Verb.REPLAY, serial),
            new Command.Tenants("q"),
            new Command.Cron(new CronCommand.PutGroup("yearly", StoredJobs.SCHEDULE)),
            new Command.RankJobs(
                FILTER, new Ranking(true, true, new Rank(START, ID), 26, "boom", true), 4),
            new Command.Resends(List.of("0-1-2")),
            new Command.MarkResend("0-1-2", 3, new Resend(START, ID)),
            new Command.PayloadsInUse(List.of("p")),
            new Command.ListJobs(FILTER, 4, false, 50, true),
            new Command.Sweep(Command.Sweep.Action.DELETE, FILTER, 4, Long.MAX_VALUE))) {
      Request request = new Request(caller, 30_000, command);
      all.put("request-" + name(command), new Sample(Frame.REQUEST, request, request.encode()));
    }
    Criteria criteria =
        new Criteria("s", "c", ".a", "te", "b", "o", "u", new Range(1, 2), new Range(3, 4));
    Request search =
        new Request(caller, 30_000, new Command.ListJobs(FILTER.with(criteria), 4, true, 0, false));
    all.put("search", new Sample(Frame.REQUEST, search, search.encode()));
  }

  private void addReplies(Map<String, Sample> all) {
    QueueView queue =
        new QueueView(
            "q",
            true,
            new long[] {1, 2, 3, 4, 5},
            new long[] {6, 7, 8, 9, 10},
            11,
            0,
            new QueueView.Flow(12, 13, 14, 15),
            null,
            0);
    QueueView blocked =
        new QueueView("q", false, queue.jobs(), queue.items(), 11, 16, queue.flow(), null, 0);
    Reply late = new Reply(caller, new Answer.Queues(List.of(blocked), 17));
    all.put("late-queues", new Sample(Frame.REPLY, late, late.encode()));
    Reply found = new Reply(caller, new Answer.Page(List.of(), 5, new Scanned(4, 3, 2, 1)));
    all.put("scanned-page", new Sample(Frame.REPLY, found, found.encode()));
    PauseState pause = new PauseState(true, 18, 19);
    EntryView entry = new EntryView(StoredJobs.SCHEDULE.entries().get(0), pause, 20, 21);
    for (Answer answer :
        List.of(
            new Answer.Accepted(JOB, true, false),
            Answer.Refused.of(new Refusal(Refusal.Kind.JQ, "batch", "cannot run")),
            new Answer.Found(JOB),
            new Answer.NotFound(),
            new Answer.Done(),
            new Answer.Conflict("busy"),
            new Answer.History(List.of(new ErrorView(1, FAILURE, 2, 3))),
            new Answer.Page(List.of(JOB), Answer.FINISHED),
            new Answer.Tally(1, 2, 3),
            new Answer.Queues(List.of(queue), 0),
            new Answer.AsideRecords(List.of(new AsideView(ID, START, "t", 3, "1 enqueue", "boom"))),
            new Answer.Tenants(
                List.of(new TenantView("t", 1, 2, 3, START, 4, WaitReason.THROTTLE))),
            new Answer.PayloadsInUse(List.of("p")),
            new Answer.Crons(List.of(new GroupView("yearly", "UTC", pause, List.of(entry))), true),
            new Answer.Ranked(
                List.of(new Rank(START, ID)),
                List.of(new Ranking.Group("boom", 2, START)),
                4,
                new Scanned(5, 2, 0, 0)),
            new Answer.Resends(List.of(new Resend(START, ID), Resend.NONE)),
            new Answer.Behind(1_500))) {
      if (caller.protocol() == Versioned.FIRST
          && (answer instanceof Answer.AsideRecords
              || answer instanceof Answer.PayloadsInUse
              || answer instanceof Answer.Tenants
              || answer instanceof Answer.Crons
              || answer instanceof Answer.Ranked
              || answer instanceof Answer.Resends
              || answer instanceof Answer.Behind)) {
        continue;
      }
      Reply reply = new Reply(caller, answer);
      all.put("reply-" + name(answer), new Sample(Frame.REPLY, reply, reply.encode()));
    }
  }

  private static String name(Object message) {
    return message.getClass().getSimpleName().toLowerCase(Locale.ROOT);
  }

  private static BitSet bits(long word) {
    return BitSet.valueOf(new long[] {word});
  }
}
