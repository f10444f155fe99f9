package dev.sheaf.bench.internal.rig;

import dev.sheaf.client.internal.kafka.KafkaClients;
import dev.sheaf.worker.Worker;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** The workers of one namespace. */
public final class Crew implements AutoCloseable {
  /** For a handler that does nothing. */
  private static final int QUICK_SLOTS = 4;

  private final KafkaClients kafka;
  private final List<Worker> workers = new ArrayList<>();

  public Crew(KafkaClients kafka) {
    this.kafka = kafka;
  }

  public void add(Workload workload, Tally tally) {
    add(worker -> workload.tallying(worker.concurrency(QUICK_SLOTS), tally));
  }

  public void add(PushWorkload workload, int slots, Consumer<List<String>> handler) {
    add(worker -> workload.handle(worker.concurrency(slots), handler));
  }

  public void add(UnaryOperator<Worker.Builder> settings) {
    workers.add(settings.apply(Worker.builder(kafka.connection())).start());
  }

  public int size() {
    return workers.size();
  }

  @Override
  public void close() {
    workers.forEach(Worker::close);
  }
}
