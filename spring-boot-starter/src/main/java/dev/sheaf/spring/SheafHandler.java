package dev.sheaf.spring;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.client.BatchKind;
import dev.sheaf.client.JobKind;
import dev.sheaf.worker.Batch;
import dev.sheaf.worker.Handler;
import dev.sheaf.worker.Work;
import java.util.function.Consumer;

/**
 * A kind with its handler. The application's worker runs every bean of this type.
 *
 * <pre>{@code
 * @Bean
 * SheafHandler push(Gateway gateway) {
 *   return SheafHandler.of(PUSH, batch -> gateway.send(batch.values()));
 * }
 * }</pre>
 */
public final class SheafHandler {
  /** A worker or the test kit, which may be absent from the class path. */
  interface Runner {
    <P> void handle(JobKind<P> kind, Handler<Work<P>> handler);

    <P, I> void handle(BatchKind<P, I> kind, Handler<Batch<P, I>> handler);

    void handleOthers(Handler<Work<JsonNode>> handler);
  }

  private final Consumer<Runner> adding;

  private SheafHandler(Consumer<Runner> adding) {
    this.adding = adding;
  }

  public static <P> SheafHandler of(JobKind<P> kind, Handler<Work<P>> handler) {
    return new SheafHandler(runner -> runner.handle(kind.validate(), handler));
  }

  public static <P, I> SheafHandler of(BatchKind<P, I> kind, Handler<Batch<P, I>> handler) {
    return new SheafHandler(runner -> runner.handle(kind.validate(), handler));
  }

  /** Handles every type that has no handler of its own, by default in all queues. */
  public static SheafHandler ofOthers(Handler<Work<JsonNode>> handler) {
    return new SheafHandler(runner -> runner.handleOthers(handler));
  }

  void addTo(Runner runner) {
    adding.accept(runner);
  }
}
