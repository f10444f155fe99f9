package dev.sheaf.protocol.internal.wire.v1;

import dev.sheaf.protocol.internal.wire.Answer;
import dev.sheaf.protocol.internal.wire.Caller;
import dev.sheaf.protocol.internal.wire.Command;
import dev.sheaf.protocol.internal.wire.Frame;
import dev.sheaf.protocol.internal.wire.In;
import dev.sheaf.protocol.internal.wire.JobFilter;
import dev.sheaf.protocol.internal.wire.MalformedException;
import dev.sheaf.protocol.internal.wire.Out;
import dev.sheaf.protocol.internal.wire.QueueView;
import dev.sheaf.protocol.internal.wire.Reply;
import dev.sheaf.protocol.internal.wire.Request;
import dev.sheaf.protocol.internal.wire.Status;
import dev.sheaf.protocol.internal.wire.Versioned;
import java.util.Arrays;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Version 1 of commands and their answers. */
public final class V1Clients {
  private V1Clients() {}

  public static Request readRequest(In in) {
    return new Request(V1Values.readCaller(in), in.number(), readCommand(in));
  }

  public static byte[] encode(Reply reply) {
    Out out = begin(reply.caller());
    writeAnswer(out, reply.answer());
    return Frame.end(out);
  }

  /**
   * Puts a later version's reply behind one that any client can open, since clients share
   * partitions.
   */
  public static byte[] cover(Caller caller, byte[] message) {
    Out out = begin(caller);
    writeAnswer(out, new Answer.NotFound());
    return Frame.end(out.bytes(message));
  }

  /** The message that {@link #cover} was given. */
  public static byte[] uncover(byte @Nullable [] covered) {
    In in = Frame.REPLY.open(covered).in();
    V1Values.readCaller(in);
    in.count();
    return in.bytes();
  }

  private static Out begin(Caller caller) {
    return Frame.REPLY.begin(Versioned.FIRST).fixed(caller.client()).number(caller.call());
  }

  private static Command readCommand(In in) {
    return switch (in.count()) {
      case 0 -> new Command.Get(in.number());
      case 1 -> new Command.Errors(in.number());
      case 2 -> new Command.Delete(in.number());
      case 3 -> new Command.Retry(in.number());
      case 4 -> new Command.Finish(in.number(), in.number(), V1Values.readOutcome(in));
      case 5 -> new Command.Pause(in.text(), in.flag());
      case 6 -> new Command.Overview();
      case 7 -> new Command.ListJobs(readFilter(in), in.number(), in.flag(), in.count(), in.flag());
      case 8 ->
          new Command.Sweep(
              in.choice(Command.Sweep.Action.values()), readFilter(in), in.number(), in.number());
      default -> throw new MalformedException("unknown command");
    };
  }

  private static JobFilter readFilter(In in) {
    return new JobFilter(
        readSet(in, V1Values::readId),
        readSet(in, In::text),
        readSet(in, In::text),
        readSet(in, i -> i.choice(Status.values())));
  }

  private static <T> @Nullable Set<T> readSet(In in, Function<In, T> reader) {
    return in.optional(i -> Set.copyOf(i.list(reader)));
  }

  private static void writeAnswer(Out out, Answer answer) {
    if (answer instanceof Answer.Accepted accepted) {
      V1Values.writeJob(out.number(0), accepted.job());
      out.flag(accepted.folded()).flag(accepted.duplicate());
    } else if (answer instanceof Answer.Refused refused) {
      out.number(1).choice(refused.kind()).text(refused.field()).text(refused.message());
    } else if (answer instanceof Answer.Found found) {
      V1Values.writeJob(out.number(2), found.job());
    } else if (answer instanceof Answer.NotFound) {
      out.number(3);
    } else if (answer instanceof Answer.Done) {
      out.number(4);
    } else if (answer instanceof Answer.Conflict conflict) {
      out.number(5).text(conflict.message());
    } else if (answer instanceof Answer.History history) {
      out.number(6).list(history.errors(), V1Values::writeError);
    } else if (answer instanceof Answer.Page page) {
      out.number(7).list(page.jobs(), V1Values::writeJob).number(page.next());
    } else if (answer instanceof Answer.Tally tally) {
      out.number(8).number(tally.count()).number(tally.next()).number(tally.to());
    } else if (answer instanceof Answer.Queues queues) {
      out.number(9).list(queues.queues(), V1Clients::writeQueue);
    } else {
      throw new IllegalArgumentException("no command of version 1 is answered by " + answer);
    }
  }

  private static void writeQueue(Out out, QueueView queue) {
    out.text(queue.name()).flag(queue.paused());
    Arrays.stream(queue.jobs()).forEach(out::number);
    Arrays.stream(queue.items()).forEach(out::number);
    QueueView.Flow flow = queue.flow();
    out.number(queue.earliestDeadline())
        .number(flow.enqueuedItems())
        .number(flow.leasedJobs())
        .number(flow.leasedItems())
        .number(flow.completedItems());
  }
}
