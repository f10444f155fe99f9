package dev.sheaf.cli.internal.inspect;

import dev.sheaf.cli.internal.console.Terminal;
import dev.sheaf.client.internal.query.JobQueries;
import dev.sheaf.protocol.internal.wire.JobFilter;
import dev.sheaf.protocol.internal.wire.JobId;
import dev.sheaf.protocol.internal.wire.Status;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import picocli.CommandLine.Command;

/** Retries jobs by hand. */
@Command(
    name = "retry",
    description = {
      "Make jobs ready to run now.",
      "A dead job starts again with no attempt spent. A filter, or --all, takes only dead jobs, "
          + "unless --status says otherwise."
    },
    footerHeading = "%nExamples:%n",
    footer = {
      "  sheaf jobs retry ID",
      "  sheaf jobs retry --queue push                     every dead job in a queue",
      "  sheaf jobs retry --queue push --status scheduled  those that wait, without more waiting"
    })
public final class RetryCommand extends Repair {
  public RetryCommand(Terminal terminal) {
    super(terminal, "retried");
  }

  @Override
  CompletableFuture<Boolean> one(JobQueries queries, JobId id) {
    return queries.retry(id).thenApply(Optional::isPresent);
  }

  @Override
  void checkBulk(JobFilter filter) {
    Set<Status> statuses = statuses(filter);
    require(
        !statuses.contains(Status.IN_FLIGHT) && !statuses.contains(Status.COMPLETED),
        "a job that is in flight or completed cannot be retried");
  }

  @Override
  long many(JobQueries queries, JobFilter filter) {
    return swept(
        new ScanProgress(terminal, queries),
        watched -> watched.retryAll(filter.withStatuses(statuses(filter))));
  }

  private static Set<Status> statuses(JobFilter filter) {
    return Objects.requireNonNullElse(filter.statuses(), Set.of(Status.DEAD));
  }
}
