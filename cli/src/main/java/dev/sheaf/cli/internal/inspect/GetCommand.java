package dev.sheaf.cli.internal.inspect;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sheaf.cli.internal.console.CommandFailure;
import dev.sheaf.cli.internal.console.Terminal;
import dev.sheaf.cli.internal.console.TextTable;
import dev.sheaf.client.SheafException;
import dev.sheaf.client.internal.query.JobQueries;
import dev.sheaf.client.internal.send.Channel;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.wire.ErrorView;
import dev.sheaf.protocol.internal.wire.Failure;
import dev.sheaf.protocol.internal.wire.JobId;
import dev.sheaf.protocol.internal.wire.JobJson;
import dev.sheaf.protocol.internal.wire.JobView;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** Shows one job. */
@Command(
    name = "get",
    description = "Show a job, with its payload however large, its batch rules and its errors.",
    footerHeading = "%nExamples:%n",
    footer = {"  sheaf jobs get ID", "  sheaf jobs get ID --json | jq .payload"})
public final class GetCommand extends Inspection {
  @Parameters(paramLabel = "ID", description = "The id in a receipt or a list.")
  String id;

  public GetCommand(Terminal terminal) {
    super(terminal);
  }

  @Override
  public Integer call() throws IOException {
    JobId jobId = id(id);
    return ask(
        queries -> {
          JobView stored =
              Channel.await(queries.stored(jobId))
                  .orElseThrow(() -> new CommandFailure(missing(jobId)));
          JobView job = withPayload(queries, stored);
          List<ErrorView> errors = Channel.await(queries.errors(jobId)).orElse(List.of());
          ObjectNode shown = JobJson.job(job);
          if (json) {
            shown.putArray("errors").addAll(errors.stream().map(JobJson::error).toList());
            terminal.print(Json.text(shown));
          } else {
            long now = System.currentTimeMillis();
            terminal.print(fields(shown, now));
            for (ErrorView error : errors) {
              terminal.print(describe(error, now));
            }
          }
          return job.policy().large() == null ? 0 : 1;
        });
  }

  /** If a large payload cannot be had, the rest of the job is still worth showing. */
  private JobView withPayload(JobQueries queries, JobView job) {
    try {
      return Channel.await(queries.withPayload(job));
    } catch (SheafException e) {
      terminal.error("cannot show the payload: " + e.getMessage());
      return job;
    }
  }

  /** Under the names that the JSON has, with the payload last because it may be long. */
  private static List<String> fields(ObjectNode job, long now) {
    TextTable table = new TextTable("", "");
    JsonNode payload = job.remove("payload");
    for (Map.Entry<String, JsonNode> field : job.properties()) {
      String name = field.getKey();
      JsonNode value = field.getValue();
      if (value.isObject()) {
        value.forEachEntry((part, inner) -> table.add(name + "." + part, inner.asText()));
      } else if (value.isArray()) {
        value.forEach(element -> table.add(name, element.asText()));
      } else if (name.endsWith("_at") || name.equals("deadline")) {
        table.add(name, Moments.exact(value.asLong(), now));
      } else {
        table.add(name, value.asText());
      }
    }
    if (payload != null) {
      table.add("payload", Json.text(payload));
    }
    return table.lines();
  }

  private static List<String> describe(ErrorView error, long now) {
    Failure failure = error.failure();
    String type = failure.errorType() == null ? "" : ": " + failure.errorType();
    String heading =
        "Attempt " + error.attempt() + " failed at " + Moments.exact(error.failedAt(), now) + type;
    String text = failure.message() + "\n" + Objects.requireNonNullElse(failure.backtrace(), "");
    return Stream.concat(Stream.of("", heading), Terminal.indented(text).lines()).toList();
  }
}
