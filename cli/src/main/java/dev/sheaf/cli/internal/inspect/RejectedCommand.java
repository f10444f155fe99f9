package dev.sheaf.cli.internal.inspect;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.cli.internal.console.Terminal;
import dev.sheaf.cli.internal.console.TextTable;
import dev.sheaf.cli.internal.console.Words;
import dev.sheaf.client.internal.kafka.KafkaClients;
import dev.sheaf.client.internal.query.Rejected;
import dev.sheaf.client.internal.query.RejectedLog;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Shows the last refused enqueues. */
@Command(
    name = "rejected",
    description = {
      "Show the enqueues that the service refused, newest first.",
      "What a Sheaf client refuses before sending is not among them."
    },
    footerHeading = "%nExamples:%n",
    footer = {
      "  sheaf rejected",
      "  sheaf rejected --limit 1000 --json | jq -r .enqueue > to-mend.jsonl"
    })
public final class RejectedCommand extends Inspection {
  private static final int ENQUEUE_WIDTH = 200;

  @Option(names = "--limit", paramLabel = "N", description = "The most to show. Default: 20.")
  int limit = 20;

  public RejectedCommand(Terminal terminal) {
    super(terminal);
  }

  @Override
  public Integer call() throws IOException {
    require(limit >= 1, "--limit must be at least 1");
    KafkaClients clients = new KafkaClients(kafka.connection());
    RejectedLog.Newest newest = new RejectedLog(clients).newest(limit);
    List<Rejected> records = newest.records();
    show(
        records,
        each -> each.json().put("rejected_at", each.timestamp()),
        RejectedCommand::table,
        "No enqueue has been refused.");
    if (newest.more()) {
      terminal.note(
          records.size() == limit
              ? "There are older ones: raise --limit."
              : "There are older ones, too large to show here, in "
                  + clients.topics().rejected()
                  + ".");
    }
    return 0;
  }

  private static List<String> table(List<Rejected> records) {
    long now = System.currentTimeMillis();
    TextTable table = new TextTable("WHEN", "CAUSE AND ENQUEUE");
    for (Rejected record : records) {
      table.add(Moments.relative(record.timestamp(), now), record.error());
      JsonNode json = record.json();
      if (json.has("source")) {
        table.add(
            "",
            "  from source %s: offset %s of %s-%s"
                .formatted(
                    json.path("source").asText(),
                    json.path("offset").asText(),
                    json.path("topic").asText(),
                    json.path("partition").asText()));
      }
      String text =
          record.json().has("enqueue_base64") ? "(not UTF-8; --json has it)" : record.enqueue();
      table.add("", "  " + Words.cut(text, ENQUEUE_WIDTH));
    }
    return table.lines();
  }
}
