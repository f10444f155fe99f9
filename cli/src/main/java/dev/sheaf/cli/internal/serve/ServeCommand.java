package dev.sheaf.cli.internal.serve;

import dev.sheaf.cli.internal.console.StopSignal;
import dev.sheaf.cli.internal.console.Terminal;
import dev.sheaf.cli.internal.flags.KafkaFlags;
import dev.sheaf.streamapp.internal.service.ServiceSettings;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** Runs the service on an existing cluster. */
@Command(
    name = "serve",
    description = {
      "Run the service on an existing Kafka cluster.",
      "Run several, each with its own state directory, to scale and to fail over."
    },
    footerHeading = "%nExamples:%n",
    footer = {
      "  sheaf serve --bootstrap-server kafka:9092 --state-dir /var/lib/sheaf",
      "  SHEAF_HTTP_TOKEN=secret sheaf serve --http-host 0.0.0.0 --command-config tls.properties"
    })
public final class ServeCommand implements Callable<Integer> {
  private final Terminal terminal;

  @Mixin final KafkaFlags kafka = new KafkaFlags();
  @Mixin final ServiceFlags flags = new ServiceFlags();

  public ServeCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() throws InterruptedException {
    ServiceSettings settings = flags.service(kafka.connection(), Path.of(".sheaf", "state"));
    try (StopSignal stop = new StopSignal()) {
      new Instance(terminal, stop, flags.http()).run(settings, "state in " + settings.stateDir());
    }
    return 0;
  }
}
