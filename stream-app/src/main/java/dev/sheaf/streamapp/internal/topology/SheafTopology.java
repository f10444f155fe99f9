package dev.sheaf.streamapp.internal.topology;

import dev.sheaf.engine.internal.dispatch.Dispatcher;
import dev.sheaf.engine.internal.route.Router;
import dev.sheaf.engine.internal.shard.ShardSetting;
import dev.sheaf.engine.internal.shard.StartingShard;
import dev.sheaf.engine.internal.shard.journal.JournalledStage;
import dev.sheaf.engine.internal.shard.journal.JournalledStore;
import dev.sheaf.engine.internal.shard.state.CacheBudget;
import dev.sheaf.engine.internal.stage.Events;
import dev.sheaf.engine.internal.stage.Layout;
import dev.sheaf.engine.internal.stage.Outlet;
import dev.sheaf.protocol.internal.wire.Topics;
import dev.sheaf.streamapp.internal.topics.ConfigCopy;
import dev.sheaf.streamapp.internal.topics.Destinations;
import dev.sheaf.streamapp.internal.topics.FoldProgress;
import dev.sheaf.streamapp.internal.topics.TopicPlan;
import dev.sheaf.streamapp.internal.valve.Inlet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.AutoOffsetReset;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.processor.StreamPartitioner;
import org.apache.kafka.streams.processor.TopicNameExtractor;
import org.apache.kafka.streams.state.Stores;

/**
 * The three stages, each a sub-topology of its own. They are joined only by topics.
 *
 * <pre>
 * enqueue                            -> router     -> routed, rejected, replies
 * routed, grants, results, commands  -> shard      -> batches.*, direct.*, offers, dead, replies,
 *                                                     chunks
 * offers, leases                     -> dispatcher -> grants
 * </pre>
 */
public final class SheafTopology {
  /** The heap for recently used jobs, which the shards of an instance share. */
  private static final long CACHE_BYTES =
      Math.min(256L << 20, Runtime.getRuntime().maxMemory() / 5);

  private final Topology topology = new Topology();
  private final Destinations destinations;
  private final FoldProgress progress;
  private final ConfigCopy config;
  private final Tasks tasks;

  private SheafTopology(
      Destinations destinations, FoldProgress progress, ConfigCopy config, Tasks tasks) {
    this.destinations = destinations;
    this.progress = progress;
    this.config = config;
    this.tasks = tasks;
  }

  /** Keep the stages' order: it numbers their tasks, which names the folders of stored state. */
  public static Topology build(
      Layout layout,
      Destinations destinations,
      FoldProgress progress,
      ConfigCopy config,
      Tasks tasks,
      Events events) {
    Topics topics = layout.topics();
    SheafTopology sheaf = new SheafTopology(destinations, progress, config, tasks);
    CacheBudget cache = new CacheBudget(CACHE_BYTES, layout.shards());
    StartingShard.Discards discards = new StartingShard.Discards();
    sheaf.add(
        "router",
        (context, outlet, now) -> new Router(layout, outlet, events),
        Map.of(topics.enqueue(), Inlet.Kind.ENQUEUE));
    sheaf.add(
        "shard",
        (context, outlet, now) -> {
          JournalledStore store =
              new JournalledStore(
                  new StreamsStore(context.getStateStore(TopicPlan.STORE)), cache, now);
          ShardSetting setting =
              new ShardSetting(context.taskId().partition(), layout, store, outlet, events, cache);
          MarkFile stale = new MarkFile(context.stateDir().toPath().resolve("stale"));
          return new JournalledStage(new StartingShard(setting, discards, stale), store);
        },
        Map.of(
            topics.routed(),
            Inlet.Kind.ROUTED,
            topics.grants(),
            Inlet.Kind.CONTROL,
            topics.results(),
            Inlet.Kind.CONTROL,
            topics.commands(),
            Inlet.Kind.CONTROL));
    sheaf.add(
        "dispatcher",
        (context, outlet, now) -> new Dispatcher(layout, outlet, events, now),
        Map.of(topics.offers(), Inlet.Kind.CONTROL, topics.leases(), Inlet.Kind.CONTROL));
    return sheaf.topology.addStateStore(
        Stores.keyValueStoreBuilder(
            Stores.persistentKeyValueStore(TopicPlan.STORE), Serdes.Bytes(), Serdes.ByteArray()),
        "shard");
  }

  // The partitioner's one abstract method is deprecated, and a lambda cannot do without it.
  @SuppressWarnings("removal")
  private void add(String name, StageProcessor.Factory factory, Map<String, Inlet.Kind> inputs) {
    String hook = name + "-commit-hook";
    TopicNameExtractor<Address, byte[]> topic = (address, value, context) -> address.topic();
    StreamPartitioner<Address, byte[]> partition =
        (unused, address, value, count) ->
            address.partition() == Outlet.BY_KEY
                ? Optional.empty()
                : Optional.of(Set.of(address.partition()));
    topology
        .addSource(
            (AutoOffsetReset) null,
            name + "-in",
            (record, time) -> Math.max(0, record.timestamp()),
            new ByteArrayDeserializer(),
            new ByteArrayDeserializer(),
            inputs.keySet().stream().sorted().toArray(String[]::new))
        .addProcessor(
            name,
            () -> new StageProcessor(hook, inputs, factory, destinations, progress, config, tasks),
            name + "-in")
        .addStateStore(CommitHook.builder(hook), name)
        .addSink(
            name + "-out",
            topic,
            (unused, address) -> address.key(),
            new ByteArraySerializer(),
            partition,
            name);
  }
}
