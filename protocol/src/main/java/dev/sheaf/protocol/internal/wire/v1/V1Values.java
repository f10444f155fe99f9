package dev.sheaf.protocol.internal.wire.v1;

import dev.sheaf.protocol.internal.wire.Caller;
import dev.sheaf.protocol.internal.wire.ErrorView;
import dev.sheaf.protocol.internal.wire.Failure;
import dev.sheaf.protocol.internal.wire.In;
import dev.sheaf.protocol.internal.wire.JobId;
import dev.sheaf.protocol.internal.wire.JobView;
import dev.sheaf.protocol.internal.wire.Out;
import dev.sheaf.protocol.internal.wire.Outcome;
import dev.sheaf.protocol.internal.wire.Status;
import dev.sheaf.protocol.internal.wire.Verdicts;
import dev.sheaf.protocol.internal.wire.Versioned;
import dev.sheaf.protocol.internal.wire.WorkerId;
import java.util.BitSet;

/** The values that occur in several of version 1's messages, and in its store. */
public final class V1Values {
  private V1Values() {}

  public static WorkerId readWorker(In in) {
    return new WorkerId(in.fixed(), in.count(), Versioned.FIRST);
  }

  public static Caller readCaller(In in) {
    return new Caller(in.fixed(), in.number(), Versioned.FIRST);
  }

  public static ErrorView readError(In in) {
    return new ErrorView(in.count(), readFailure(in), in.number(), in.number());
  }

  static void writeError(Out out, ErrorView error) {
    Failure failure = error.failure();
    out.number(error.attempt())
        .text(failure.message())
        .optional(failure.errorType(), Out::text)
        .optional(failure.backtrace(), Out::text)
        .number(error.dequeuedAt())
        .number(error.failedAt());
  }

  static JobId readId(In in) {
    return new JobId(in.number(), in.count());
  }

  static void writeId(Out out, JobId id) {
    out.number(id.serial()).number(id.shard());
  }

  static Outcome readOutcome(In in) {
    return new Outcome(
        in.choice(Outcome.Kind.values()),
        in.number(),
        in.optional(V1Values::readFailure),
        in.optional(i -> new Verdicts(readBits(i), readBits(i), readBits(i), i.list(In::text))),
        in.number() - 1);
  }

  static JobView readJob(In in) {
    return new JobView(
        readId(in),
        V1Policy.read(in),
        in.choice(Status.values()),
        in.count(),
        in.count(),
        in.count(),
        in.flag(),
        new JobView.Timeline(
            in.number(),
            in.number(),
            in.number(),
            in.number(),
            in.number(),
            in.number(),
            in.number()),
        in.optional(V1Values::readId),
        in.list(In::text),
        in.optional(In::bytes),
        null);
  }

  static void writeJob(Out out, JobView job) {
    writeId(out, job.id());
    V1Policy.write(out, job.policy());
    JobView.Timeline times = job.times();
    out.choice(job.status())
        .number(job.attempts())
        .number(job.stalls())
        .number(job.items())
        .flag(job.sealed())
        .number(times.runAt())
        .number(times.readyAt())
        .number(times.deadline())
        .number(times.dequeuedAt())
        .number(times.failedAt())
        .number(times.completedAt())
        .number(times.purgeAt())
        .optional(job.parent(), V1Values::writeId)
        .list(job.reasons(), Out::text)
        .optional(job.policy().large() == null ? job.payload() : null, Out::bytes);
  }

  private static Failure readFailure(In in) {
    return new Failure(in.text(), in.optional(In::text), in.optional(In::text));
  }

  private static BitSet readBits(In in) {
    return BitSet.valueOf(in.bytes());
  }
}
