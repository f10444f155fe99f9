package dev.sheaf.cli.internal.config;

import dev.sheaf.cli.internal.console.Terminal;
import dev.sheaf.client.Connection;
import dev.sheaf.client.internal.config.ConfigStore;
import dev.sheaf.client.internal.kafka.KafkaClients;
import dev.sheaf.protocol.internal.config.ConfigEntry;
import dev.sheaf.streamapp.internal.topics.TopicPlan;
import dev.sheaf.streamapp.internal.topics.TopicSetup;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.apache.kafka.clients.admin.Admin;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The {@code --config} flag of the commands that run their own broker. */
public final class ConfigFlag {
  @Option(
      names = "--config",
      paramLabel = "FILE",
      description = "A configuration to apply at the start, as by sheaf config apply --force.")
  @Nullable Path file;

  /** Empty without the flag. Call it before the broker starts, so that a mistake shows at once. */
  public List<ConfigEntry> read(Terminal terminal) {
    return file == null ? List.of() : ConfigSource.read(file, terminal);
  }

  /** Call it before the service starts, which then takes no enqueue without these entries. */
  public static void apply(List<ConfigEntry> entries, Connection connection, Terminal terminal) {
    if (entries.isEmpty()) {
      return;
    }
    KafkaClients kafka = new KafkaClients(connection);
    Admin admin = kafka.patientAdmin();
    try {
      new TopicSetup(kafka, admin)
          .checkOptional(TopicPlan.config(kafka.topics()), true)
          .forEach(terminal::error);
    } finally {
      admin.close(Duration.ZERO);
    }
    new ConfigStore(kafka)
        .apply(entries, Set.of(ConfigStore.Mode.FORCE, ConfigStore.Mode.STARTING))
        .warnings()
        .forEach(warning -> terminal.note("Warning: " + warning));
  }
}
