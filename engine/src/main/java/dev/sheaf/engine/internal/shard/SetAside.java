package dev.sheaf.engine.internal.shard;

import static java.util.Objects.requireNonNull;

import dev.sheaf.engine.internal.route.Routed;
import dev.sheaf.engine.internal.shard.state.AsideRecords;
import dev.sheaf.engine.internal.stage.Attempt;
import dev.sheaf.engine.internal.stage.Input;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.wire.Answer;
import dev.sheaf.protocol.internal.wire.AsideView;
import dev.sheaf.protocol.internal.wire.Command;
import dev.sheaf.protocol.internal.wire.Frame;
import dev.sheaf.protocol.internal.wire.JobId;
import dev.sheaf.protocol.internal.wire.NewerFormatException;
import dev.sheaf.protocol.internal.wire.Result;
import java.util.List;
import java.util.function.Function;

/** Keeps a record of enqueues or results that the shard could not apply, and replays it by hand. */
final class SetAside {
  private SetAside() {}

  static void keep(ShardContext shard, Input input, Throwable failure, long now) {
    byte[] value = requireNonNull(input.value());
    String holds = "a message that this release cannot read";
    if (isOfEnqueues(shard, input.topic()) && decodes(value, Routed::decode)) {
      // They count as applied from here on, so that only a replay by hand can fold them.
      List<Routed> unseen = Intake.unseen(shard, Routed.decode(value));
      if (unseen.isEmpty()) {
        return;
      }
      value = Routed.encode(unseen);
      holds = describe(unseen);
    } else if (decodes(value, Result::decode)) {
      List<Result> reports = Result.decode(value);
      holds = count(reports.size(), "report") + " from a worker";
    }
    JobId id = new JobId(shard.newSerial(now), shard.number);
    shard.aside.add(
        new AsideView(id, now, input.topic(), input.offset(), holds, Attempt.describe(failure)),
        value);
    shard.failures.report(
        "Set aside " + input.place() + " as " + id + "; sheaf set-aside lists it", failure, now);
  }

  /** If a replay throws, the record stays, since its removal is taken back with the rest. */
  static Answer answer(ShardContext shard, Command.Aside command, long now) {
    if (command.verb() == Command.Aside.Verb.LIST) {
      return new Answer.AsideRecords(shard.aside.list(command.serial()));
    }
    AsideRecords.Kept kept = shard.aside.remove(command.serial());
    if (kept == null) {
      return new Answer.NotFound();
    }
    if (command.verb() == Command.Aside.Verb.REPLAY) {
      if (isOfEnqueues(shard, kept.view().topic())) {
        Intake.accept(shard, decode(kept.value(), Routed::decode), now);
      } else if (!Frame.CLOCK_MARK.labels(kept.value())) {
        Results.apply(shard, decode(kept.value(), Result::decode), now);
      }
    }
    return new Answer.Done();
  }

  private static boolean isOfEnqueues(ShardContext shard, String topic) {
    return topic.equals(shard.layout.topics().routed());
  }

  private static String describe(List<Routed> enqueues) {
    List<String> queues =
        enqueues.stream().map(routed -> routed.enqueue().policy().queue()).distinct().toList();
    return count(enqueues.size(), "enqueue")
        + " for "
        + (queues.size() == 1 ? Json.quote(queues.get(0)) : count(queues.size(), "queue"));
  }

  private static String count(int number, String noun) {
    return number + " " + noun + (number == 1 ? "" : "s");
  }

  private static boolean decodes(byte[] value, Function<byte[], ?> decoder) {
    return Attempt.failureOf(() -> decode(value, decoder)) == null;
  }

  /**
   * A message of a newer release fails only its own replay. Left as it is, the exception would mean
   * that the store is of a newer release, and stop the shard.
   */
  private static <T> T decode(byte[] value, Function<byte[], T> decoder) {
    try {
      return decoder.apply(value);
    } catch (NewerFormatException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
  }
}
