package dev.sheaf.protocol.internal.wire;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.sheaf.protocol.internal.wire.v1.V1Workers;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** What a worker tells a shard about one leased job. */
public record Result(
    @JsonProperty("j") JobId job, @JsonProperty("t") long token, @JsonProperty("r") Report report) {

  /** A record's work is counted in cheap results. One that may touch a payload counts as 32. */
  private static final int RECORD_WORK = 512;

  private static final int PAYLOAD_WORK = 32;
  private static final int RECORD_BYTES = 65_536;
  private static final int CHEAP_BYTES = 100;

  /** A signal or an outcome. */
  @JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, include = JsonTypeInfo.As.WRAPPER_OBJECT)
  public sealed interface Report permits Signal, Outcome {}

  /** News short of an outcome. The ordinals are part of format version 1. */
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

  /** The body of a message. */
  record Results(List<Result> results) {}

  public static List<Result> decode(byte @Nullable [] message) {
    return Frame.RESULTS.decode(
            message, Results.class, in -> new Results(V1Workers.readResults(in)))
        .results;
  }

  /** Gives {@code sink} one shard's results in records that are small in bytes and in work. */
  public static void encode(List<Result> results, BiConsumer<List<Result>, byte[]> sink) {
    int next = 0;
    while (next < results.size()) {
      int start = next;
      int work = 0;
      int bytes = 0;
      while (next < results.size() && work < RECORD_WORK && bytes < RECORD_BYTES) {
        Report report = results.get(next++).report;
        boolean cheap = !(report instanceof Outcome outcome) || outcome.isPlainSuccess();
        work += cheap ? 1 : PAYLOAD_WORK;
        bytes += cheap ? CHEAP_BYTES : CHEAP_BYTES + Tagged.write(report).length;
      }
      List<Result> part = results.subList(start, next);
      sink.accept(part, Frame.RESULTS.encode(new Results(part)));
    }
  }
}
