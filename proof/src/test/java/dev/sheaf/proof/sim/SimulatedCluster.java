package dev.sheaf.proof.sim;

import dev.sheaf.engine.internal.dispatch.Dispatcher;
import dev.sheaf.engine.internal.route.Router;
import dev.sheaf.engine.internal.shard.ShardSetting;
import dev.sheaf.engine.internal.shard.StartingShard;
import dev.sheaf.engine.internal.shard.journal.JournalledStage;
import dev.sheaf.engine.internal.shard.journal.JournalledStore;
import dev.sheaf.engine.internal.shard.state.CacheBudget;
import dev.sheaf.engine.internal.shard.state.Census;
import dev.sheaf.engine.internal.stage.Layout;
import dev.sheaf.engine.internal.stage.Stage;
import dev.sheaf.engine.internal.stage.Store;
import dev.sheaf.proof.check.StoredShard;
import dev.sheaf.protocol.internal.config.Configuration;
import dev.sheaf.protocol.internal.wire.Topics;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The real routers, shards and dispatcher on simulated instances, with one pool of workers. */
final class SimulatedCluster {
  static final String DIRECT_QUEUE = "direct";
  static final int ENQUEUE_PARTITIONS = 2;

  /** How large and how fast a cluster is. */
  record Shape(int shards, int instances, long hopMs, long cacheBytes) {}

  final Timeline time;
  final Shape shape;
  final Broker broker;
  final Topics topics;
  final Bug bug;
  final Pool pool;
  final Throwing throwing;
  final List<SimulatedInstance> instances = new ArrayList<>();
  final List<Task> shards = new ArrayList<>();
  final List<Task> tasks = new ArrayList<>();

  /** The chance that a commit fails. */
  double abortChance;

  /** A real stream thread wakes every few milliseconds, which is costly to simulate. */
  long idleTickMs = 100;

  int discardedCopies;
  Configuration configuration = Configuration.NONE;

  private final Task dispatcher;
  private long foldedUpTo;
  private long lookedAt;

  SimulatedCluster(Timeline time, Shape shape, Bug bug) {
    this.time = time;
    this.shape = shape;
    this.bug = bug;
    throwing = new Throwing(time);
    broker = new Broker(time, shape.hopMs);
    topics = broker.topics;
    pool = new Pool(time, broker);
    Layout layout = new Layout(topics, shape.shards, Set.of(DIRECT_QUEUE));
    Stream.of(
            topics.replies(),
            topics.dead(),
            topics.rejected(),
            topics.chunks(),
            topics.direct(DIRECT_QUEUE))
        .forEach(topic -> broker.partition(topic, shape.shards - 1));
    for (int i = 0; i < ENQUEUE_PARTITIONS; i++) {
      tasks.add(
          new Task(
              inputs(i, topics.enqueue()),
              (task, outlet, now) -> new Router(layout, outlet, throwing, throwing::around)));
    }
    for (int i = 0; i < shape.shards; i++) {
      int number = i;
      shards.add(
          new Task(
              inputs(i, topics.routed(), topics.grants(), topics.results(), topics.commands()),
              (task, instance, now) -> shard(number, layout, task, instance, now)));
    }
    dispatcher =
        new Task(
            inputs(0, topics.offers(), topics.leases()),
            (task, outlet, now) -> new Dispatcher(layout, throwing.around(outlet), throwing, now));
    tasks.addAll(shards);
    tasks.add(dispatcher);
    for (int i = 0; i < shape.instances; i++) {
      instances.add(new SimulatedInstance(this));
    }
    assignIdleTasks();
  }

  /** Gives each task that no instance runs to any of them. */
  void assignIdleTasks() {
    tasks.stream()
        .filter(task -> task.stage == null)
        .forEach(task -> time.pick(instances).run(task));
  }

  long slotsNeeded(String queue) {
    return ((Dispatcher) dispatcher.stage).figures().slotsNeeded().getOrDefault(queue, 0L);
  }

  /** Every shard's store as of its last commit. */
  List<StoredShard> stored() {
    return IntStream.range(0, shards.size())
        .mapToObj(i -> new StoredShard(i, shards.get(i).written.committed()))
        .toList();
  }

  /** Whether every enqueue so far has reached its shard, and nothing is set aside. */
  boolean hasFoldedAll() {
    return hasReadAll() && stored().stream().noneMatch(StoredShard::hasSetAside);
  }

  /** Looks once a second whether all is read. */
  long foldedUpTo() {
    if (time.now() - lookedAt >= 1_000) {
      lookedAt = time.now();
      foldedUpTo = hasReadAll() ? broker.clock() : foldedUpTo;
    }
    return bug.foldedUpTo(foldedUpTo);
  }

  private boolean hasReadAll() {
    return Stream.of(topics.enqueue(), topics.routed())
        .flatMap(topic -> broker.partitions(topic).stream())
        .allMatch(Partition::isConsumed);
  }

  private Stage shard(int number, Layout layout, Task task, SimulatedInstance instance, long now) {
    CacheBudget cache = new CacheBudget(shape.cacheBytes, 1);
    JournalledStore journalled = new JournalledStore(bug.disk(task.store), cache, now);
    Store store = bug.store(new MirroredStore(journalled, task.written));
    if (bug.trustsAnyCopy()) {
      new Census(store, layout.shards(), true).finish();
    }
    ShardSetting setting = new ShardSetting(number, layout, store, instance, throwing, cache);
    return new JournalledStage(
        new StartingShard(setting, instance.discards, task.store), journalled);
  }

  private List<Partition> inputs(int partition, String... names) {
    return Stream.of(names).map(topic -> broker.partition(topic, partition)).toList();
  }
}
