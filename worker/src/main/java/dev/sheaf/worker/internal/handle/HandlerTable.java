package dev.sheaf.worker.internal.handle;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.client.BatchKind;
import dev.sheaf.client.Job;
import dev.sheaf.client.JobKind;
import dev.sheaf.client.SheafException;
import dev.sheaf.client.Tracing;
import dev.sheaf.client.internal.trace.Tracer;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.wire.Failure;
import dev.sheaf.protocol.internal.wire.JobView;
import dev.sheaf.protocol.internal.wire.Outcome;
import dev.sheaf.worker.Batch;
import dev.sheaf.worker.Handler;
import dev.sheaf.worker.Work;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Users' handlers, by job type. */
public final class HandlerTable {
  /** One type's handler. {@code witness} is shown whatever it throws. */
  private interface Entry {
    Outcome run(JobView job, Consumer<Throwable> witness);
  }

  private final Map<String, Entry> byType = new HashMap<>();
  private final Set<String> queues = new LinkedHashSet<>();
  private @Nullable Entry others;

  public <P> void add(JobKind<P> kind, Handler<Work<P>> handler) {
    put(
        kind.type(),
        kind.queue(),
        (job, witness) -> call(handler, new HandlerCall<>(job, kind::payloadOf), witness));
  }

  public <P, I> void add(BatchKind<P, I> kind, Handler<Batch<P, I>> handler) {
    put(
        kind.type(),
        kind.queue(),
        (job, witness) -> {
          BatchRun<P, I> run;
          try {
            run = new BatchRun<>(job, kind);
          } catch (SheafException unreadable) {
            return UnreadableItems.runWithout(
                job, kind, unreadable, rest -> call(handler, new BatchRun<>(rest, kind), witness));
          }
          return call(handler, run, witness);
        });
  }

  public void addForOthers(Handler<Work<JsonNode>> handler) {
    others = (job, witness) -> call(handler, new HandlerCall<>(job, Job::payload), witness);
  }

  public boolean isEmpty() {
    return byType.isEmpty() && others == null;
  }

  /** The queues that these handlers serve; empty for all. */
  public List<String> queues() {
    return others != null ? List.of() : List.copyOf(queues);
  }

  /** Runs jobs with the handlers added so far, and shows {@code witness} whatever they throw. */
  public JobRunner snapshot(Tracing tracing, String pool, Consumer<Throwable> witness) {
    Tracer tracer = Tracer.of(tracing);
    Map<String, Entry> entries = Map.copyOf(byType);
    Entry fallback = others != null ? others : (job, unused) -> unknownType(job);
    return job -> {
      Entry entry = entries.getOrDefault(job.policy().type(), fallback);
      return tracer.process(job, pool, span -> entry.run(job, witness.andThen(span)));
    };
  }

  private void put(String type, String queue, Entry entry) {
    if (byType.putIfAbsent(type, entry) != null) {
      throw new IllegalArgumentException("type " + Json.quote(type) + " has a handler already");
    }
    queues.add(queue);
  }

  private static <P> Outcome call(
      Handler<Work<P>> handler, HandlerCall<P> run, Consumer<Throwable> witness) {
    return run.outcome(() -> handler.handle(run), witness);
  }

  private static <P, I> Outcome call(
      Handler<Batch<P, I>> handler, BatchRun<P, I> run, Consumer<Throwable> witness) {
    return run.judged(run.outcome(() -> handler.handle(run), witness));
  }

  private static Outcome unknownType(JobView job) {
    return Outcome.failed(
        Failure.of("the worker has no handler for type " + Json.quote(job.policy().type())));
  }
}
