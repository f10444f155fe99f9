package dev.sheaf.engine.internal.stage;

import dev.sheaf.protocol.internal.config.Configuration;
import org.jspecify.annotations.Nullable;

/** Where a {@link Stage} sends records. No call waits for the network. */
public interface Outlet {
  /** Lets the key choose the partition. */
  int BY_KEY = -1;

  /** A null value is a tombstone. */
  void send(String topic, int partition, byte @Nullable [] key, byte @Nullable [] value);

  /**
   * Call this before sending to the chunk topic, or a pool's or a direct queue's, since a send to a
   * missing partition kills the thread.
   */
  boolean exists(String topic, int partition);

  /** Asks for a pool's topic to have a partition for each of its members, in due course. */
  void needMailboxes(String pool, int members);

  /**
   * A time up to which every enqueue that Kafka has accepted is folded or refused; or 0. It may lag
   * by minutes. What a waiting enqueue could still need is kept until this passes it.
   */
  long foldedUpTo();

  /** The configuration as this instance knows it now. It is the same object until that changes. */
  Configuration configuration();
}
