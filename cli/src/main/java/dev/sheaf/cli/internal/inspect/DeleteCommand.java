package dev.sheaf.cli.internal.inspect;

import dev.sheaf.cli.internal.console.CommandFailure;
import dev.sheaf.cli.internal.console.Terminal;
import dev.sheaf.cli.internal.console.Words;
import dev.sheaf.client.internal.query.JobQueries;
import dev.sheaf.protocol.internal.wire.JobFilter;
import dev.sheaf.protocol.internal.wire.JobId;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Deletes jobs. */
@Command(
    name = "delete",
    description = {
      "Delete jobs, with all their items.",
      "With a filter, or --all, it says how many match and asks first."
    },
    footerHeading = "%nExamples:%n",
    footer = {"  sheaf jobs delete ID", "  sheaf jobs delete --queue push --status dead --yes"})
public final class DeleteCommand extends Repair {
  @Option(
      names = {"-y", "--yes"},
      description = "Do not ask. Needed for a bulk delete when there is no terminal.")
  boolean yes;

  public DeleteCommand(Terminal terminal) {
    super(terminal, "deleted");
  }

  @Override
  CompletableFuture<Boolean> one(JobQueries queries, JobId id) {
    return queries.delete(id);
  }

  @Override
  void checkBulk(JobFilter filter) {
    require(
        yes || terminal.isInteractive(),
        "a bulk delete needs --yes when there is no terminal to ask on; nothing was deleted");
  }

  @Override
  long many(JobQueries queries, JobFilter filter) throws IOException {
    if (!yes) {
      long matches = count(queries, filter);
      if (matches == 0) {
        return 0;
      }
      if (!terminal.confirm(
          "Delete " + Words.count(matches, "job") + " from " + kafka.connection() + "?")) {
        throw new CommandFailure("nothing was deleted");
      }
    }
    return swept(new ScanProgress(terminal, queries), watched -> watched.deleteAll(filter));
  }
}
