package dev.sheaf.cli.internal.enqueue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.cli.internal.console.StopSignal;
import dev.sheaf.cli.internal.console.Terminal;
import dev.sheaf.cli.internal.console.Words;
import dev.sheaf.cli.internal.flags.KafkaFlags;
import dev.sheaf.cli.internal.flags.TraceFlag;
import dev.sheaf.client.Connection;
import dev.sheaf.client.internal.send.Gateway;
import dev.sheaf.client.internal.send.Outgoing;
import dev.sheaf.protocol.internal.enqueue.Refusal;
import dev.sheaf.protocol.internal.enqueue.ShownJob;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.wire.Answer;
import dev.sheaf.protocol.internal.wire.JobJson;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Function;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Enqueues from files or standard input. */
@Command(
    name = "enqueue",
    description = {
      "Enqueue jobs from files or standard input.",
      "Reads JSON Lines, an array, or pretty-printed objects, and prints a receipt a line, in order. "
          + "Names the file and line of each refusal, goes on, and then exits with 1.",
      "A payload may have up to 32 MiB. Give each enqueue an idempotency_key, and the same input "
          + "can be sent again after a failure."
    },
    footerHeading = "%nExamples:%n",
    footer = {
      "  echo '{\"type\":\"push\",\"payload\":[\"a\"],\"batch\":{\"limit\":100}}' | sheaf enqueue",
      "  sheaf enqueue --no-wait monday.jsonl tuesday.jsonl",
      "  sheaf enqueue --tenant acme import.jsonl",
      "  sheaf jobs list --status dead --all --json | sheaf enqueue --from-jobs"
    })
public final class EnqueueCommand implements Callable<Integer> {
  private final Terminal terminal;

  @Parameters(paramLabel = "FILE", description = "Files of enqueues; none or - is standard input.")
  List<String> files = List.of();

  @Option(
      names = "--no-wait",
      description = "Wait only until Kafka has the enqueues, and print how many it took.")
  boolean noWait;

  @Option(
      names = "--from-jobs",
      description =
          "Read jobs, as 'jobs list --json', HTTP or the dead topic gives them, and enqueue each anew.")
  boolean fromJobs;

  @Mixin final TenantFlags tenant = new TenantFlags();
  @Mixin final TraceFlag trace = new TraceFlag();
  @Mixin final KafkaFlags kafka = new KafkaFlags();

  public EnqueueCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() throws InterruptedException, Terminal.OutputFailure {
    Function<JsonNode, JsonNode> filled = tenant.filler().andThen(trace.filler());
    Connection connection = kafka.connection();
    List<EnqueueSource> inputs = EnqueueSource.of(files, terminal);
    try (Gateway gateway = new Gateway(connection);
        StopSignal stop = new StopSignal()) {
      if (files.isEmpty() && terminal.isInteractive()) {
        terminal.note("Type enqueues as JSON; Ctrl-D ends.");
      }
      Function<JsonNode, Outgoing> check =
          json -> Outgoing.of(filled.apply(enqueueOf(json, gateway.now())), gateway.now());
      Feed.Totals totals =
          (noWait ? counting(gateway, check) : withReceipts(gateway, check)).run(inputs, stop);
      if (noWait) {
        terminal.print(String.valueOf(totals.accepted()));
      }
      if (totals.refused() > 0) {
        terminal.error(
            Words.number(totals.accepted())
                + " enqueued, "
                + Words.number(totals.refused())
                + " refused");
      } else if (totals.accepted() == 0 && totals.complete()) {
        terminal.note("The input has no enqueues.");
      }
      return totals.exitStatus();
    }
  }

  private JsonNode enqueueOf(JsonNode json, long now) {
    if (!fromJobs && ShownJob.isOne(json)) {
      throw new Refusal(Refusal.Kind.INVALID, "", "this is a job, not an enqueue; add --from-jobs");
    }
    return fromJobs ? ShownJob.enqueueOf(json, now) : json;
  }

  private Feed<Void> counting(Gateway gateway, Function<JsonNode, Outgoing> check) {
    return new Feed<>(terminal, check.andThen(gateway::enqueue), stored -> {});
  }

  private Feed<Answer.Accepted> withReceipts(Gateway gateway, Function<JsonNode, Outgoing> check) {
    return new Feed<>(
        terminal,
        check.andThen(gateway::submit),
        receipts ->
            terminal.print(receipts.stream().map(JobJson::receipt).map(Json::text).toList()));
  }
}
