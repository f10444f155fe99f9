package dev.sheaf.engine.internal.shard.journal;

import dev.sheaf.protocol.internal.wire.In;
import dev.sheaf.protocol.internal.wire.Out;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * A value, told in terms of the one before it. From one write to the next, a job changes in a few
 * fields and grows at the end of its payload, so what stays has moved only a little.
 *
 * <p>A patch is a row of steps. Each has some bytes of its own, and then the length and the place
 * of a run to copy from the earlier value. The last step's length is 0, and it has no place.
 */
final class Patch {
  /** A shorter run is not worth a step. */
  private static final int LEAST_RUN = Long.BYTES;

  /** No run is looked for in fewer bytes than these. */
  private static final int LEAST_SEARCHED = 48;

  private static final int FURTHEST_MOVE = 256;
  private static final int MOST_DEPTH = 4;
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private final byte[] before;
  private final byte[] after;
  private final Out out;

  /** How much of {@link #after} the steps so far give. */
  private int told;

  private Patch(byte[] before, byte[] after, Out out) {
    this.before = before;
    this.after = after;
    this.out = out;
  }

  static void write(byte[] before, byte[] after, Out out) {
    Patch patch = new Patch(before, after, out);
    int most = Math.min(before.length, after.length);
    int head = patch.forwards(0, 0, most);
    int tail = patch.backwards(before.length, after.length, most - head);
    patch.copy(0, 0, head);
    patch.search(head, before.length - tail, head, after.length - tail, MOST_DEPTH);
    patch.copy(before.length - tail, after.length - tail, tail);
    patch.spell(after.length).number(0);
  }

  static byte[] apply(byte[] before, In patch) {
    Out after = new Out(before.length + 64);
    while (true) {
      after.raw(patch.bytes());
      int length = (int) patch.upTo(before.length);
      if (length == 0) {
        return after.toBytes();
      }
      after.raw(before, (int) patch.upTo(before.length - length), length);
    }
  }

  /** Reads past a patch whose earlier value is not known. */
  static void skip(In patch) {
    for (patch.bytes(); patch.count() != 0; patch.bytes()) {
      patch.count();
    }
  }

  /**
   * Looks for the middle of a range of {@link #before}, at about the same place in a range of
   * {@link #after}. If it is there, it does the same on either side of the run that they share.
   */
  private void search(int from, int to, int start, int end, int depth) {
    if (depth == 0 || Math.min(to - from, end - start) < LEAST_SEARCHED) {
      return;
    }
    int middle = from + Math.min(to - from, end - start) / 2;
    long sought = (long) LONGS.get(before, middle);
    for (int step = 0; step <= 2 * FURTHEST_MOVE; step++) {
      int at = start + (middle - from) + (step % 2 == 0 ? -step / 2 : step / 2 + 1);
      if (at >= start && at + Long.BYTES <= end && (long) LONGS.get(after, at) == sought) {
        int back = backwards(middle, at, Math.min(middle - from, at - start));
        int on = forwards(middle, at, Math.min(to - middle, end - at));
        search(from, middle - back, start, at - back, depth - 1);
        copy(middle - back, at - back, back + on);
        search(middle + on, to, at + on, end, depth - 1);
        return;
      }
    }
  }

  private void copy(int from, int at, int length) {
    if (length >= LEAST_RUN) {
      spell(at).number(length).number(from);
      told = at + length;
    }
  }

  private Out spell(int upTo) {
    return out.number(upTo - told).raw(after, told, upTo - told);
  }

  /** How many bytes are alike from these places on. */
  private int forwards(int from, int at, int most) {
    int unlike = Arrays.mismatch(before, from, from + most, after, at, at + most);
    return unlike < 0 ? most : unlike;
  }

  /** How many bytes are alike just before these places. */
  private int backwards(int to, int end, int most) {
    int alike = 0;
    while (alike + Long.BYTES <= most
        && (long) LONGS.get(before, to - alike - Long.BYTES)
            == (long) LONGS.get(after, end - alike - Long.BYTES)) {
      alike += Long.BYTES;
    }
    while (alike < most && before[to - alike - 1] == after[end - alike - 1]) {
      alike++;
    }
    return alike;
  }
}
