package dev.sheaf.streamapp.internal.topics;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.junit.jupiter.api.Test;

class DurabilityTest {
  private static String weakness(int replicas, int possible, String setting, String value) {
    return Durability.weakness(
        replicas, possible, new Config(List.of(new ConfigEntry(setting, value))));
  }

  @Test
  void namesWhatIsWeakerThanTheClusterAllows() {
    assertThat(weakness(1, 3, "min.insync.replicas", "1"))
        .isEqualTo("raise the replication factor from 1 to 3");
    assertThat(weakness(3, 3, "min.insync.replicas", "1"))
        .isEqualTo("set min.insync.replicas to 2");
    assertThat(weakness(3, 3, "unclean.leader.election.enable", "true")).contains("unclean");
    assertThat(weakness(3, 3, "min.insync.replicas", "2")).isNull();
    assertThat(weakness(2, 2, "min.insync.replicas", "1")).isNull();
  }
}
