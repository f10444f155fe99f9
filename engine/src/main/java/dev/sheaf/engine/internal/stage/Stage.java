package dev.sheaf.engine.internal.stage;

/**
 * The router, a shard or the dispatcher. One thread drives it, and gives it the time in epoch
 * milliseconds. What it sends and stores between two commits takes effect together or not at all;
 * after an abort the runtime discards the instance and makes a new one.
 */
public interface Stage {
  void receive(Input input, long now);

  /** False while it is starting. The runtime then gives it ticks, and no input. */
  default boolean isStarted() {
    return true;
  }

  /** Whether each input may change something that others wait for. If not, ticks must say so. */
  default boolean wantsCommitAfterInput() {
    return true;
  }

  /** Does what time has made due, in a bounded slice. Returns whether a commit is wanted. */
  boolean tick(long now);

  /** Sends and stores what it has held back. The runtime must call this before every commit. */
  void beforeCommit(long now);

  /** Gives back what it shares with other stages. It stores and sends nothing. */
  default void close() {}
}
