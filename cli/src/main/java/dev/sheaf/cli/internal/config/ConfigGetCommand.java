package dev.sheaf.cli.internal.config;

import dev.sheaf.cli.internal.console.Terminal;
import dev.sheaf.cli.internal.flags.KafkaFlags;
import dev.sheaf.client.internal.config.ConfigStore;
import dev.sheaf.client.internal.config.StoredConfig;
import dev.sheaf.client.internal.kafka.KafkaClients;
import dev.sheaf.protocol.internal.config.ConfigDocument;
import dev.sheaf.protocol.internal.json.Json;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Prints the configuration. */
@Command(
    name = "get",
    description = "Print the configuration as YAML, in a form that apply takes.",
    footerHeading = "%nExamples:%n",
    footer = {"  sheaf config get > sheaf.yaml", "  sheaf config get --json | jq .queues"})
public final class ConfigGetCommand implements Callable<Integer> {
  private final Terminal terminal;

  @Option(names = "--json", description = "Print JSON, on one line.")
  boolean json;

  @Mixin final KafkaFlags kafka = new KafkaFlags();

  public ConfigGetCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() throws IOException {
    StoredConfig stored = new ConfigStore(new KafkaClients(kafka.connection())).get();
    terminal.print(
        json
            ? List.of(Json.text(ConfigDocument.toTree(stored.list())))
            : ConfigDocument.toYaml(stored.list()).lines().toList());
    stored.warnings().forEach(warning -> terminal.note("Warning: " + warning));
    return 0;
  }
}
