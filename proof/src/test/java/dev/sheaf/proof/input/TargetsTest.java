package dev.sheaf.proof.input;

import static org.assertj.core.api.Assertions.assertThatCode;

import dev.sheaf.protocol.internal.wire.Out;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs every fuzz target on its seeds, and on the same damaged copies of them each time. */
class TargetsTest {
  private static final int COPIES = 1_500;
  private static final List<String> AWKWARD =
      List.of(
          "\"", "\\", "[", "]", "{}", ",", "-", "0", "e999999999", "\\ud800", "null", "\0", "é");

  @ParameterizedTest
  @EnumSource
  void inputIsHandledOrRefused(FuzzTarget target) {
    List<byte[]> seeds = target.seeds.get();
    List<byte[]> inputs = new ArrayList<>(seeds);
    Random random = new Random(target.ordinal());
    for (int i = 0; i < COPIES; i++) {
      byte[] input = seeds.get(random.nextInt(seeds.size()));
      for (int left = random.nextInt(3); left >= 0; left--) {
        input = damage(input, seeds.get(random.nextInt(seeds.size())), random);
      }
      inputs.add(input);
    }
    for (byte[] input : inputs) {
      assertThatCode(() -> target.check.accept(input))
          .as(() -> target + " on the bytes " + HexFormat.of().formatHex(input))
          .doesNotThrowAnyException();
    }
  }

  private static byte[] damage(byte[] input, byte[] other, Random random) {
    int from = random.nextInt(input.length + 1);
    int to = Math.min(input.length, from + random.nextInt(3));
    int start = random.nextInt(other.length);
    byte[] patch =
        switch (random.nextInt(5)) {
          case 0 -> new byte[0];
          case 1 -> new byte[] {(byte) random.nextInt()};
          case 2 -> new byte[] {(byte) ('0' + random.nextInt(10))};
          case 3 -> OneShard.utf8(AWKWARD.get(random.nextInt(AWKWARD.size())));
          default -> Arrays.copyOfRange(other, start, Math.min(other.length, start + 12));
        };
    return new Out()
        .raw(Arrays.copyOf(input, from))
        .raw(patch)
        .raw(Arrays.copyOfRange(input, to, input.length))
        .toBytes();
  }
}
