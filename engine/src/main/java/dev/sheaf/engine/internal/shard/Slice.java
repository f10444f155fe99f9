package dev.sheaf.engine.internal.shard;

import dev.sheaf.engine.internal.shard.state.StoredJob;

/**
 * Bounds the work of one step. A step that outlasts its transaction would be aborted and run again
 * for ever.
 */
final class Slice {
  private long work;

  private Slice(long work) {
    this.work = work;
  }

  /** For a command, whose caller waits for a round trip after each slice. */
  static Slice ofCommand() {
    return new Slice(10_000);
  }

  /**
   * For timers and other work that no record asks for. The next slice follows at once, unless
   * records are waiting.
   */
  static Slice ofTick() {
    return new Slice(2_000);
  }

  boolean hasRoom() {
    return work > 0;
  }

  /** For looking at a job without its payload. */
  void glance() {
    work--;
  }

  /** For changing a job, or reading its payload. */
  void spend(StoredJob job) {
    work -= 2L + job.entries() + job.payloadBytes() / 1_024;
  }
}
