package dev.sheaf.protocol.internal.wire.v1;

import dev.sheaf.protocol.internal.wire.Frame;
import dev.sheaf.protocol.internal.wire.In;
import dev.sheaf.protocol.internal.wire.JobId;
import dev.sheaf.protocol.internal.wire.JobView;
import dev.sheaf.protocol.internal.wire.Mail;
import dev.sheaf.protocol.internal.wire.Out;
import dev.sheaf.protocol.internal.wire.Result;
import dev.sheaf.protocol.internal.wire.Versioned;
import dev.sheaf.protocol.internal.wire.WorkRequest;
import dev.sheaf.protocol.internal.wire.WorkerId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;

/** Version 1 of what workers send and get. */
public final class V1Workers {
  /**
   * What follows a job's id when its policy, state and payload are all empty: a zero for each
   * field.
   */
  private static final byte[] BLANK_JOB = new byte[24];

  private V1Workers() {}

  public static WorkRequest readWorkRequest(In in) {
    return new WorkRequest(
        V1Values.readWorker(in),
        in.text(),
        in.count() - 1,
        in.list(In::text),
        in.count(),
        in.count(),
        in.count(),
        in.number(),
        in.flag(),
        readGrants(in),
        0,
        0);
  }

  public static List<Result> readResults(In in) {
    List<Result> results = new ArrayList<>();
    while (in.hasMore()) {
      results.add(
          new Result(
              V1Values.readId(in),
              in.number(),
              in.flag() ? V1Values.readOutcome(in) : in.choice(Result.Signal.values())));
    }
    return results;
  }

  public static Mail readMail(Frame kind, In in) {
    WorkerId worker = V1Values.readWorker(in);
    return kind == Frame.LEASE_ENDED
        ? new Mail.LeaseEnded(worker, V1Values.readId(in), in.number())
        : new Mail.Delivery(
            worker,
            in.count(),
            in.number(),
            in.number(),
            in.list(
                i ->
                    new Mail.Leased(
                        i.number(), i.flag(), i.number(), V1Values.readJob(i), false, 0)));
  }

  public static byte[] encode(Mail mail) {
    return Frame.end(write(mail, V1Values::writeJob));
  }

  /**
   * The mail with only the ids of its jobs, and then {@code message}, which release 0.1.0 ignores.
   */
  public static byte[] cover(Mail mail, In message) {
    Out cover =
        write(
            mail,
            (out, job) -> {
              V1Values.writeId(out, job.id());
              out.raw(BLANK_JOB);
            });
    int size = message.remaining();
    return Frame.end(cover.number(size).reserve(size + Frame.TRAILER).raw(message));
  }

  private static Out write(Mail mail, BiConsumer<Out, JobView> job) {
    if (mail instanceof Mail.LeaseEnded ended) {
      Out out = begin(Frame.LEASE_ENDED, mail.worker());
      V1Values.writeId(out, ended.job());
      return out.number(ended.token());
    }
    Mail.Delivery delivery = (Mail.Delivery) mail;
    return begin(Frame.DELIVERY, mail.worker())
        .number(delivery.shard())
        .number(delivery.grant())
        .number(delivery.askedAt())
        .list(
            delivery.jobs(),
            (out, leased) ->
                job.accept(
                    out.number(leased.token()).flag(leased.suspect()).number(leased.rank()),
                    leased.job()));
  }

  private static Out begin(Frame kind, WorkerId worker) {
    return kind.begin(Versioned.FIRST).fixed(worker.process()).number(worker.session());
  }

  public static Map<Integer, Long> readGrants(In in) {
    Map<Integer, Long> seen = new HashMap<>();
    for (long left = in.upTo(JobId.MAX_SHARDS); left > 0; left--) {
      seen.put(in.count(), in.number());
    }
    return seen;
  }
}
