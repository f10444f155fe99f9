package dev.sheaf.proof.sim;

import dev.sheaf.engine.internal.stage.Input;
import dev.sheaf.proof.check.Check;
import dev.sheaf.proof.check.History;
import dev.sheaf.protocol.internal.cron.CronCommand;
import dev.sheaf.protocol.internal.cron.EntryDefinition;
import dev.sheaf.protocol.internal.cron.GroupDefinition;
import dev.sheaf.protocol.internal.cron.GroupView;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.wire.Answer;
import dev.sheaf.protocol.internal.wire.Caller;
import dev.sheaf.protocol.internal.wire.Command;
import dev.sheaf.protocol.internal.wire.Out;
import dev.sheaf.protocol.internal.wire.Reply;
import dev.sheaf.protocol.internal.wire.Request;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Puts groups of schedules, again and again, and checks their ticks as they are committed. Most
 * entries tick once in a run and carry an item, which the other checks then follow. One in each
 * group ticks every two seconds.
 */
final class Timetable {
  private static final long CLIENT = 14;
  private static final long FIRST_ITEM = 900_000;
  private static final String TYPE = "tick";
  private static final int GROUPS = 2;
  private static final int LAST_SECOND = 28;
  private static final long LAST_TICK = Timeline.START + 1_000L * LAST_SECOND;

  /** The rest of an expression that stays within the run's first minute. */
  private static final String FIRST_MINUTE = " 0 8 15 JAN *";

  private static final String OFTEN = "often";

  /** The faults that neither stop a shard, nor hold it up, nor move its clock. */
  private static final Set<Fault> NO_OUTAGE =
      EnumSet.complementOf(
          EnumSet.of(
              Fault.ABORTED_COMMITS,
              Fault.INSTANCE_CRASH,
              Fault.INSTANCE_PAUSE,
              Fault.RESTART,
              Fault.LOST_OFFSETS,
              Fault.BROKER_OUTAGE,
              Fault.CLOCK_JUMP,
              Fault.STALE_STATE));

  private final SimulatedCluster cluster;
  private final History history;
  private final Set<Fault> faults;
  private final List<GroupDefinition> groups = new ArrayList<>();

  /** By job: its first tick, as the first answer gave it, unless it is paused or came too late. */
  private final Map<String, Long> firstTicks = new HashMap<>();

  private final Set<String> answered = new HashSet<>();
  private final Map<String, Long> enqueued = new HashMap<>();

  Timetable(SimulatedCluster cluster, History history, Set<Fault> faults) {
    this.cluster = cluster;
    this.history = history;
    this.faults = faults;
    for (int group = 0; group < GROUPS; group++) {
      List<EntryDefinition> entries = new ArrayList<>();
      entries.add(entry(OFTEN, "0-" + LAST_SECOND + "/2", false, group, ""));
      for (int i = 0; i < 5; i++) {
        String second = String.valueOf(cluster.time.between(2, LAST_SECOND));
        entries.add(entry("once" + i, second, i == 0, group, "" + (FIRST_ITEM + 10L * group + i)));
      }
      groups.add(new GroupDefinition(null, null, entries));
    }
    cluster.broker.observe(this::observe);
  }

  /** As an application does at each start. */
  void put() {
    int group = cluster.time.between(0, GROUPS - 1);
    Command put = new Command.Cron(new CronCommand.PutGroup("g" + group, groups.get(group)));
    if (!cluster.broker.isDown()) {
      cluster.broker.produce(
          cluster.topics.commands(),
          CronCommand.shardOf("g" + group, cluster.shards.size()),
          new Request(new Caller(CLIENT, 0), 10_000, put).encode());
    }
  }

  /** Whether the shards have read every put, and have no tick of this run left. */
  boolean isOver() {
    byte[] end = new Out().number('Z').fixed(LAST_TICK + 1).toBytes();
    return cluster.broker.partitions(cluster.topics.commands()).stream()
            .allMatch(Partition::isConsumed)
        && cluster.shards.stream()
            .allMatch(shard -> shard.written.committed().subMap(new byte[] {'Z'}, end).isEmpty());
  }

  /** An outage may merge an entry's ticks, but never loses the last of them. */
  void check() {
    firstTicks.forEach(
        (job, first) -> {
          long least = NO_OUTAGE.containsAll(faults) ? ticks(job) : 1;
          long count = enqueued.getOrDefault(job, 0L);
          Check.TICKS.require(
              count >= least, "%s was enqueued %d times, not %d", job, count, least);
        });
  }

  private void observe(Input record) {
    if (record.topic().equals(cluster.topics.enqueue())) {
      String job = new String(record.value(), StandardCharsets.UTF_8);
      if (job.startsWith("{\"type\":\"" + TYPE + "\"")) {
        ticked(job);
      }
    } else if (record.topic().equals(cluster.topics.replies())) {
      Reply reply = Reply.decode(record.value());
      if (reply.caller().client() == CLIENT) {
        Check.TICKS.require(reply.answer() instanceof Answer.Crons, "a put got %s", reply.answer());
        noteFirstAnswer(((Answer.Crons) reply.answer()).groups().get(0));
      }
    }
  }

  private void noteFirstAnswer(GroupView group) {
    if (answered.add(group.name())) {
      group.entries().stream()
          .filter(entry -> !entry.pause().paused() && entry.nextAt() <= LAST_TICK)
          .forEach(entry -> firstTicks.put(entry.definition().job(), entry.nextAt()));
    }
  }

  private void ticked(String job) {
    long count = enqueued.merge(job, 1L, Long::sum);
    Check.TICKS.require(
        count <= ticks(job), "%s has %d ticks, and was enqueued %d times", job, ticks(job), count);
    Check.TICKS.require(
        faults.contains(Fault.CLOCK_JUMP)
            || cluster.time.now() >= firstTicks.get(job) + 2_000 * (count - 1),
        "%s was enqueued before its tick",
        job);
    history.accepted(Json.read(job));
  }

  private long ticks(String job) {
    Long first = firstTicks.get(job);
    if (first == null) {
      return 0;
    }
    return job.contains(OFTEN) ? (LAST_TICK - first) / 2_000 + 1 : 1;
  }

  private static EntryDefinition entry(
      String name, String seconds, boolean paused, int group, String item) {
    String job =
        "{\"type\":\"%s\",\"queue\":\"%s\",\"payload\":{\"of\":\"%s %d\",\"ids\":[%s]}}"
            .formatted(TYPE, SimulatedCluster.DIRECT_QUEUE, name, group, item);
    return new EntryDefinition(name, seconds + FIRST_MINUTE, null, paused, job);
  }
}
