package dev.sheaf.cli.internal.inspect;

import static java.util.Objects.requireNonNull;

import dev.sheaf.cli.internal.config.ConfigSource;
import dev.sheaf.cli.internal.console.CommandFailure;
import dev.sheaf.cli.internal.console.Terminal;
import dev.sheaf.cli.internal.console.TextTable;
import dev.sheaf.client.internal.query.CronQueries;
import dev.sheaf.client.internal.send.Channel;
import dev.sheaf.client.internal.send.Gateway;
import dev.sheaf.protocol.internal.config.ConfigDocument;
import dev.sheaf.protocol.internal.cron.CronJson;
import dev.sheaf.protocol.internal.cron.EntryDefinition;
import dev.sheaf.protocol.internal.cron.EntryView;
import dev.sheaf.protocol.internal.cron.GroupDefinition;
import dev.sheaf.protocol.internal.cron.GroupView;
import dev.sheaf.protocol.internal.enqueue.Refusal;
import dev.sheaf.protocol.internal.json.Json;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** Lists schedules, puts a group of them from a file, and pauses, resumes and deletes them. */
@Command(
    name = "crons",
    customSynopsis =
        "sheaf crons [OPTIONS] [get NAME | put NAME FILE | pause|resume|delete NAME [ENTRY]]",
    description = {
      "List the entries of schedules with their next times, or change a group of them.",
      "'put' makes or replaces a group from a YAML or JSON file; - is standard input."
    },
    footerHeading = "%nExamples:%n",
    footer = {
      "  sheaf crons",
      "  sheaf crons put reports reports.yaml",
      "  sheaf crons pause reports nightly"
    })
public final class CronsCommand extends Inspection {
  enum Action {
    get,
    put,
    pause,
    resume,
    delete
  }

  @Parameters(
      index = "0",
      arity = "0..1",
      paramLabel = "ACTION",
      description = "get, put, pause, resume or delete.")
  @Nullable Action action;

  @Parameters(index = "1", arity = "0..1", paramLabel = "NAME", description = "The group.")
  @Nullable String group;

  @Parameters(
      index = "2",
      arity = "0..1",
      paramLabel = "FILE|ENTRY",
      description = "The file to put, or one entry of the group.")
  @Nullable String fileOrEntry;

  public CronsCommand(Terminal terminal) {
    super(terminal);
  }

  @Override
  public Integer call() throws IOException {
    require(action == null || group != null, "name the group to " + action);
    require(action != Action.put || fileOrEntry != null, "name the group, and then its file");
    GroupDefinition definition = action == Action.put ? readFile() : null;
    try (Gateway gateway = new Gateway(kafka.connection())) {
      CronQueries crons = new CronQueries(gateway);
      if (group == null) {
        showGroups(Channel.await(crons.all()));
      } else if (definition != null) {
        showGroups(List.of(Channel.await(crons.put(group, definition))));
      } else if (action == Action.delete) {
        delete(crons, group);
      } else {
        showGroups(List.of(getOrChange(crons, group)));
      }
      return 0;
    } catch (Refusal refusal) {
      throw new CommandFailure(refusal.getMessage(), refusal);
    }
  }

  private GroupDefinition readFile() {
    return ConfigSource.read(
        Path.of(requireNonNull(fileOrEntry)),
        terminal,
        bytes ->
            CronJson.readGroup(requireNonNull(group), ConfigDocument.tree(bytes, "the schedule"))
                .checked(System.currentTimeMillis()));
  }

  private GroupView getOrChange(CronQueries crons, String name) {
    return Channel.await(
            action == Action.get
                ? crons.get(name, fileOrEntry)
                : crons.setPaused(name, fileOrEntry, action == Action.pause))
        .orElseThrow(() -> missing(name));
  }

  private void delete(CronQueries crons, String name) throws IOException {
    if (!Channel.await(crons.delete(name, fileOrEntry))) {
      throw missing(name);
    }
    printCount(1, fileOrEntry == null ? "group" : "entry", "deleted");
  }

  private CommandFailure missing(String name) {
    return new CommandFailure(
        CronQueries.missing(name, fileOrEntry) + "; 'sheaf crons' lists them");
  }

  private void showGroups(List<GroupView> groups) throws IOException {
    String none = "There are no schedules. 'sheaf crons put NAME FILE' makes some.";
    show(groups, CronJson::of, CronsCommand::table, none);
  }

  private static List<String> table(List<GroupView> groups) {
    long now = System.currentTimeMillis();
    TextTable table =
        new TextTable("GROUP", "ENTRY", "EXPRESSION", "ZONE", "TYPE", "STATE", "NEXT", "LAST");
    for (GroupView group : groups) {
      if (group.entries().isEmpty()) {
        table.add(group.name(), "(no entries)");
      }
      for (EntryView entry : group.entries()) {
        EntryDefinition definition = entry.definition();
        String state =
            entry.pause().paused() ? "paused" : group.pause().paused() ? "group paused" : "running";
        table.add(
            group.name(),
            definition.name(),
            definition.expression(),
            definition.zoneName(group.timezone()),
            Json.read(definition.job()).path("type").asText(),
            state,
            state.equals("running") ? Moments.exact(entry.nextAt(), now) : "-",
            entry.lastAt() == 0 ? "-" : Moments.relative(entry.lastAt(), now));
      }
    }
    return table.lines();
  }
}
