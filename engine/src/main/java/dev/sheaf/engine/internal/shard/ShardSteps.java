package dev.sheaf.engine.internal.shard;

import dev.sheaf.engine.internal.dispatch.Grant;
import dev.sheaf.engine.internal.route.Routed;
import dev.sheaf.engine.internal.stage.Input;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.wire.Frame;
import dev.sheaf.protocol.internal.wire.Request;
import dev.sheaf.protocol.internal.wire.Result;
import dev.sheaf.protocol.internal.wire.Topics;
import java.util.List;
import java.util.function.Consumer;

/** Passes each record and each due timer to the class that is named for what it does. */
final class ShardSteps {
  /** The work that a shard does because time has passed, and not for a record. */
  enum Chore {
    TENANTS,
    LEASES,
    TIMERS,
    SCHEDULES,
    DIRECT_QUEUES,
    EXPIRIES
  }

  private ShardSteps() {}

  static void receive(ShardContext shard, Input input, long now) {
    Topics topics = shard.layout.topics();
    long sentAt = input.timestamp();
    Consumer<RuntimeException> unreadable = cause -> unreadable(shard, input, cause, now);
    if (input.topic().equals(topics.routed())) {
      input
          .decodeOrSkip(Routed::decode, unreadable)
          .ifPresent(enqueues -> Intake.receive(shard, enqueues, sentAt, now));
    } else if (input.topic().equals(topics.grants())) {
      input
          .decodeOrSkip(Grant::decode, unreadable)
          .ifPresent(grant -> Leasing.answer(shard, grant, sentAt, now));
    } else if (input.topic().equals(topics.commands())) {
      input
          .decodeOrSkip(Request::decode, unreadable)
          .ifPresent(request -> Commands.answer(shard, request, sentAt, now));
    } else if (Frame.CLOCK_MARK.labels(input.value())) {
      input
          .decodeOrSkip(ClockMark::decode, unreadable)
          .ifPresent(mark -> shard.clocks.markReturned(mark.at(), now));
    } else {
      input
          .decodeOrSkip(Result::decode, unreadable)
          .ifPresent(reports -> Results.apply(shard, reports, now));
    }
    shard.jobs.trim();
  }

  /** Does one slice. Returns whether it changed or sent anything. */
  static boolean run(ShardContext shard, Chore chore, long now) {
    shard.jobs.trim();
    return switch (chore) {
      case TENANTS -> {
        shard.followConfiguration();
        yield shard.queues.tenants.tick(now);
      }
      case LEASES -> LapsedLeases.run(shard, now);
      case TIMERS -> shard.timers.run(now);
      case SCHEDULES -> Ticks.run(shard, now);
      case DIRECT_QUEUES -> DirectQueues.drain(shard, now);
      // A resend that is still unread must find its key, however long it has waited.
      case EXPIRIES -> shard.expiring.purge(Math.min(now, shard.outlet.foldedUpTo()));
    };
  }

  /** Deals with a record that keeps throwing, after its effects have been taken back. */
  static void giveUpOn(ShardContext shard, Input input, Throwable failure, long now) {
    Topics topics = shard.layout.topics();
    if (input.topic().equals(topics.grants())) {
      Leasing.deliver(shard, Grant.decode(input.value()), List.of());
    } else if (input.topic().equals(topics.commands())) {
      Commands.refuse(shard, Request.decode(input.value()), failure);
      shard.failures.report("Refused the command at " + input.place(), failure, now);
    } else {
      SetAside.keep(shard, input, failure, now);
    }
  }

  /**
   * For a grant whose job cannot even be put off. Unless its queue is paused, the dispatcher would
   * go on granting it every free slot.
   */
  static void pauseQueueOf(ShardContext shard, Input grant, Throwable failure, long now) {
    String queue = Grant.decode(grant.value()).queue();
    shard.queues.setPaused(queue, true);
    shard.failures.report(
        "Paused queue " + Json.quote(queue) + " in shard " + shard.number, failure, now);
  }

  /** Grants and commands are not set aside: they expire in seconds, and a replay would be late. */
  private static void unreadable(
      ShardContext shard, Input input, RuntimeException cause, long now) {
    Topics topics = shard.layout.topics();
    if (input.topic().equals(topics.grants()) || input.topic().equals(topics.commands())) {
      shard.failures.report("Left " + input.place() + " unanswered", cause, now);
    } else {
      SetAside.keep(shard, input, cause, now);
    }
  }
}
