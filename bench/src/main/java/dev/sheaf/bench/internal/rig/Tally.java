package dev.sheaf.bench.internal.rig;

import java.time.Duration;
import java.util.BitSet;

/** Which items have arrived. Items are numbered from 0. */
public final class Tally {
  private final BitSet seen = new BitSet();
  private final long[] seenAt;
  private int distinct;

  public Tally() {
    this(0);
  }

  /** Also notes when each of the first {@code timed} items arrived. */
  public Tally(int timed) {
    seenAt = new long[timed];
  }

  public synchronized void see(int item) {
    if (!seen.get(item)) {
      seen.set(item);
      distinct++;
      if (item < seenAt.length) {
        seenAt[item] = System.nanoTime();
      }
    }
  }

  public synchronized void seeAll(Iterable<String> devices) {
    devices.forEach(device -> see(PushWorkload.item(device)));
  }

  /** An item that arrives twice counts once. */
  public synchronized int count() {
    return distinct;
  }

  /** By {@link System#nanoTime}. */
  public synchronized long seenAt(int item) {
    return seenAt[item];
  }

  /** Returns once exactly the first {@code items} have arrived. */
  public void await(int items) {
    Waiting.forCount("items arrived", items, Duration.ofMillis(2), this::count);
    synchronized (this) {
      if (seen.length() > items) {
        throw new IllegalStateException(
            "item " + (seen.length() - 1) + " arrived, but was never sent");
      }
    }
  }
}
