package dev.sheaf.cli.internal.inspect;

import dev.sheaf.cli.internal.console.Terminal;
import dev.sheaf.cli.internal.console.TextTable;
import dev.sheaf.cli.internal.console.Words;
import dev.sheaf.client.internal.kafka.KafkaClients;
import dev.sheaf.streamapp.internal.source.SourceListing;
import dev.sheaf.streamapp.internal.source.SourceStatus;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import picocli.CommandLine.Command;

/** Shows how the sources are doing. */
@Command(
    name = "sources",
    description = {
      "Show each source's topic, state and lag, and what stops it.",
      "Sources are made, paused and deleted with sheaf config."
    },
    footerHeading = "%nExamples:%n",
    footer = {"  sheaf sources", "  sheaf sources --json | jq 'select(.state == \"failing\")'"})
public final class SourcesCommand extends Inspection {
  public SourcesCommand(Terminal terminal) {
    super(terminal);
  }

  @Override
  public Integer call() throws IOException {
    show(
        SourceListing.read(new KafkaClients(kafka.connection())),
        SourceStatus::toJson,
        SourcesCommand::table,
        "There are no sources. Add one under sources: in a file for sheaf config apply.");
    return 0;
  }

  private static List<String> table(List<SourceStatus> sources) {
    TextTable table = new TextTable("SOURCE", "TOPIC", "STATE", ">LAG", "ERROR");
    for (SourceStatus source : sources) {
      table.add(
          source.name(),
          source.topic(),
          source.state().label(),
          source.lag() == null ? "-" : Words.number(source.lag()),
          Objects.requireNonNullElse(source.error(), "-"));
    }
    return table.lines();
  }
}
