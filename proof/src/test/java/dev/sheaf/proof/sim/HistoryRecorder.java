package dev.sheaf.proof.sim;

import dev.sheaf.engine.internal.shard.StartingShard;
import dev.sheaf.engine.internal.shard.journal.JournalledStage;
import dev.sheaf.engine.internal.stage.Input;
import dev.sheaf.engine.internal.stage.Stage;
import dev.sheaf.proof.check.Check;
import dev.sheaf.proof.check.History;
import dev.sheaf.proof.check.Replayed;
import dev.sheaf.proof.check.StoredShard;
import dev.sheaf.proof.formats.LaterRelease;
import dev.sheaf.protocol.internal.wire.Command;
import dev.sheaf.protocol.internal.wire.Failure;
import dev.sheaf.protocol.internal.wire.Frame;
import dev.sheaf.protocol.internal.wire.JobId;
import dev.sheaf.protocol.internal.wire.JobView;
import dev.sheaf.protocol.internal.wire.Mail;
import dev.sheaf.protocol.internal.wire.Outcome;
import dev.sheaf.protocol.internal.wire.Request;
import dev.sheaf.protocol.internal.wire.Result;
import dev.sheaf.protocol.internal.wire.Topics;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;

/** Gives the history what is committed to the topics, and checks the stores as they change. */
final class HistoryRecorder {
  private static final double CHECKED_COMMITS = 0.05;

  /** Of every committed record's time, place and length: equal for equal runs. */
  long digest;

  private final SimulatedCluster cluster;
  private final History history;
  private final Set<Fault> faults;
  private final Map<JobId, Long> tokens = new HashMap<>();
  private final Map<Integer, StoredShard> lastChecked = new HashMap<>();
  private final Map<String, Consumer<Input>> byTopic;

  HistoryRecorder(SimulatedCluster cluster, History history, Set<Fault> faults) {
    this.cluster = cluster;
    this.history = history;
    this.faults = faults;
    Topics topics = cluster.topics;
    byTopic =
        Map.of(
            topics.batches(Topics.DEFAULT_POOL),
            record -> mail(record.value()),
            topics.results(),
            this::results,
            topics.commands(),
            this::command,
            topics.dead(),
            record -> history.dead(record.value()),
            topics.direct(SimulatedCluster.DIRECT_QUEUE),
            record -> history.direct(record.value()));
    cluster.broker.observe(this::observe);
    for (int i = 0; i < cluster.shards.size(); i++) {
      int shard = i;
      cluster.shards.get(i).onChange.add(() -> checkStore(shard));
    }
  }

  private void observe(Input record) {
    digest =
        digest * 31
            + Objects.hash(
                cluster.time.now(), record.topic(), record.partition(), record.value().length);
    byTopic.getOrDefault(record.topic(), unused -> {}).accept(record);
  }

  private void results(Input record) {
    if (!Arrays.equals(record.value(), LaterRelease.ofNextVersion(Frame.RESULTS))) {
      history.results(record.value());
    }
  }

  private void command(Input record) {
    if (Request.decode(record.value()).command() instanceof Command.Finish finish) {
      history.reported(
          new Result(
              new JobId(finish.serial(), record.partition()), finish.token(), finish.outcome()));
    }
  }

  private void mail(byte[] record) {
    history.mail(record);
    if (!(Mail.decode(record) instanceof Mail.Delivery delivery)) {
      return;
    }
    for (Mail.Leased leased : delivery.jobs()) {
      JobView job = leased.job();
      Check.NO_FALSE_STALL.require(
          job.stalls() == 0 || faults.stream().anyMatch(Fault::stallsJobs),
          "job %s stalled, though every worker was well",
          job.id());
      Long earlier = tokens.put(job.id(), leased.token());
      if (earlier != null && faults.contains(Fault.STALE_RESULTS)) {
        Result.Report report =
            cluster.time.pick(
                List.of(
                    Outcome.done(),
                    Outcome.killed(Failure.of("stale")),
                    Outcome.failed(Failure.of("stale")),
                    Result.Signal.HANDED_BACK));
        cluster.time.after(
            0,
            () ->
                Result.encode(
                    List.of(new Result(job.id(), earlier, report)),
                    (part, stale) ->
                        cluster.broker.produce(cluster.topics.results(), job.id().shard(), stale)));
      }
    }
  }

  private void checkStore(int number) {
    Task task = cluster.shards.get(number);
    if (task.stage.isStarted() && cluster.time.chance(CHECKED_COMMITS)) {
      NavigableMap<byte[], byte[]> written = task.written.committed();
      Replayed.check(task.store.committed(), written);
      StoredShard stored = new StoredShard(number, written).check();
      Stage stage = ((JournalledStage) task.stage).stage();
      stored.checkGauges(
          ((StartingShard) stage).shard().figures(cluster.time.now()).overview().queues(),
          cluster.shape.cacheBytes() >= 1 << 20);
      stored.checkSince(lastChecked.getOrDefault(number, stored));
      lastChecked.put(number, stored);
    }
  }
}
