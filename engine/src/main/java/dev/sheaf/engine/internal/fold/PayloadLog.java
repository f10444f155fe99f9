package dev.sheaf.engine.internal.fold;

import dev.sheaf.protocol.internal.wire.Out;
import java.util.function.Consumer;

/** The stored bytes of one job's payload, and its size. The job's {@link Fold} lays them out. */
public interface PayloadLog {
  /** A log up to this long is stored inside its job, and costs no write of its own. */
  int TAIL_BYTES = 2_048;

  int items();

  /** The length of the payload as JSON, which need not be that of the log. */
  int payloadBytes();

  void setSize(int items, int payloadBytes);

  byte[] read();

  void replace(Out bytes);

  /** Costs the same however long the log is. */
  void append(Consumer<Out> writer);

  /**
   * Replaces the log, and stores only the parts that have changed.
   *
   * @param before what the log holds if this method wrote it last, and otherwise empty
   */
  void overwrite(byte[] before, byte[] after);
}
