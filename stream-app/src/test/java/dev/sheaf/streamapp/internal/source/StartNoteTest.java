package dev.sheaf.streamapp.internal.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.junit.jupiter.api.Test;

class StartNoteTest {
  private static final Birth BIRTH = new Birth("config", 20);
  private final StartNote start = new StartNote(new Reading(BIRTH, "topic"), List.of(5L, 6L));

  private static OffsetAndMetadata committed(Birth birth, String topicId) {
    return new OffsetAndMetadata(99, new Reading(birth, topicId).toMetadata());
  }

  @Test
  void ownProgressCountsAndOtherwiseTheStart() {
    assertThat(start.position("topic", 1, committed(BIRTH, "topic"))).isEqualTo(99);
    assertThat(start.position("topic", 1, null)).isEqualTo(6);
  }

  @Test
  void progressOfADeletedSourceDoesNotCount() {
    assertThat(start.position("topic", 1, committed(new Birth("config", 3), "topic"))).isEqualTo(6);
  }

  @Test
  void laterPartitionsAndTopicsAreReadFromTheirBeginning() {
    assertThat(start.position("topic", 2, null)).isZero();
    assertThat(start.position("remade", 1, null)).isZero();
    assertThat(start.position("remade", 1, committed(BIRTH, "topic"))).isZero();
    assertThat(start.position("remade", 1, committed(BIRTH, "remade"))).isEqualTo(99);
  }

  @Test
  void inDoubtProgressCounts() {
    assertThat(start.position("topic", 1, new OffsetAndMetadata(99))).isEqualTo(99);
    assertThat(start.position("topic", 1, committed(new Birth("lost", 3), "topic"))).isEqualTo(99);
    assertThat(start.position("topic", 1, committed(new Birth("config", 0), "topic")))
        .isEqualTo(99);
  }

  @Test
  void instanceWithAnOldConfigurationLeavesANewSourcesProgressAlone() {
    assertThatThrownBy(() -> Superseded.check(new Birth("config", 3), start.reading()))
        .isInstanceOf(Superseded.class);
    assertThatNoException()
        .isThrownBy(() -> Superseded.check(new Birth("config", 21), start.reading()));
  }
}
