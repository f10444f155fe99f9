package dev.sheaf.engine.internal.shard.journal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.protocol.internal.wire.In;
import dev.sheaf.protocol.internal.wire.Out;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

class PatchTest {
  private final Random random = new Random(1);

  @Test
  void anyEditsAreGivenBack() {
    for (int round = 0; round < 20_000; round++) {
      // With few distinct bytes, runs also match in the wrong places.
      int distinct = round % 2 == 0 ? 2 : 256;
      byte[] before = bytes(random.nextInt(600), distinct);
      byte[] after = before;
      for (int edits = random.nextInt(5); edits > 0; edits--) {
        int at = random.nextInt(after.length + 1);
        int cut = random.nextInt(Math.min(40, after.length - at) + 1);
        after = edit(after, at, cut, bytes(random.nextInt(40), distinct));
      }
      byte[] patch = patch(before, after);

      In applied = new In(patch);
      assertThat(Patch.apply(before, applied)).isEqualTo(after);
      In skipped = new In(patch);
      Patch.skip(skipped);
      assertThat(applied.hasMore() || skipped.hasMore()).isFalse();
    }
  }

  @Test
  void jobThatChangesInFrontAndGrowsBehindCostsLittleMoreThanItGained() {
    byte[] before = bytes(2_000, 256);
    byte[] after = edit(edit(before, 1_999, 0, bytes(800, 256)), 150, 3, bytes(28, 256));

    assertThat(patch(before, after)).hasSizeLessThan(800 + 28 + 30);
  }

  private static byte[] patch(byte[] before, byte[] after) {
    Out out = new Out();
    Patch.write(before, after, out);
    return out.toBytes();
  }

  private static byte[] edit(byte[] text, int at, int cut, byte[] added) {
    return new Out()
        .raw(text, 0, at)
        .raw(added)
        .raw(Arrays.copyOfRange(text, at + cut, text.length))
        .toBytes();
  }

  private byte[] bytes(int length, int distinct) {
    byte[] bytes = new byte[length];
    for (int i = 0; i < length; i++) {
      bytes[i] = (byte) random.nextInt(distinct);
    }
    return bytes;
  }
}
