package dev.sheaf.bench.internal.rig;

import java.time.Duration;
import java.util.BitSet;

/** Which items have arrived. Items are numbered from 0. */
public final class Tally {
  private final BitSet seen = new BitSet();
  private final long[] seenAt;
  private int distinct;
  private int repeated = -1;

  public Tally() {
    this(0);
  }

  /** Also notes when each of the first {@code timed} items arrived. */
  public Tally(int timed) {
    seenAt = new long[timed];
  }

  public synchronized void see(int item) {
    if (seen.get(item)) {
      repeated = item;
    }
    seeAgain(item);
  }

  /** For an item that was sent more than once. */
  public synchronized void seeAgain(int item) {
    if (!seen.get(item)) {
      seen.set(item);
      distinct++;
      if (item < seenAt.length) {
        seenAt[item] = System.nanoTime();
      }
    }
  }

  /** For items that have no numbers. One too many shows as an item that was never sent. */
  public synchronized void seeNext(int count) {
    seen.set(distinct, distinct + count);
    distinct += count;
  }

  public synchronized void seeAll(Iterable<String> devices) {
    devices.forEach(device -> see(PushWorkload.item(device)));
  }

  public synchronized int count() {
    return distinct;
  }

  /** By {@link System#nanoTime}. */
  public synchronized long seenAt(int item) {
    return seenAt[item];
  }

  /** Returns once exactly the first {@code items} have arrived, and throws if any came twice. */
  public void await(int items) {
    Waiting.forCount("items arrived", items, Duration.ofMillis(2), this::count);
    synchronized (this) {
      if (repeated >= 0) {
        throw new IllegalStateException("item " + repeated + " arrived twice");
      }
      if (seen.length() > items) {
        throw new IllegalStateException(
            "item " + (seen.length() - 1) + " arrived, but was never sent");
      }
    }
  }
}
