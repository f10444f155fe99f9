package dev.sheaf.bench.internal.rig;

import dev.sheaf.client.internal.bind.Binding;
import dev.sheaf.worker.Worker;
import java.io.IOException;
import java.io.UncheckedIOException;

/** Numbered enqueues, and how each contender tells which of them it has been given. */
public interface Workload {
  /** The most items in one job. */
  int limit();

  /** The nearest count that is fair to every contender. */
  int evenCount(int items);

  /** The enqueue, as a plain producer sends it. */
  byte[] text(int item);

  /** An enqueue with a key that no other has. {@link #limit} of them make a full batch. */
  byte[] probe(int item);

  /** Adds a handler that binds each job to its Java type, and tallies it. */
  Worker.Builder tallying(Worker.Builder worker, Tally tally);

  /** What the baselines need as well, where each enqueue has a list of one item. */
  interface Listed extends Workload {
    /** Cut out of the text at a known place, as is {@link #keyIn}. */
    int itemIn(byte[] text);

    byte[] keyIn(byte[] text);

    /** The list's name in the payload. */
    String list();

    /** Binds a payload to its Java type, as a worker would, and tallies it. */
    void tally(byte[] payload, Tally tally);

    static <T> T bind(byte[] payload, Class<T> type) {
      try {
        return Binding.DEFAULT_MAPPER.readValue(payload, type);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
