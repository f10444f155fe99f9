package dev.sheaf.streamapp.internal.valve;

import java.util.function.BooleanSupplier;

/** One input partition of a running stage, and what its records have cost lately. */
public final class Inlet {
  /** What a topic carries. */
  public enum Kind {
    /** Workers' requests and results, grants, offers and commands. They never wait for intake. */
    CONTROL(1_000),

    /** Few at once, since a shard reads them before any newer grant that it has been given. */
    ROUTED(16),

    ENQUEUE(1_000);

    private final int mostAtOnce;

    Kind(int mostAtOnce) {
      this.mostAtOnce = mostAtOnce;
    }
  }

  private static final double FIRST_GUESS_NANOS = 1_000_000;

  public final Kind kind;
  private final BooleanSupplier wantsRecords;
  private double nanosPerRecord = FIRST_GUESS_NANOS;
  private long spentNanos;
  private int records;

  public Inlet(Kind kind, BooleanSupplier wantsRecords) {
    this.kind = kind;
    this.wantsRecords = wantsRecords;
  }

  /** To be called after each record. */
  public void spent(long nanos) {
    spentNanos += nanos;
    records++;
  }

  boolean wantsRecords() {
    return wantsRecords.getAsBoolean();
  }

  /**
   * Returns the time spent since the last call. The estimate rises at once, and falls by halves.
   */
  long settle() {
    long spent = spentNanos;
    if (records > 0) {
      double measured = Math.max(1, (double) spent / records);
      nanosPerRecord = Math.max(measured, (nanosPerRecord + measured) / 2);
    }
    spentNanos = 0;
    records = 0;
    return spent;
  }

  /** How many records should take about this long: at least one. */
  int recordsIn(double nanos) {
    return (int) Math.max(1, Math.min(kind.mostAtOnce, nanos / nanosPerRecord));
  }

  double nanosFor(int count) {
    return count * nanosPerRecord;
  }
}
