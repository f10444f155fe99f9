package dev.sheaf.cli.internal.inspect;

import dev.sheaf.cli.internal.console.CommandFailure;
import dev.sheaf.cli.internal.console.Terminal;
import dev.sheaf.cli.internal.console.TextTable;
import dev.sheaf.cli.internal.console.Words;
import dev.sheaf.client.SheafException;
import dev.sheaf.client.internal.query.AsideQueries;
import dev.sheaf.client.internal.query.ConflictException;
import dev.sheaf.client.internal.send.Gateway;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.wire.AsideView;
import dev.sheaf.protocol.internal.wire.JobId;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Lists, replays and deletes the records that shards have set aside. */
@Command(
    name = "set-aside",
    customSynopsis = "sheaf set-aside [OPTIONS] [replay|delete ID...|--all]",
    description = {
      "List, replay or delete the records that shards could not apply.",
      "Replay them once the cause is mended. One that fails again is kept."
    },
    footerHeading = "%nExamples:%n",
    footer = {"  sheaf set-aside", "  sheaf set-aside replay --all", "  sheaf set-aside delete ID"})
public final class SetAsideCommand extends Inspection {
  enum Action {
    REPLAY("replayed"),
    DELETE("deleted");

    private final String pastTense;

    Action(String pastTense) {
      this.pastTense = pastTense;
    }

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  @Parameters(index = "0", arity = "0..1", paramLabel = "ACTION", description = "replay or delete.")
  @Nullable Action action;

  @Parameters(
      index = "1..*",
      paramLabel = "ID",
      description = "The records, as the list names them.")
  List<String> ids = List.of();

  @Option(names = "--all", description = "Replay or delete every record.")
  boolean all;

  public SetAsideCommand(Terminal terminal) {
    super(terminal);
  }

  @Override
  public Integer call() throws IOException {
    require(action != null || !all, "--all goes with replay or delete");
    require(
        action == null || all == ids.isEmpty(),
        "say which records to " + action + ": either by id, or --all");
    List<JobId> named = ids.stream().distinct().map(SetAsideCommand::recordId).toList();
    try (Gateway gateway = new Gateway(kafka.connection())) {
      AsideQueries queries = new AsideQueries(gateway);
      if (action == null) {
        list(queries.all().toList());
        return 0;
      }
      return act(action, queries, all ? queries.all().map(AsideView::id).toList() : named);
    }
  }

  private void list(List<AsideView> records) throws IOException {
    if (json) {
      terminal.print(records.stream().map(SetAsideCommand::asJson).toList());
    } else if (records.isEmpty()) {
      terminal.note("No record is set aside.");
    } else {
      long now = System.currentTimeMillis();
      TextTable table = new TextTable("ID", "WHEN", "HOLDS", "CAUSE");
      records.forEach(
          record ->
              table.add(
                  record.id().toString(),
                  Moments.relative(record.at(), now),
                  record.holds(),
                  record.error()));
      terminal.print(table.lines());
    }
  }

  private int act(Action chosen, AsideQueries queries, List<JobId> records) throws IOException {
    long done = 0;
    for (JobId id : records) {
      try {
        if (chosen == Action.REPLAY ? queries.replay(id) : queries.delete(id)) {
          done++;
        } else {
          terminal.error("no record " + id + " is set aside");
        }
      } catch (ConflictException e) {
        terminal.error(id + " is kept: " + e.getMessage());
      } catch (SheafException e) {
        throw new CommandFailure("stopped at " + id + ": " + e.getMessage(), e);
      }
    }
    terminal.print(
        json
            ? Json.text(Json.object().put(chosen.pastTense, done))
            : Words.count(done, "record") + " " + chosen.pastTense);
    return done < records.size() ? 1 : 0;
  }

  private static JobId recordId(String text) {
    JobId id = JobId.parse(text);
    if (id == null) {
      throw new CommandFailure(
          Json.quote(text) + " is not the id of a record; 'sheaf set-aside' lists them");
    }
    return id;
  }

  private static String asJson(AsideView record) {
    return Json.text(
        Json.object()
            .put("id", record.id().toString())
            .put("set_aside_at", record.at())
            .put("topic", record.topic())
            .put("partition", record.id().shard())
            .put("offset", record.offset())
            .put("holds", record.holds())
            .put("error", record.error()));
  }
}
