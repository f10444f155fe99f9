package dev.sheaf.worker.internal.handle;

import dev.sheaf.client.Job;
import dev.sheaf.client.internal.send.ViewedJob;
import dev.sheaf.protocol.internal.enqueue.Limits;
import dev.sheaf.protocol.internal.enqueue.Times;
import dev.sheaf.protocol.internal.wire.Failure;
import dev.sheaf.protocol.internal.wire.JobView;
import dev.sheaf.protocol.internal.wire.Outcome;
import dev.sheaf.worker.Work;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One call of a handler, and the outcome that the handler asks for, if any. */
class HandlerCall<P> implements Work<P> {
  /** The call itself. */
  interface Body {
    void call() throws Exception;
  }

  private final Job job;
  private final Function<Job, P> reader;
  private volatile @Nullable P payload;
  private volatile @Nullable Outcome named;

  HandlerCall(JobView view, Function<Job, P> reader) {
    this.job = ViewedJob.of(view);
    this.reader = reader;
  }

  @Override
  public final Job job() {
    return job;
  }

  @Override
  public final P payload() {
    P read = payload;
    if (read == null) {
      read = reader.apply(job);
      payload = read;
    }
    return read;
  }

  @Override
  public final void snooze(Duration delay) {
    named = Outcome.snoozed(millis("snooze", delay));
  }

  @Override
  public final void throttle(Duration hold) {
    named = Outcome.throttled(millis("throttle", hold), /* onlyTenant= */ false);
  }

  @Override
  public final void throttleTenant(Duration hold) {
    named = Outcome.throttled(millis("throttle", hold), /* onlyTenant= */ true);
  }

  @Override
  public final void kill(String reason) {
    named = Outcome.killed(Failure.of(reason));
  }

  @Override
  public final void retryAt(Instant time, String reason) {
    if (time.isAfter(Instant.ofEpochMilli(Times.LAST_MS))) {
      throw new IllegalArgumentException("a retry must come before the year 10000, not at " + time);
    }
    named = Outcome.failed(Failure.of(reason), time.getEpochSecond() < 1 ? 1 : time.toEpochMilli());
  }

  final Outcome outcome(Body body, Consumer<Throwable> witness) {
    try {
      body.call();
      return Objects.requireNonNullElse(named, Outcome.done());
    } catch (Throwable thrown) {
      witness.accept(thrown);
      return Objects.requireNonNullElseGet(named, () -> Outcome.failed(JobRunner.failure(thrown)));
    }
  }

  private static long millis(String what, Duration time) {
    if (time.isNegative() || time.compareTo(Duration.ofMillis(Limits.DURATION_MS)) > 0) {
      throw new IllegalArgumentException("a " + what + " must be from 0 to 100 years, not " + time);
    }
    return time.toMillis();
  }
}
