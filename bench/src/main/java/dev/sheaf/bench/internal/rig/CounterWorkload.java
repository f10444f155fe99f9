package dev.sheaf.bench.internal.rig;

import dev.sheaf.client.Batching;
import dev.sheaf.client.JobKind;
import dev.sheaf.client.Key;
import dev.sheaf.worker.Worker;
import java.nio.charset.StandardCharsets;
import java.time.Duration;

/**
 * A counter in the custom form, on the keys of a {@link PushWorkload}. It also keeps the last
 * device, so that no two enqueues are alike. A count does not say which items it holds, so only
 * their number is tallied.
 */
public final class CounterWorkload implements Workload {
  /** The payload. */
  public record Count(String app, int n, String last) {}

  private final PushWorkload keys;
  private final JobKind<Count> kind;

  public CounterWorkload(PushWorkload keys) {
    this.keys = keys;
    kind =
        JobKind.of("count", Count.class)
            .batch(
                Batching.custom(
                        Key.only(".app"),
                        "$existing.n + $new.n <= " + keys.limit(),
                        "$new + {n: ($existing.n + $new.n)}")
                    .maxDelay(Duration.ofSeconds(1)));
  }

  @Override
  public int limit() {
    return keys.limit();
  }

  @Override
  public int evenCount(int items) {
    return keys.evenCount(items);
  }

  @Override
  public byte[] text(int item) {
    return counting(keys.text(item), item);
  }

  @Override
  public byte[] probe(int item) {
    return counting(keys.probe(item), item);
  }

  @Override
  public Worker.Builder tallying(Worker.Builder worker, Tally tally) {
    return worker.handle(kind, work -> tally.seeNext(work.payload().n()));
  }

  private byte[] counting(byte[] push, int item) {
    String app = new String(keys.keyIn(push), StandardCharsets.US_ASCII);
    return kind.job(new Count(app, 1, "device-" + item)).toJson().getBytes(StandardCharsets.UTF_8);
  }
}
