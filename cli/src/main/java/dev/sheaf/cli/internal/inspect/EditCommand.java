package dev.sheaf.cli.internal.inspect;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sheaf.cli.internal.console.Terminal;
import dev.sheaf.cli.internal.console.Words;
import dev.sheaf.cli.internal.flags.FlagValues;
import dev.sheaf.client.internal.query.JobQueries;
import dev.sheaf.protocol.internal.enqueue.JobPatch;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.wire.JobFilter;
import dev.sheaf.protocol.internal.wire.JobId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Patches jobs. */
@Command(
    name = "edit",
    customSynopsis = "sheaf jobs edit [OPTIONS] [ID...] (PATCH | --set FIELD=VALUE...)",
    description = {
      "Change the queue, ready_at, max_latency, retry_limit, backoff or retention of jobs.",
      "Give a JSON merge patch as an argument, or fields with --set. null resets a field. An open "
          + "batch is sealed first, and a job in flight takes the change when its run ends."
    },
    footerHeading = "%nExamples:%n",
    footer = {
      "  sheaf jobs edit ID --set queue=urgent --set ready_at=null",
      "  sheaf jobs edit --contains d123 '{\"queue\":\"urgent\"}'",
      "  sheaf jobs edit --queue push --set retention.dead_ms=86400000"
    })
public final class EditCommand extends Repair {
  @Option(
      names = "--set",
      paramLabel = "FIELD=VALUE",
      description =
          "A field of the patch, such as queue=urgent or retention.dead_ms=60000. A backoff is replaced "
              + "whole, so the members that are not set get Sheaf's defaults.")
  List<String> settings = List.of();

  private JobPatch patch = JobPatch.EMPTY;

  public EditCommand(Terminal terminal) {
    super(terminal, "patched");
  }

  /** The patch is the argument that starts with a brace, as no id does. */
  @Override
  void readArguments() {
    Map<Boolean, List<String>> isPatch =
        ids.stream().collect(Collectors.partitioningBy(word -> word.strip().startsWith("{")));
    List<String> patches = requireNonNull(isPatch.get(true));
    ids = requireNonNull(isPatch.get(false));
    require(
        patches.size() + (settings.isEmpty() ? 0 : 1) == 1,
        "say what to change: with one JSON patch, or with --set, as in --set queue=urgent");
    patch =
        FlagValues.checked(
            spec,
            () ->
                patches.isEmpty()
                    ? JobPatch.parse(fromSettings())
                    : JobPatch.parse(patches.get(0)));
  }

  @Override
  CompletableFuture<Boolean> one(JobQueries queries, JobId id) {
    return queries.patch(id, patch).thenApply(Optional::isPresent);
  }

  @Override
  long many(JobQueries queries, JobFilter filter) {
    ScanProgress progress = new ScanProgress(terminal, queries);
    long patched = swept(progress, watched -> watched.patchAll(filter, patch));
    if (progress.matched() > patched) {
      terminal.note(
          "Skipped "
              + Words.count(progress.matched() - patched, "job")
              + " that cannot take this change; edit one by its id to see why.");
    }
    return patched;
  }

  /** Each value but null is text, which is also how an enqueue may spell a number. */
  private JsonNode fromSettings() {
    ObjectNode json = Json.object();
    for (String setting : settings) {
      String[] parts = setting.split("=", 2);
      require(parts.length == 2, "--set takes FIELD=VALUE, not " + Json.quote(setting));
      String[] path = parts[0].strip().split("\\.", 2);
      String twice = "--set gives " + Json.quote(parts[0]) + " twice";
      require(path.length == 1 || !json.has(path[0]) || json.get(path[0]).isObject(), twice);
      ObjectNode owner = path.length == 1 ? json : json.withObjectProperty(path[0]);
      require(!owner.has(path[path.length - 1]), twice);
      owner.put(path[path.length - 1], parts[1].equals("null") ? null : parts[1]);
    }
    return json;
  }
}
