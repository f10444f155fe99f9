package dev.sheaf.protocol.internal.wire;

/** One entry in a job's history of errors. Attempts count from 1. */
public record ErrorView(int attempt, Failure failure, long dequeuedAt, long failedAt) {
  public static ErrorView read(In in) {
    return new ErrorView(in.count(), Failure.read(in), in.number(), in.number());
  }

  public static void write(Out out, ErrorView error) {
    Failure.write(out.number(error.attempt), error.failure);
    out.number(error.dequeuedAt).number(error.failedAt);
  }
}
