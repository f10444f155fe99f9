package dev.sheaf.cli.internal.config;

import dev.sheaf.cli.internal.console.Terminal;
import dev.sheaf.client.internal.config.ConfigStore;
import dev.sheaf.protocol.internal.config.ConfigEntry;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Sets the entries of a file. */
@Command(
    name = "apply",
    description = {
      "Check a YAML or JSON file, set all its entries or none, and show the difference.",
      "Other entries stay, unless they are pruned. An enqueue that is sent afterwards gets the new entries."
    },
    footerHeading = "%nExamples:%n",
    footer = {
      "  sheaf config apply sheaf.yaml --dry-run",
      "  echo 'queues: {push: {concurrency: 20}}' | sheaf config apply -"
    })
public final class ConfigApplyCommand implements Callable<Integer> {
  private final Terminal terminal;

  @Parameters(paramLabel = "FILE", description = "The file, or - for standard input.")
  Path file;

  @Option(names = "--prune", description = "Remove the entries that the file does not name.")
  boolean prune;

  @Mixin final ChangeFlags flags = new ChangeFlags();

  public ConfigApplyCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() throws IOException {
    List<ConfigEntry> entries = ConfigSource.read(file, terminal);
    Set<ConfigStore.Mode> modes = flags.modes();
    if (prune) {
      modes.add(ConfigStore.Mode.PRUNE);
    }
    flags.show(terminal, flags.store().apply(entries, modes));
    return 0;
  }
}
