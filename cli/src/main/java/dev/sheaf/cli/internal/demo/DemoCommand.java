package dev.sheaf.cli.internal.demo;

import dev.sheaf.cli.internal.broker.EmbeddedBroker;
import dev.sheaf.cli.internal.config.ConfigFlag;
import dev.sheaf.cli.internal.console.CommandFailure;
import dev.sheaf.cli.internal.console.Scratch;
import dev.sheaf.cli.internal.console.StopSignal;
import dev.sheaf.cli.internal.console.Terminal;
import dev.sheaf.cli.internal.enqueue.EnqueueSource;
import dev.sheaf.client.Connection;
import dev.sheaf.client.internal.send.Gateway;
import dev.sheaf.protocol.internal.config.ConfigEntry;
import dev.sheaf.protocol.internal.config.Configuration;
import dev.sheaf.streamapp.internal.service.Service;
import dev.sheaf.streamapp.internal.service.ServiceSettings;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** Shows Sheaf at work, with nothing else installed. */
@Command(
    name = "demo",
    description = {
      "See Sheaf work, on a built-in workload or on your own file.",
      "Starts a temporary Kafka broker, the service and workers, shows the batches and a summary, "
          + "and leaves nothing behind."
    },
    footerHeading = "%nExamples:%n",
    footer = {"  sheaf demo", "  sheaf demo enqueues.jsonl --config sheaf.yaml"})
public final class DemoCommand implements Callable<Integer> {
  private static final int SHARDS = 2;

  private final Terminal terminal;

  @Parameters(
      paramLabel = "FILE",
      arity = "0..1",
      description = "Enqueues, as 'sheaf enqueue' reads them; - is standard input.")
  @Nullable String file;

  @Mixin final ConfigFlag config = new ConfigFlag();

  public DemoCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() throws InterruptedException, Terminal.OutputFailure {
    List<EnqueueSource> inputs = file == null ? null : EnqueueSource.of(List.of(file), terminal);
    List<ConfigEntry> entries = config.read(terminal);
    terminal.note("Starting a temporary Kafka broker and the Sheaf service...");
    try (StopSignal stop = new StopSignal();
        Scratch scratch = new Scratch("demo");
        EmbeddedBroker broker = startBroker(scratch)) {
      Connection connection = Connection.to(broker.bootstrapServers());
      ConfigFlag.apply(entries, connection, terminal);
      ServiceSettings settings =
          new ServiceSettings(connection, scratch.resolve("state"), SHARDS, Set.of(), true, 1, 0);
      try (Service service = Service.start(settings, new CompositeMeterRegistry());
          Gateway gateway = new Gateway(connection)) {
        service.awaitReady(Duration.ofMinutes(2));
        Demo demo = new Demo(terminal, stop, gateway, Configuration.of(entries));
        return inputs == null ? demo.builtIn() : demo.of(inputs);
      }
    }
  }

  private static EmbeddedBroker startBroker(Scratch scratch) {
    try {
      return EmbeddedBroker.start(scratch.resolve("kafka"), 0);
    } catch (IOException e) {
      throw new CommandFailure(e);
    }
  }
}
