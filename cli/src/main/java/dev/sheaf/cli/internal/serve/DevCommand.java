package dev.sheaf.cli.internal.serve;

import dev.sheaf.cli.internal.broker.EmbeddedBroker;
import dev.sheaf.cli.internal.config.ConfigFlag;
import dev.sheaf.cli.internal.console.CommandFailure;
import dev.sheaf.cli.internal.console.StopSignal;
import dev.sheaf.cli.internal.console.Terminal;
import dev.sheaf.cli.internal.flags.FlagValues;
import dev.sheaf.cli.internal.flags.NamespaceFlag;
import dev.sheaf.protocol.internal.config.ConfigEntry;
import dev.sheaf.streamapp.internal.service.ServiceSettings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Runs a broker and the service in one process. */
@Command(
    name = "dev",
    description = {
      "Run a Kafka broker and the service, on loopback, for development.",
      "Jobs are kept from one run to the next. To start afresh, remove the data directory."
    },
    footerHeading = "%nExamples:%n",
    footer = {"  sheaf dev", "  sheaf dev --kafka-port 19092 --direct-queues exports"})
public final class DevCommand implements Callable<Integer> {
  private final Terminal terminal;

  @Option(
      names = "--data-dir",
      paramLabel = "DIR",
      description = "Where all files are kept. Default: .sheaf/dev.")
  Path dataDir = Path.of(".sheaf", "dev");

  @Option(
      names = "--kafka-port",
      paramLabel = "PORT",
      converter = FlagValues.AsPort.class,
      description = "The broker's port; 0 picks a free one. Default: 9092.")
  int kafkaPort = 9092;

  @Mixin final ConfigFlag config = new ConfigFlag();
  @Mixin final NamespaceFlag namespace = new NamespaceFlag();
  @Mixin final ServiceFlags flags = new ServiceFlags();

  public DevCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() throws InterruptedException {
    // Wrong usage is found before the broker starts, when its address is not yet known.
    settings("localhost:" + kafkaPort);
    flags.httpAllowReset = true;
    List<ConfigEntry> entries = config.read(terminal);
    try (StopSignal stop = new StopSignal()) {
      Instance instance = new Instance(terminal, stop, flags.http());
      terminal.status("Starting Kafka...");
      try (EmbeddedBroker broker = EmbeddedBroker.start(dataDir.resolve("kafka"), kafkaPort)) {
        terminal.status("Starting the service...");
        ServiceSettings settings = settings(broker.bootstrapServers());
        ConfigFlag.apply(entries, settings.connection(), terminal);
        instance.run(settings, "data in " + dataDir);
      } catch (IOException e) {
        throw new CommandFailure(e);
      }
    }
    return 0;
  }

  private ServiceSettings settings(String bootstrapServers) {
    return flags.service(namespace.on(bootstrapServers), dataDir.resolve("state"));
  }
}
