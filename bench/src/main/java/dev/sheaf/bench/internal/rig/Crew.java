package dev.sheaf.bench.internal.rig;

import dev.sheaf.client.internal.kafka.KafkaClients;
import dev.sheaf.worker.Worker;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** The workers of one namespace. */
public final class Crew implements AutoCloseable {
  /** For a handler that does nothing. */
  private static final int QUICK_SLOTS = 4;

  private final KafkaClients kafka;
  private final List<Worker> workers = new ArrayList<>();

  public Crew(KafkaClients kafka) {
    this.kafka = kafka;
  }

  public void add(PushWorkload workload, Tally tally) {
    add(workload, QUICK_SLOTS, tally::seeAll);
  }

  public void add(PushWorkload workload, int slots, Consumer<List<String>> handler) {
    workers.add(
        workload.handle(Worker.builder(kafka.connection()).concurrency(slots), handler).start());
  }

  public int size() {
    return workers.size();
  }

  @Override
  public void close() {
    workers.forEach(Worker::close);
  }
}
