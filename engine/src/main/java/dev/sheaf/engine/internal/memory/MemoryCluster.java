package dev.sheaf.engine.internal.memory;

import static java.util.Objects.requireNonNull;

import dev.sheaf.engine.internal.dispatch.Dispatcher;
import dev.sheaf.engine.internal.route.Router;
import dev.sheaf.engine.internal.shard.Shard;
import dev.sheaf.engine.internal.shard.ShardSetting;
import dev.sheaf.engine.internal.shard.state.CacheBudget;
import dev.sheaf.engine.internal.shard.state.Census;
import dev.sheaf.engine.internal.stage.Events;
import dev.sheaf.engine.internal.stage.Input;
import dev.sheaf.engine.internal.stage.Layout;
import dev.sheaf.engine.internal.stage.Outlet;
import dev.sheaf.engine.internal.stage.Stage;
import dev.sheaf.protocol.internal.config.Configuration;
import dev.sheaf.protocol.internal.wire.Caller;
import dev.sheaf.protocol.internal.wire.Frame;
import dev.sheaf.protocol.internal.wire.JobId;
import dev.sheaf.protocol.internal.wire.Mail;
import dev.sheaf.protocol.internal.wire.Result;
import dev.sheaf.protocol.internal.wire.Topics;
import dev.sheaf.protocol.internal.wire.WorkRequest;
import dev.sheaf.protocol.internal.wire.WorkerId;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The real router, shards and dispatcher on one thread, with a clock that only {@link #advance}
 * moves. Every record is delivered at once and in order, and no transaction aborts.
 */
public final class MemoryCluster implements Outlet {
  private static final long CACHE_BYTES = 16 << 20;

  /** Below the gap that a shard takes for an outage. */
  private static final long STEP_MS = 1_000;

  /** How many times one move of the clock may stop for ticks. */
  private static final int MOST_STOPS = 100_000;

  private final Layout layout;
  private final Events events;
  private final Topics topics = new Topics("sheaf");
  private List<MemoryStore> stores;
  private final List<Shard> shards = new ArrayList<>();
  private Router router;
  private final ArrayDeque<Input> inTransit = new ArrayDeque<>();
  private final Map<String, List<byte[]>> written = new HashMap<>();

  private final Set<String> ownTopics =
      Set.of(topics.enqueue(), topics.routed(), topics.results(), topics.offers(), topics.grants());
  private Dispatcher dispatcher;
  private final Map<Integer, Long> seenGrants = new HashMap<>();
  private Configuration configuration = Configuration.NONE;
  private long offset;
  private long now;

  public MemoryCluster(int shardCount, Set<String> directQueues, Events events, long now) {
    this.layout = new Layout(topics, shardCount, Set.copyOf(directQueues));
    this.events = events;
    reset(now);
  }

  /** Forgets everything, and starts again at this time. */
  public void reset(long start) {
    now = start;
    configuration = Configuration.NONE;
    inTransit.clear();
    written.clear();
    seenGrants.clear();
    stores = Stream.generate(MemoryStore::new).limit(layout.shards()).toList();
    router = new Router(layout, this, events);
    // As if it had run for ever, so that every rate starts with its burst.
    dispatcher = new Dispatcher(layout, this, events, 1);
    restart();
  }

  public long now() {
    return now;
  }

  public Layout layout() {
    return layout;
  }

  public List<MemoryStore> stores() {
    return stores;
  }

  /** Makes every shard anew from its store, as after a crash. */
  public void restart() {
    shards.clear();
    CacheBudget cache = new CacheBudget(CACHE_BYTES * stores.size(), stores.size());
    for (int shard = 0; shard < stores.size(); shard++) {
      census(stores.get(shard));
      shards.add(
          new Shard(new ShardSetting(shard, layout, stores.get(shard), this, events, cache), now));
    }
  }

  /** There is no other copy to restore it from, so a store of release 0.1.0 is taken as it is. */
  private void census(MemoryStore store) {
    if (new Census(store, stores.size(), false).finish() == Census.Finding.DOUBTFUL) {
      new Census(store, stores.size(), true).finish();
    }
  }

  /** Appends a record, and lets the service do all that follows from it. */
  public void produce(String topic, int partition, byte[] value, @Nullable Caller caller) {
    inTransit.add(new Input(topic, partition, offset++, now, value, caller));
    settle();
  }

  /** Removes and returns what has been written to a topic that the service does not read. */
  public List<byte[]> drain(String topic) {
    return Objects.requireNonNullElse(written.remove(topic), List.of());
  }

  /**
   * Moves the clock, which stops at each tick of a schedule. The last minute passes second by
   * second, so that leases can lapse in it.
   */
  public void advance(long millis) {
    advance(millis, List.of());
  }

  /** Moves the clock at once, which a shard takes for an outage. */
  public void skip(long millis) {
    now += millis;
    settle();
  }

  /** Like {@link #advance(long)}, while a worker renews these leases. */
  public void advance(long millis, Collection<Mail.Leased> running) {
    long end = now + millis;
    long lastMinute = end - 60 * STEP_MS;
    int stops = 0;
    settle();
    do {
      running.forEach(leased -> report(leased, Result.Signal.RUNNING));
      long wanted = now < lastMinute ? lastMinute : Math.min(end, now + STEP_MS);
      long tickAt = shards.stream().mapToLong(Shard::nextTickAt).min().orElseThrow();
      // A tick that is past belongs to a shard whose schedules rest after a failure.
      now = tickAt > now ? Math.min(wanted, tickAt) : wanted;
      settle();
      if (now < wanted && ++stops == MOST_STOPS) {
        throw new IllegalStateException(
            "schedules have ticked at %d different times, and the clock stops at %s; move it by less"
                .formatted(MOST_STOPS, Instant.ofEpochMilli(now)));
      }
    } while (now < end);
  }

  @Override
  public void send(String topic, int partition, byte @Nullable [] key, byte @Nullable [] value) {
    if (value == null) {
      // What drain gives for a tombstone is its key.
      written.computeIfAbsent(topic, unused -> new ArrayList<>()).add(requireNonNull(key));
      return;
    }
    if (value.length > Frame.MAX_RECORD_BYTES) {
      throw new IllegalStateException(
          "a record of " + value.length + " bytes is too large for " + topic);
    }
    if (ownTopics.contains(topic)) {
      inTransit.add(new Input(topic, Math.max(0, partition), offset++, now, value, null));
    } else {
      written.computeIfAbsent(topic, unused -> new ArrayList<>()).add(value);
    }
  }

  @Override
  public boolean exists(String topic, int partition) {
    return true;
  }

  @Override
  public void needMailboxes(String pool, int members) {}

  @Override
  public Configuration configuration() {
    return configuration;
  }

  @Override
  public long foldedUpTo() {
    return inTransit.isEmpty() ? now : 0;
  }

  /**
   * Leases the job of these queues (none for all) that a worker with one free slot would get now.
   */
  public Mail.@Nullable Leased lease(Collection<String> queues) {
    // A grant that its shard could not fill, as after a failure there, leaves the others to try.
    for (int tries = 0; tries <= shards.size(); tries++) {
      ask(queues, 1);
      ask(queues, 0);
      List<byte[]> mail = drain(topics.batches(Topics.DEFAULT_POOL));
      if (mail.isEmpty()) {
        break;
      }
      Mail.Delivery delivery = (Mail.Delivery) Mail.decode(mail.get(0));
      seenGrants.put(delivery.shard(), delivery.grant());
      if (!delivery.jobs().isEmpty()) {
        return delivery.jobs().get(0);
      }
    }
    return null;
  }

  public void configure(Configuration changed) {
    configuration = changed;
    settle();
  }

  public void report(Mail.Leased leased, Result.Report report) {
    JobId id = leased.job().id();
    Result.encode(
        List.of(new Result(id, leased.token(), report)),
        (part, record) -> produce(topics.results(), id.shard(), record, null));
  }

  private void ask(Collection<String> queues, int jobs) {
    WorkRequest request =
        new WorkRequest(
            new WorkerId(1, 0),
            Topics.DEFAULT_POOL,
            0,
            List.copyOf(queues),
            1,
            jobs,
            0,
            now,
            false,
            seenGrants,
            jobs,
            0);
    produce(topics.leases(), 0, request.encode(), null);
  }

  private Stage readerOf(Input input) {
    String topic = input.topic();
    if (topic.equals(topics.offers()) || topic.equals(topics.leases())) {
      return dispatcher;
    }
    return topic.equals(topics.enqueue()) ? router : shards.get(input.partition());
  }

  private void settle() {
    boolean busy;
    do {
      for (Input input = inTransit.poll(); input != null; input = inTransit.poll()) {
        readerOf(input).receive(input, now);
      }
      router.beforeCommit(now);
      busy = false;
      for (Shard shard : shards) {
        busy |= shard.tick(now);
        shard.offerNow(now);
      }
      if (!busy && inTransit.isEmpty()) {
        dispatcher.beforeCommit(now);
      }
    } while (busy || !inTransit.isEmpty());
  }
}
