package dev.sheaf.engine.internal.shard;

import dev.sheaf.engine.internal.dispatch.Grant;
import dev.sheaf.engine.internal.route.Routed;
import dev.sheaf.engine.internal.shard.state.QueueState;
import dev.sheaf.engine.internal.shard.state.TimeIndex;
import dev.sheaf.engine.internal.stage.Input;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.wire.Frame;
import dev.sheaf.protocol.internal.wire.Request;
import dev.sheaf.protocol.internal.wire.Result;
import dev.sheaf.protocol.internal.wire.Topics;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Passes each record and each due timer to the class that is named for it. Nothing that a step
 * stores or sends leaves this object before {@link #release}, so {@link Shard} can take a failed
 * step back by throwing the object away.
 */
final class ShardSteps {
  /** What time makes due. */
  enum Chore {
    LEASES,
    TIMERS,
    DIRECT_QUEUES
  }

  private final ShardContext shard;
  private final HeldOutlet outlet;
  private final LeaseClocks clocks;
  private final Intake intake;
  private final Leasing leasing;
  private final Results results;
  private final LapsedLeases lapse;
  private final Timers timers;
  private final SetAside setAside;
  private final Postponement postponement;
  private final Commands commands;
  private final DirectQueues direct;
  private final Offering offering;

  /** Starts from the store. What is not stored it takes from {@code earlier}, if there is one. */
  ShardSteps(ShardSetting setting, @Nullable ShardSteps earlier, long now) {
    outlet = new HeldOutlet(setting.outlet());
    shard = new ShardContext(setting, outlet, earlier == null ? null : earlier.shard);
    Lifecycle lifecycle = new Lifecycle(shard);
    clocks = new LeaseClocks(shard, earlier == null ? null : earlier.clocks, now);
    intake = new Intake(shard, lifecycle);
    leasing = new Leasing(shard, lifecycle, clocks);
    results = new Results(shard, lifecycle, clocks);
    lapse = new LapsedLeases(shard, lifecycle, clocks);
    timers = new Timers(shard, lifecycle);
    setAside = new SetAside(shard, intake, results);
    postponement = new Postponement(shard, lifecycle, clocks);
    commands = new Commands(shard, lifecycle, results, setAside);
    direct = new DirectQueues(shard, lifecycle);
    offering = new Offering(shard, clocks);
    if (earlier != null) {
      offering.inherit(earlier.offering);
    }
  }

  void receive(Input input, long now) {
    Topics topics = shard.layout.topics();
    long sentAt = input.timestamp();
    if (input.topic().equals(topics.routed())) {
      with(input, now, Routed::decode, enqueues -> intake.receive(enqueues, sentAt, now));
    } else if (input.topic().equals(topics.grants())) {
      with(input, now, Grant::decode, grant -> answer(grant, sentAt, now));
    } else if (input.topic().equals(topics.commands())) {
      with(input, now, Request::decode, request -> commands.answer(request, sentAt, now));
    } else if (Frame.CLOCK_MARK.labels(input.value())) {
      with(
          input,
          now,
          mark -> Frame.CLOCK_MARK.open(mark).number(),
          markedAt -> clocks.markReturned(markedAt, now));
    } else {
      with(input, now, Result::decode, reports -> results.apply(reports, now));
    }
    shard.jobs.trim();
  }

  /** Does one slice. Returns whether it changed or sent anything. */
  boolean run(Chore chore, long now) {
    shard.jobs.trim();
    return switch (chore) {
      case LEASES -> lapse.run(now);
      case TIMERS -> timers.run(now);
      case DIRECT_QUEUES -> direct.drain(now);
    };
  }

  /** Deals with a record that threw, on steps that do not have its effects. */
  void giveUpOn(Input input, Throwable failure, long now) {
    Topics topics = shard.layout.topics();
    if (input.topic().equals(topics.grants())) {
      Grant grant = Grant.decode(input.value());
      leasing.decline(grant);
      offering.answered(grant);
    } else if (input.topic().equals(topics.commands())) {
      commands.refuse(Request.decode(input.value()), failure);
      report("Refused the command at " + input.place(), failure, now);
    } else {
      setAside.keep(input, failure, now);
    }
  }

  /** The job on which the last step threw, or {@link StoredJob#NONE}. */
  long jobAtHand() {
    return shard.atHand;
  }

  void postpone(long serial, Throwable failure, long now) {
    postponement.apply(serial, failure, now);
  }

  /** For a grant whose job cannot even be put off. Its queue would draw every worker's slots. */
  void pauseQueueOf(Input grant, Throwable failure, long now) {
    String queue = Grant.decode(grant.value()).queue();
    shard.queues.setPaused(queue, true);
    report("Paused queue " + Json.quote(queue) + " in shard " + shard.number, failure, now);
  }

  void report(String consequence, Throwable failure, long now) {
    shard.failures.report(consequence, failure, now);
  }

  /** How many entries a shard must read to start again from its store, but for its queues. */
  long startCost() {
    return clocks.count() + shard.aside.count();
  }

  boolean isOfferDue(long now) {
    return offering.isDue(now);
  }

  void offer(long now) {
    offering.send(now);
  }

  /** Roughly the heap that its held writes and records take. */
  long heldBytes() {
    return shard.store.heapBytes() + outlet.heapBytes();
  }

  /** Encodes all that is changed in memory. This may still throw, and is still held. */
  void flush(long now) {
    shard.flush(now);
  }

  /** Stores and sends what {@link #flush} has made ready. */
  void release() {
    shard.store.flush();
    outlet.release();
  }

  void close() {
    shard.jobs.close();
  }

  Shard.Figures figures(long now) {
    return new Shard.Figures(commands.overview(now), shard.aside.count());
  }

  Map<String, TimeIndex.Entry> firstReady() {
    Map<String, TimeIndex.Entry> firsts = new HashMap<>();
    for (QueueState queue : shard.queues.all()) {
      TimeIndex.Entry first = queue.isPaused() ? null : queue.ready.first();
      if (first != null) {
        firsts.put(queue.name, first);
      }
    }
    return firsts;
  }

  private void answer(Grant grant, long grantedAt, long now) {
    leasing.answer(grant, grantedAt, now);
    offering.answered(grant);
  }

  private <T> void with(
      Input input, long now, Function<byte @Nullable [], T> decoder, Consumer<T> action) {
    T message = input.decodeOrSkip(decoder, cause -> unreadable(input, cause, now));
    if (message != null) {
      action.accept(message);
    }
  }

  /** Grants and commands expire within seconds, and must not take effect after that. */
  private void unreadable(Input input, RuntimeException cause, long now) {
    Topics topics = shard.layout.topics();
    if (input.topic().equals(topics.grants()) || input.topic().equals(topics.commands())) {
      report("Left " + input.place() + " unanswered", cause, now);
    } else {
      setAside.keep(input, cause, now);
    }
  }
}
