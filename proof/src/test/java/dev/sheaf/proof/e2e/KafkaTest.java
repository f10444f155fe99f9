package dev.sheaf.proof.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;

class KafkaTest {
  private static final BooleanSupplier NOT_ASKED =
      () -> {
        throw new AssertionError("looked for an engine");
      };

  @Test
  void containerIsUsedWhereAnEngineAnswers() {
    assertThat(Kafka.usesContainer("auto", () -> true)).isTrue();
    assertThat(Kafka.usesContainer("auto", () -> false)).isFalse();
  }

  @Test
  void forcedChoiceLooksForNoEngine() {
    assertThat(Kafka.usesContainer("container", NOT_ASKED)).isTrue();
    assertThat(Kafka.usesContainer("embedded", NOT_ASKED)).isFalse();
  }

  @Test
  void misspeltChoiceIsRefused() {
    assertThatThrownBy(() -> Kafka.usesContainer("docker", NOT_ASKED))
        .hasMessage("sheaf.kafka must be auto, container or embedded, not docker");
  }
}
