package dev.sheaf.bench.internal.measure;

import static java.util.Objects.requireNonNull;

import dev.sheaf.bench.internal.rig.ContenderRun;
import dev.sheaf.engine.internal.dispatch.Dispatcher;
import dev.sheaf.engine.internal.dispatch.Grant;
import dev.sheaf.engine.internal.dispatch.Lane;
import dev.sheaf.engine.internal.dispatch.Offer;
import dev.sheaf.engine.internal.stage.Events;
import dev.sheaf.engine.internal.stage.Input;
import dev.sheaf.engine.internal.stage.Layout;
import dev.sheaf.engine.internal.stage.Outlet;
import dev.sheaf.protocol.internal.config.Configuration;
import dev.sheaf.protocol.internal.wire.Topics;
import dev.sheaf.protocol.internal.wire.WorkRequest;
import dev.sheaf.protocol.internal.wire.WorkerId;
import dev.sheaf.streamapp.internal.topology.StreamsSettings;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The real dispatcher, with no Kafka, between 64 shards that never run out of jobs and 1,000
 * workers of 8 slots. Time is simulated, in the service's ticks of 2 ms, and a message takes one
 * step. Only the dispatcher's own CPU time is counted, decoding and encoding included.
 */
public final class DispatcherLoad implements Outlet {
  private static final int SHARDS = 64;
  private static final int WORKERS = 1_000;
  private static final int SLOTS = 8;
  private static final long STEP_MS = StreamsSettings.TICK.toMillis();
  private static final String QUEUE = "push";

  private static final class Member {
    final PriorityQueue<Long> runEnds = new PriorityQueue<>();
    final Map<Integer, Long> seenGrants = new HashMap<>();
    boolean changed = true;
    long leasedAt;
  }

  private record Sent(int shard, byte[] grant) {}

  private final Topics topics = new Topics("bench");
  private final SplittableRandom random = new SplittableRandom(1);
  private final List<Member> members = Stream.generate(Member::new).limit(WORKERS).toList();
  private final long[] lastGrant = new long[SHARDS];
  private final long[] taken = new long[SHARDS];
  private final List<Sent> sent = new ArrayList<>();
  private final long jobMs;
  private final Dispatcher dispatcher;
  private long now = 1_800_000_000_000L;
  private long cpuNanos;
  private long messages;
  private long jobs;

  private DispatcherLoad(long jobMs) {
    this.jobMs = jobMs;
    dispatcher = new Dispatcher(new Layout(topics, SHARDS, Set.of()), this, Events.IGNORED, now);
  }

  public static void measure(ContenderRun run, Duration job) throws Exception {
    DispatcherLoad load = new DispatcherLoad(job.toMillis());
    int seconds = run.scaled(10);
    load.advance(2);
    load.cpuNanos = 0;
    load.messages = 0;
    load.jobs = 0;
    run.profiled(() -> load.advance(seconds));
    run.report(load.cpuNanos / 1e7 / seconds);
    String name = run.key().replace("_cpu_pct", "");
    run.figures().add(name + "_jobs", (double) load.jobs / seconds);
    run.figures().add(name + "_messages", (double) load.messages / seconds);
  }

  @Override
  public void send(String topic, int partition, byte @Nullable [] key, byte @Nullable [] value) {
    sent.add(new Sent(partition, requireNonNull(value)));
  }

  @Override
  public boolean exists(String topic, int partition) {
    return true;
  }

  @Override
  public Configuration configuration() {
    return Configuration.NONE;
  }

  @Override
  public long foldedUpTo() {
    return 0;
  }

  @Override
  public void needMailboxes(String pool, int count) {}

  private void advance(int seconds) {
    for (long end = now + seconds * 1_000L; now < end; now += STEP_MS) {
      deliver();
      List<Input> inputs = new ArrayList<>();
      IntStream.range(0, SHARDS)
          .filter(shard -> (now + shard * STEP_MS) % WorkRequest.MIN_GAP_MS == 0)
          .forEach(shard -> inputs.add(input(topics.offers(), offer(shard).encode())));
      IntStream.range(0, WORKERS)
          .forEach(
              number ->
                  lease(number)
                      .ifPresent(lease -> inputs.add(input(topics.leases(), lease.encode()))));
      long before = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
      inputs.forEach(input -> dispatcher.receive(input, now));
      dispatcher.tick(now);
      dispatcher.beforeCommit(now);
      cpuNanos += ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() - before;
      messages += inputs.size() + sent.size();
    }
  }

  private void deliver() {
    for (Sent message : sent) {
      Grant grant = Grant.decode(message.grant);
      Member member = members.get((int) grant.worker().process());
      for (int i = 0; i < grant.count(); i++) {
        member.runEnds.add(now + random.nextLong(jobMs / 2, jobMs * 3 / 2));
      }
      if (member.runEnds.size() > SLOTS) {
        throw new IllegalStateException("a worker was granted more jobs than it has slots");
      }
      member.seenGrants.put(message.shard, grant.id());
      member.changed = true;
      lastGrant[message.shard] = grant.id();
      taken[message.shard] += grant.count();
      jobs += grant.count();
    }
    sent.clear();
  }

  private Offer offer(int shard) {
    List<Offer.Mark> marks =
        IntStream.iterate(0, rank -> rank <= 16_384, rank -> rank < 8 ? rank + 1 : 2 * rank)
            .mapToObj(rank -> new Offer.Mark(rank, taken[shard] + rank, taken[shard] + rank))
            .toList();
    return new Offer(
        shard,
        lastGrant[shard],
        List.of(
            new Offer.Supply(
                QUEUE,
                false,
                List.of(new Offer.Ready(Lane.PLAIN, marks)),
                0,
                new Offer.Activity(0, 0, 0, 0, 0),
                0,
                null)),
        Offer.Intake.PROMPT,
        0,
        0);
  }

  private Optional<WorkRequest> lease(int number) {
    Member member = members.get(number);
    member.changed |= member.runEnds.removeIf(end -> end <= now);
    if (now - member.leasedAt < (member.changed ? WorkRequest.MIN_GAP_MS : WorkRequest.REPEAT_MS)) {
      return Optional.empty();
    }
    member.changed = false;
    member.leasedAt = now;
    return Optional.of(
        new WorkRequest(
            new WorkerId(number, 0),
            Topics.DEFAULT_POOL,
            number,
            List.of(QUEUE),
            SLOTS,
            SLOTS - member.runEnds.size(),
            0,
            now,
            false,
            member.seenGrants,
            0,
            0));
  }

  private Input input(String topic, byte[] value) {
    return new Input(topic, 0, 0, now, value, null);
  }
}
