package dev.sheaf.cli.internal.config;

import dev.sheaf.cli.internal.console.CommandFailure;
import dev.sheaf.cli.internal.console.Terminal;
import dev.sheaf.client.internal.config.ConfigChange;
import dev.sheaf.client.internal.config.StoredConfig;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** Removes one entry. */
@Command(
    name = "delete",
    description = "Remove one entry of the configuration.",
    footerHeading = "%nExamples:%n",
    footer = {"  sheaf config delete queues push"})
public final class ConfigDeleteCommand implements Callable<Integer> {
  private final Terminal terminal;

  @Parameters(index = "0", paramLabel = "SECTION", description = "types or queues.")
  String section;

  @Parameters(index = "1", paramLabel = "NAME", description = "The name of the type or queue.")
  String name;

  @Mixin final ChangeFlags flags = new ChangeFlags();

  public ConfigDeleteCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() throws IOException {
    ConfigChange change = flags.store().delete(section, name, flags.modes());
    if (change.differences().isEmpty()) {
      throw new CommandFailure(
          StoredConfig.noEntry(section, name) + "; 'sheaf config get' shows them");
    }
    flags.show(terminal, change);
    return 0;
  }
}
