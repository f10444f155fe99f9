package dev.sheaf.protocol.internal.wire;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** What a worker tells a shard about one leased job. */
public record Result(JobId job, long token, Report report) {
  private static final Signal[] SIGNALS = Signal.values();

  /** A record's work is counted in cheap results. One that may touch a payload counts as 32. */
  private static final int RECORD_WORK = 512;

  private static final int PAYLOAD_WORK = 32;

  /** A signal or an outcome. */
  public sealed interface Report permits Signal, Outcome {}

  /** News short of an outcome. The ordinals are part of the wire format. */
  public enum Signal implements Report {
    /** The worker has the job and has not started it. Renews the lease. */
    HELD,
    /** The job is running. Renews the lease. */
    RUNNING,
    /** The worker gives the job up, at no cost to it. */
    HANDED_BACK,
    /** Found in a mailbox and not taken. Counts only if no worker has said that it has the job. */
    UNCLAIMED
  }

  public static List<Result> decode(byte @Nullable [] message) {
    In in = Frame.RESULTS.open(message);
    List<Result> results = new ArrayList<>();
    while (in.hasMore()) {
      results.add(
          new Result(
              JobId.read(in), in.number(), in.flag() ? Outcome.read(in) : in.choice(SIGNALS)));
    }
    return results;
  }

  /** Gives {@code sink} one shard's results in records that are small in bytes and in work. */
  public static void encode(List<Result> results, BiConsumer<List<Result>, byte[]> sink) {
    int next = 0;
    while (next < results.size()) {
      Out out = Frame.RESULTS.begin();
      int start = next;
      int work = 0;
      while (next < results.size() && work < RECORD_WORK && out.size() < 65_536) {
        Result result = results.get(next++);
        result.write(out);
        work +=
            result.report instanceof Outcome outcome && !outcome.isPlainSuccess()
                ? PAYLOAD_WORK
                : 1;
      }
      sink.accept(results.subList(start, next), Frame.end(out));
    }
  }

  private void write(Out out) {
    JobId.write(out, job);
    out.number(token);
    if (report instanceof Outcome outcome) {
      Outcome.write(out.flag(true), outcome);
    } else {
      out.flag(false).choice((Signal) report);
    }
  }
}
