package dev.sheaf.worker.internal.handle;

import dev.sheaf.protocol.internal.wire.Failure;
import dev.sheaf.protocol.internal.wire.JobView;
import dev.sheaf.protocol.internal.wire.Outcome;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Objects;

/** Runs one job to its outcome. Anything thrown is a failure. */
@FunctionalInterface
public interface JobRunner {
  Outcome run(JobView job) throws Exception;

  /** Like {@link #run}, but never throws. */
  default Outcome outcomeOf(JobView job) {
    try {
      return run(job);
    } catch (Throwable thrown) {
      return Outcome.failed(failure(thrown));
    }
  }

  static Failure failure(Throwable thrown) {
    String type = thrown.getClass().getName();
    try {
      StringWriter trace = new StringWriter();
      thrown.printStackTrace(new PrintWriter(trace));
      return new Failure(
          Objects.requireNonNullElse(thrown.getMessage(), type), type, trace.toString());
    } catch (Throwable again) {
      // getMessage() is the user's code too, so this is still the job's failure, not the worker's.
      return new Failure(type + ", whose message threw " + again.getClass().getName(), type, null);
    }
  }
}
