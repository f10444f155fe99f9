package dev.sheaf.streamapp.internal.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.engine.internal.stage.Layout;
import dev.sheaf.protocol.internal.wire.Topics;
import dev.sheaf.streamapp.internal.topics.TopicPlan;
import dev.sheaf.streamapp.internal.topics.TopicSpec;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class OwnTopicsTest {
  private final Topics topics = new Topics("shop");

  @Test
  void ofThePlannedTopicsOnlyDeadAndDirectMayBeRead() {
    TopicPlan plan = new TopicPlan(new Layout(topics, 2, Set.of("audit")), Set.of("io"), 1);

    assertThat(plan.topics().stream().map(TopicSpec::name).filter(name -> !topics.isPrivate(name)))
        .containsExactlyInAnyOrder("shop.dead", "shop.direct.audit");
  }

  @Test
  void othersTopicsMayShareThePrefixOrTheEnd() {
    assertThat(Stream.of("shop.products", "shop.results.v2", "workshop.results"))
        .noneMatch(topics::isPrivate);
  }
}
