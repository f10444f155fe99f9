package dev.sheaf.cli.internal.config;

import dev.sheaf.cli.internal.console.Terminal;
import dev.sheaf.cli.internal.flags.KafkaFlags;
import dev.sheaf.client.internal.config.ConfigChange;
import dev.sheaf.client.internal.config.ConfigStore;
import dev.sheaf.client.internal.kafka.KafkaClients;
import java.io.IOException;
import java.util.EnumSet;
import java.util.Set;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags of the commands that change the configuration. */
final class ChangeFlags {
  @Option(names = "--dry-run", description = "Check and show the difference, but change nothing.")
  boolean dryRun;

  @Option(
      names = "--force",
      description = "Give a type a new queue, tenant or key even while it has jobs.")
  boolean force;

  @Mixin final KafkaFlags kafka = new KafkaFlags();

  ConfigStore store() {
    return new ConfigStore(new KafkaClients(kafka.connection()));
  }

  Set<ConfigStore.Mode> modes() {
    Set<ConfigStore.Mode> modes = EnumSet.noneOf(ConfigStore.Mode.class);
    if (dryRun) {
      modes.add(ConfigStore.Mode.DRY_RUN);
    }
    if (force) {
      modes.add(ConfigStore.Mode.FORCE);
    }
    return modes;
  }

  void show(Terminal terminal, ConfigChange change) throws IOException {
    terminal.print(DifferenceText.lines(change));
    change.warnings().forEach(warning -> terminal.note("Warning: " + warning));
    terminal.note(DifferenceText.summary(change, dryRun));
  }
}
