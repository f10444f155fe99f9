package dev.sheaf.engine.internal.shard;

import dev.sheaf.engine.internal.shard.state.StoredJob;

/**
 * Bounds the work of one step. A step that outlasts its transaction would be aborted and run again
 * for ever.
 */
final class Slice {
  // The unit of work is decoding one job, a few microseconds.
  private static final int READ_BYTES = 2_048;
  private static final int PARSED_BYTES = 64;
  private static final int JQ_STEPS = 32;
  private static final int JQ_FAILURE = 16;

  private double work;

  private Slice(long work) {
    this.work = work;
  }

  /** For a command, whose caller waits for a round trip after each slice. */
  static Slice ofCommand() {
    return new Slice(4_000);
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
  void glance(StoredJob job) {
    work--;
    read(job.tailSize());
  }

  /** For bytes that are read and searched, but not parsed. */
  void read(int bytes) {
    work -= (double) bytes / READ_BYTES;
  }

  /** For putting a job's payload together, which may sort it, and parsing it. */
  void parse(StoredJob job) {
    work -= (double) job.payloadBytes() / PARSED_BYTES;
  }

  void ranJq(long steps, boolean failed) {
    work -= (double) steps / JQ_STEPS + (failed ? JQ_FAILURE : 0);
  }

  /** For a tick of a schedule, whose job has so many bytes. */
  void spendOnTick(int bytes) {
    work -= 4L + bytes / 512;
  }

  /** For changing a job, or reading its payload. */
  void spend(StoredJob job) {
    work -= 2L + job.entries() + job.payloadBytes() / 1_024;
  }
}
