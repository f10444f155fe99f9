package dev.sheaf.cli.internal.inspect;

import dev.sheaf.cli.internal.config.ConfigSource;
import dev.sheaf.cli.internal.console.CommandFailure;
import dev.sheaf.cli.internal.console.Terminal;
import dev.sheaf.cli.internal.console.TextTable;
import dev.sheaf.cli.internal.console.Words;
import dev.sheaf.cli.internal.flags.RegistryFlag;
import dev.sheaf.client.Connection;
import dev.sheaf.client.SheafException;
import dev.sheaf.client.internal.kafka.KafkaClients;
import dev.sheaf.protocol.internal.config.ConfigEntry;
import dev.sheaf.protocol.internal.config.Configuration;
import dev.sheaf.protocol.internal.config.SourceEntry;
import dev.sheaf.streamapp.internal.source.SourceListing;
import dev.sheaf.streamapp.internal.source.SourceStatus;
import dev.sheaf.streamapp.internal.source.map.SourceTrial;
import dev.sheaf.streamapp.internal.source.map.TriedRecord;
import dev.sheaf.streamapp.internal.source.registry.SchemaRegistry;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Shows how the sources are doing, and tries those of a file. */
@Command(
    name = "sources",
    customSynopsis = "sheaf sources [OPTIONS] [test FILE]",
    description = {
      "Show each source's topic, state and lag, and what stops it.",
      "'test' shows what a file's sources make of their topics' last records, and writes nothing.",
      "Sources are made, paused and deleted with sheaf config."
    },
    footerHeading = "%nExamples:%n",
    footer = {
      "  sheaf sources",
      "  sheaf sources test sheaf.yaml",
      "  sheaf sources --json | jq 'select(.state == \"failing\")'"
    })
public final class SourcesCommand extends Inspection {
  enum Action {
    test
  }

  @Parameters(index = "0", arity = "0..1", paramLabel = "ACTION", description = "test.")
  @Nullable Action action;

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "FILE",
      description = "A file for sheaf config apply, or - for standard input.")
  @Nullable Path file;

  @Option(
      names = "--limit",
      paramLabel = "N",
      description = "The most records of each topic to test with. Default: 10.")
  int limit = 10;

  @Mixin final RegistryFlag registry = new RegistryFlag();

  public SourcesCommand(Terminal terminal) {
    super(terminal);
  }

  @Override
  public Integer call() throws IOException {
    require(action == null || file != null, "name the file whose sources to test");
    require(limit >= 1, "--limit must be at least 1");
    if (file != null) {
      return test(ConfigSource.read(file, terminal));
    }
    show(
        SourceListing.read(new KafkaClients(kafka.connection())),
        SourceStatus::toJson,
        SourcesCommand::table,
        "There are no sources. Add one under sources: in a file for sheaf config apply.");
    return 0;
  }

  /** One source that cannot be tried does not stop the others. */
  private int test(List<ConfigEntry> entries) throws IOException {
    Collection<SourceEntry> sources = Configuration.of(entries).sources().values();
    if (sources.isEmpty()) {
      throw new CommandFailure("the file has no entry under sources:");
    }
    Connection connection = registry.on(kafka.connection());
    boolean failed = false;
    try (SourceTrial trial =
        new SourceTrial(new KafkaClients(connection), SchemaRegistry.of(connection))) {
      Configuration configuration = trial.configurationWith(entries);
      for (SourceEntry source : sources) {
        try {
          List<TriedRecord> tried = trial.run(source, configuration, limit);
          show(tried, TriedRecord::toJson, TrialText::lines, source.topic() + " has no records.");
          terminal.note(TrialText.summary(source, tried));
          failed |= tried.stream().anyMatch(record -> !record.faults().isEmpty());
        } catch (SheafException e) {
          terminal.error("source " + source.name() + ": " + e.getMessage());
          failed = true;
        }
      }
    }
    return failed ? 1 : 0;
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
