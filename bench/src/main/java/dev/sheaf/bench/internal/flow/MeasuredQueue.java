package dev.sheaf.bench.internal.flow;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sheaf.bench.internal.rig.Crew;
import dev.sheaf.bench.internal.rig.Loader;
import dev.sheaf.bench.internal.rig.PushWorkload;
import dev.sheaf.client.Enqueue;
import dev.sheaf.client.SheafClient;
import dev.sheaf.client.internal.kafka.KafkaClients;
import java.util.function.IntFunction;

/** A queue of unbatched jobs, its workers, and the starts of their handlers. */
final class MeasuredQueue implements AutoCloseable {
  final Starts starts = new Starts();

  private final KafkaClients kafka;
  private final PushWorkload workload;
  private final Crew crew;
  private int items;

  MeasuredQueue(KafkaClients kafka, String name) {
    this.kafka = kafka;
    workload = PushWorkload.single(name);
    crew = new Crew(kafka);
  }

  /** Sets the entry of a queue in the configuration, given as YAML. */
  static void limit(KafkaClients kafka, String queue, String entry) {
    try (SheafClient client = SheafClient.connect(kafka.connection())) {
      client.applyConfig("queues: {%s: {%s}}".formatted(queue, entry));
    }
  }

  /** Enqueues more jobs. Items are numbered from 0. */
  void load(int jobs) {
    load(jobs, workload::text);
  }

  /** Likewise, each with the tenant that its number gives. */
  void load(int jobs, IntFunction<String> tenant, String maxLatency) {
    load(jobs, item -> text(item, tenant.apply(item), maxLatency).getBytes(UTF_8));
  }

  /** The enqueue of the next item. */
  Enqueue next(String tenant, String maxLatency) {
    return Enqueue.fromJson(text(items++, tenant, maxLatency));
  }

  /** How many have been made, which is the number of the next. */
  int items() {
    return items;
  }

  void addWorkers(int workers, int slots, Runnable job) {
    for (int i = 0; i < workers; i++) {
      crew.add(
          workload,
          slots,
          devices -> {
            starts.note(devices);
            job.run();
          });
    }
  }

  @Override
  public void close() {
    crew.close();
  }

  private void load(int jobs, IntFunction<byte[]> text) {
    try (Loader loader = new Loader(kafka)) {
      loader.load(items, items + jobs, text).release();
    }
    items += jobs;
  }

  private String text(int item, String tenant, String maxLatency) {
    return "{\"tenant\":\""
        + tenant
        + "\",\"max_latency\":\""
        + maxLatency
        + "\","
        + new String(workload.text(item), UTF_8).substring(1);
  }
}
