package dev.sheaf.proof.e2e.command;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.cli.internal.Ran;
import dev.sheaf.cli.internal.broker.EmbeddedBroker;
import dev.sheaf.proof.e2e.Kafka;
import dev.sheaf.proof.e2e.Sheaf;
import java.util.Map;
import org.junit.jupiter.api.Test;

class TopicsIT {
  @Test
  void poolWithTooFewMailboxesIsNamedByCheckAndGrownByCreate() {
    try (Sheaf sheaf = Sheaf.namespace(1)) {
      Map<String, String> environment = sheaf.environment();
      String pool = sheaf.topics().batches("default");
      assertThat(topics(environment, "create --shards 1 --mailboxes 1").succeeded().err())
          .isEmpty();
      assertThat(topics(environment, "check --mailboxes 2").exitedWith(1).err())
          .contains(pool + " has 1 mailboxes, not 2");
      topics(environment, "create --mailboxes 2").succeeded();
      Sheaf.eventually().until(() -> sheaf.kafka().partitions(pool) == 2);
    }
  }

  @Test
  void loneBrokerThatWantsThreeForItsTransactionsIsPointedOut() throws Exception {
    try (EmbeddedBroker broker =
        EmbeddedBroker.start(
            Kafka.scratch("broker"), 0, Map.of("transaction.state.log.replication.factor", "3"))) {
      assertThat(topics(Map.of("SHEAF_BOOTSTRAP_SERVER", broker.bootstrapServers()), "check").err())
          .contains("transaction.state.log.replication.factor is 3, with 1 up")
          .doesNotContain("offsets.topic.replication.factor");
    }
  }

  private static Ran topics(Map<String, String> environment, String args) {
    return Ran.of(environment, "", ("topics " + args).split(" "));
  }
}
