package dev.sheaf.protocol.internal.wire;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ResultTest {
  @Test
  void recordHoldsFewResultsThatMayRewriteAPayloadAndManyThatDoNot() {
    assertThat(recordSizes(40, Outcome.killed(Failure.of("no")))).containsExactly(16, 16, 8);
    assertThat(recordSizes(600, Outcome.done())).containsExactly(512, 88);
  }

  private static List<Integer> recordSizes(int results, Outcome outcome) {
    List<Integer> sizes = new ArrayList<>();
    Result.encode(
        IntStream.range(0, results).mapToObj(i -> new Result(new JobId(1, 0), i, outcome)).toList(),
        (part, record) -> sizes.add(Result.decode(record).size()));
    return sizes;
  }
}
