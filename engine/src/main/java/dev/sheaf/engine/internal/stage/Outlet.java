package dev.sheaf.engine.internal.stage;

import org.jspecify.annotations.Nullable;

/** Where a {@link Stage} sends records. No call waits for the network. */
public interface Outlet {
  /** Lets the key choose the partition. */
  int BY_KEY = -1;

  void send(String topic, int partition, byte @Nullable [] key, byte[] value);

  /**
   * Call this before sending to a pool's or a direct queue's topic, since a send to a missing
   * partition kills the thread.
   */
  boolean exists(String topic, int partition);

  /** Asks for a pool's topic to have a partition for each of its members, in due course. */
  void needMailboxes(String pool, int members);
}
