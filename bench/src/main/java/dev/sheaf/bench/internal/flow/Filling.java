package dev.sheaf.bench.internal.flow;

import dev.sheaf.bench.internal.rig.ContenderRun;
import dev.sheaf.bench.internal.rig.LocalSheaf;
import dev.sheaf.bench.internal.rig.PushWorkload;
import dev.sheaf.bench.internal.rig.Tally;
import dev.sheaf.bench.internal.rig.Waiting;
import dev.sheaf.client.SheafClient;
import dev.sheaf.client.internal.kafka.KafkaClients;
import java.io.IOException;

/**
 * Whether 5 jobs a second keep up with 2,000 items a second on one key. Reports the mean of the
 * items that were sent and not yet delivered, in each half of the run, and the items in a job.
 */
public final class Filling {
  private static final String QUEUE = "filling";
  private static final int ITEMS_A_SECOND = 2_000;
  private static final int WARM_UP_ITEMS = 2 * ITEMS_A_SECOND;

  private final PushWorkload workload = PushWorkload.folding(QUEUE, 1, 1_000, rules -> rules);
  private final Tally tally = new Tally();
  private int sent;

  private Filling() {}

  /** Throws if an item did not arrive, or the rate's bound was passed. */
  public static void measure(ContenderRun run) throws IOException {
    KafkaClients kafka = run.rig().newNamespace();
    Filling filling = new Filling();
    Starts starts = new Starts();
    try (LocalSheaf sheaf = new LocalSheaf(run.rig(), kafka);
        SheafClient client = SheafClient.connect(kafka.connection())) {
      for (int i = 0; i < 3; i++) {
        sheaf
            .crew()
            .add(
                filling.workload,
                4,
                devices -> {
                  starts.note(devices);
                  filling.tally.seeAll(devices);
                });
      }
      sheaf.awaitReady();
      MeasuredQueue.limit(kafka, QUEUE, "rate: {jobs: 5, per: 1s}");
      filling.send(client, WARM_UP_ITEMS);
      int half = run.scaled(5 * ITEMS_A_SECOND);
      run.figures().add("filling_early_backlog", filling.send(client, half));
      run.figures().add("filling_late_backlog", filling.send(client, half));
      filling.tally.await(filling.sent);
    }
    run.figures().add("filling_job_items", (double) filling.sent / starts.count());
    if (starts.excess(0, 5) > 0) {
      throw new IllegalStateException("the starts passed the bound by " + starts.excess(0, 5));
    }
  }

  /** Returns the mean backlog meanwhile. */
  @SuppressWarnings("FutureReturnValueIgnored") // Closing the client throws if any has failed.
  private double send(SheafClient client, int items) {
    long start = System.nanoTime();
    double backlogs = 0;
    for (int i = 0; i < items; i++) {
      Waiting.untilNanoTime(start + i * 1_000_000_000L / ITEMS_A_SECOND);
      client.enqueue(workload.enqueue(sent++));
      backlogs += sent - tally.count();
    }
    return backlogs / items;
  }
}
