package dev.sheaf.proof.sim;

import dev.sheaf.engine.internal.stage.Input;
import dev.sheaf.proof.check.Check;
import dev.sheaf.proof.check.History;
import dev.sheaf.protocol.internal.wire.Answer;
import dev.sheaf.protocol.internal.wire.AsideView;
import dev.sheaf.protocol.internal.wire.Caller;
import dev.sheaf.protocol.internal.wire.Command;
import dev.sheaf.protocol.internal.wire.Frame;
import dev.sheaf.protocol.internal.wire.JobFilter;
import dev.sheaf.protocol.internal.wire.JobId;
import dev.sheaf.protocol.internal.wire.JobView;
import dev.sheaf.protocol.internal.wire.Mail;
import dev.sheaf.protocol.internal.wire.Reply;
import dev.sheaf.protocol.internal.wire.Request;
import dev.sheaf.protocol.internal.wire.Status;
import dev.sheaf.protocol.internal.wire.Topics;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Pauses, deletes, patches, retries and replays by hand. To learn what a command affects it sends a
 * read just before, which the shard answers with nothing in between.
 */
final class Operator {
  private static final long CLIENT = 2;
  private static final long TIMEOUT_MS = 10_000;

  final Patcher patcher;
  int replays;

  private final SimulatedCluster cluster;
  private final Timeline time;
  private final History history;
  private final List<JobId> known;
  private final List<Consumer<Answer>> calls = new ArrayList<>();
  private final Set<String> paused = new HashSet<>();
  private final List<Partition.Entry> unsent = new ArrayList<>();

  Operator(SimulatedCluster cluster, History history, List<JobId> known) {
    this.cluster = cluster;
    this.time = cluster.time;
    this.history = history;
    this.known = known;
    this.patcher = new Patcher(cluster, history, this::ask);
    cluster.broker.observe(this::observe);
  }

  void act() {
    if (cluster.broker.isDown() || known.isEmpty()) {
      return;
    }
    JobId job = known.get(Math.max(0, known.size() - time.between(1, 20)));
    Command read = new Command.Get(job.serial());
    if (time.chance(0.5)) {
      patcher.patchOne(known.get(Math.max(0, known.size() - time.between(1, 10))));
    } else if (time.chance(0.5)) {
      patcher.patchMany(job);
    }
    JobFilter dead = new JobFilter(null, null, null, Set.of(Status.DEAD));
    JobFilter bulk = new JobFilter(null, null, Set.of(Workload.BULK_TYPE), null);
    switch (time.between(0, 9)) {
      case 0, 1, 2 -> {
        ask(job.shard(), read, answer -> jobsIn(answer).forEach(this::deleted));
        ask(job.shard(), new Command.Delete(job.serial()), answer -> {});
      }
      case 3, 4 -> retry(job);
      case 5, 6 ->
          ask(
              job.shard(),
              new Command.ListJobs(dead, 0, false, 3, false),
              answer -> jobsIn(answer).forEach(found -> retry(found.id())));
      case 7 -> sweep(job.shard(), Command.Sweep.Action.DELETE, bulk, this::deleted);
      case 8 -> sweep(job.shard(), Command.Sweep.Action.RETRY, bulk, this::retried);
      default -> {
        String queue = time.pick(List.of("a", "b", SimulatedCluster.DIRECT_QUEUE));
        pause(queue, true);
        time.after(time.between(100, 6_000), () -> pause(queue, false));
      }
    }
  }

  /** Replays what is set aside. A message of a newer format never applies, and is deleted. */
  void replayAll() {
    for (int shard = 0; shard < cluster.shards.size(); shard++) {
      ask(
          shard,
          new Command.Aside(Command.Aside.Verb.LIST, 0),
          answer -> {
            if (answer instanceof Answer.AsideRecords kept) {
              kept.records().forEach(this::replay);
            }
          });
    }
  }

  private void replay(AsideView record) {
    Command.Aside.Verb verb =
        record.error().contains("format version")
            ? Command.Aside.Verb.DELETE
            : Command.Aside.Verb.REPLAY;
    ask(
        record.id().shard(),
        new Command.Aside(verb, record.id().serial()),
        answer ->
            replays += answer instanceof Answer.Done && verb == Command.Aside.Verb.REPLAY ? 1 : 0);
  }

  /** A resume may have timed out, so it is repeated until no queue is paused. */
  void resumeAll() {
    if (!paused.isEmpty()) {
      List.of("a", "b", SimulatedCluster.DIRECT_QUEUE).forEach(queue -> pause(queue, false));
    }
  }

  private void retry(JobId job) {
    ask(
        job.shard(),
        new Command.Retry(job.serial()),
        answer -> jobsIn(answer).forEach(this::retried));
  }

  private void sweep(
      int shard, Command.Sweep.Action action, JobFilter filter, Consumer<JobView> affected) {
    ask(
        shard,
        new Command.ListJobs(filter, 0, false, 2_000, true),
        answer -> jobsIn(answer).forEach(affected));
    ask(shard, new Command.Sweep(action, filter, 0, Long.MAX_VALUE), answer -> {});
  }

  private void pause(String queue, boolean pause) {
    for (int shard = 0; shard < cluster.shards.size(); shard++) {
      String place = shard + queue;
      ask(
          shard,
          new Command.Pause(queue, pause),
          answer -> {
            paused.remove(place);
            if (pause) {
              paused.add(place);
            }
          });
    }
  }

  private void retried(JobView job) {
    history.retried(job.id().toString());
    patcher.retried(job.id());
  }

  private void deleted(JobView job) {
    history.deleted(History.itemsOf(job));
  }

  private void ask(int shard, Command command, Consumer<Answer> then) {
    Request request = new Request(new Caller(CLIENT, calls.size()), TIMEOUT_MS, command);
    calls.add(then);
    unsent.add(cluster.broker.write(cluster.topics.commands(), shard, request.encode(), null));
    time.after(0, this::flush);
  }

  /** Commands that were written together become visible together. */
  private void flush() {
    List<Partition.Entry> written = List.copyOf(unsent);
    unsent.clear();
    cluster.broker.commit(written);
  }

  private void observe(Input record) {
    if (record.topic().equals(cluster.topics.replies())) {
      Reply reply = Reply.decode(record.value());
      if (reply.caller().client() == CLIENT) {
        calls.get((int) reply.caller().call()).accept(reply.answer());
      }
    } else if (Frame.DELIVERY.labels(record.value())
        && record.topic().equals(cluster.topics.batches(Topics.DEFAULT_POOL))) {
      Mail.Delivery delivery = (Mail.Delivery) Mail.decode(record.value());
      for (Mail.Leased leased : delivery.jobs()) {
        patcher.delivered(leased.job());
        Check.NOT_EARLY.require(
            !paused.contains(delivery.shard() + leased.job().policy().queue()),
            "job %s left a paused queue",
            leased.job().id());
      }
    }
  }

  private static List<JobView> jobsIn(Answer answer) {
    if (answer instanceof Answer.Found found) {
      return List.of(found.job());
    }
    return answer instanceof Answer.Page page ? page.jobs() : List.of();
  }
}
