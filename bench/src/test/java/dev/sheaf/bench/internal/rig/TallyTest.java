package dev.sheaf.bench.internal.rig;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TallyTest {
  private final Tally tally = new Tally();

  @Test
  void repeatedItemCannotStandInForALostOne() {
    IntStream.of(0, 1, 1).forEach(tally::see);

    assertThat(tally.count()).isEqualTo(2);
  }

  @Test
  void itemThatArrivesTwiceFailsTheRun() {
    IntStream.of(0, 1, 1, 2).forEach(tally::see);

    assertThatThrownBy(() -> tally.await(3)).hasMessage("item 1 arrived twice");
  }

  @Test
  void countThatIsTooHighFailsTheRun() {
    tally.seeNext(2);
    tally.seeNext(2);

    assertThatThrownBy(() -> tally.await(3)).hasMessage("item 3 arrived, but was never sent");
  }

  @Test
  void strangeItemCannotStandInForALostOne() {
    IntStream.of(0, 1, 7).forEach(tally::see);

    assertThatThrownBy(() -> tally.await(3)).hasMessage("item 7 arrived, but was never sent");
  }
}
