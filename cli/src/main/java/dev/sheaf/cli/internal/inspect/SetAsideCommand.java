package dev.sheaf.cli.internal.inspect;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.cli.internal.console.Terminal;
import dev.sheaf.cli.internal.console.TextTable;
import dev.sheaf.client.internal.query.AsideQueries;
import dev.sheaf.client.internal.send.Gateway;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.wire.AsideView;
import dev.sheaf.protocol.internal.wire.JobId;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/**
 * Lists, replays and deletes records that were set aside: a shard failed to apply them, and kept
 * them so that it could go on.
 */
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
    replay,
    delete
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
    List<JobId> named =
        ids.stream()
            .distinct()
            .map(text -> id(text, "the id of a record; 'sheaf set-aside' lists them"))
            .toList();
    try (Gateway gateway = new Gateway(kafka.connection())) {
      AsideQueries queries = new AsideQueries(gateway);
      if (action == null) {
        show(
            queries.all().toList(),
            SetAsideCommand::asJson,
            SetAsideCommand::table,
            "No record is set aside.");
        return 0;
      }
      List<JobId> records = all ? queries.all().map(AsideView::id).toList() : named;
      boolean replay = action == Action.replay;
      long done =
          changeEach(
              records,
              replay ? queries::replay : queries::delete,
              id -> "no record " + id + " is set aside",
              " is kept: ");
      printCount(done, "record", replay ? "replayed" : "deleted");
      return done < records.size() ? 1 : 0;
    }
  }

  private static List<String> table(List<AsideView> records) {
    long now = System.currentTimeMillis();
    TextTable table = new TextTable("ID", "WHEN", "HOLDS", "CAUSE");
    for (AsideView record : records) {
      String when = Moments.relative(record.at(), now);
      table.add(record.id().toString(), when, record.holds(), record.error());
    }
    return table.lines();
  }

  private static JsonNode asJson(AsideView record) {
    return Json.object()
        .put("id", record.id().toString())
        .put("set_aside_at", record.at())
        .put("topic", record.topic())
        .put("partition", record.id().shard())
        .put("offset", record.offset())
        .put("holds", record.holds())
        .put("error", record.error());
  }
}
