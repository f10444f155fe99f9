package dev.sheaf.cli.internal.inspect;

import dev.sheaf.cli.internal.console.Terminal;
import dev.sheaf.cli.internal.console.TextTable;
import dev.sheaf.cli.internal.console.Words;
import dev.sheaf.client.internal.query.JobQueries;
import dev.sheaf.client.internal.query.Listing;
import dev.sheaf.client.internal.send.Channel;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.wire.JobFilter;
import dev.sheaf.protocol.internal.wire.JobId;
import dev.sheaf.protocol.internal.wire.JobJson;
import dev.sheaf.protocol.internal.wire.JobView;
import dev.sheaf.protocol.internal.wire.Status;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Lists or counts jobs. */
@Command(
    name = "list",
    description = "List jobs, oldest first.",
    footerHeading = "%nExamples:%n",
    footer = {
      "  sheaf jobs list --queue push --status ready,in_flight",
      "  sheaf jobs list --contains d123",
      "  sheaf jobs list --status dead --all --json > dead.jsonl"
    })
public final class ListCommand extends Inspection {
  private static final int PAGE = 1_000;

  @Mixin final FilterFlags filters = new FilterFlags();

  @Option(names = "--limit", paramLabel = "N", description = "The most jobs to list. Default: 50.")
  long limit = 50;

  @Option(names = "--all", description = "List every job that matches.")
  boolean all;

  @Option(names = "--newest", description = "List the newest first.")
  boolean newest;

  @Option(names = "--after", paramLabel = "ID", description = "Go on from behind this job.")
  @Nullable String after;

  @Option(names = "--count", description = "Print only how many jobs match.")
  boolean count;

  public ListCommand(Terminal terminal) {
    super(terminal);
  }

  @Override
  public Integer call() throws IOException {
    JobFilter filter = filters.filter();
    require(limit >= 1, "--limit must be at least 1; --all lists every job");
    require(!count || after == null, "--count counts every match, and takes no --after");
    JobId start = after == null ? null : id(after);
    return ask(
        queries -> {
          if (count) {
            long jobs = count(queries, filter);
            terminal.print(
                json ? Json.text(Json.object().put("count", jobs)) : Long.toString(jobs));
          } else {
            try (ScanProgress progress = new ScanProgress(terminal, queries)) {
              list(progress.queries(), filter, start);
            }
          }
          return 0;
        });
  }

  private void list(JobQueries queries, JobFilter filter, @Nullable JobId start)
      throws Terminal.OutputFailure {
    long wanted = all ? Long.MAX_VALUE : limit;
    long listed = 0;
    JobId next = start;
    do {
      int size = (int) Math.min(PAGE, wanted - listed);
      Listing page = Channel.await(queries.list(filter, next, newest, size, json));
      terminal.print(
          json
              ? page.jobs().stream().map(JobJson::job).map(Json::text).toList()
              : table(page.jobs(), listed == 0));
      listed += page.jobs().size();
      next = page.next();
    } while (next != null && listed < wanted);
    if (next != null) {
      terminal.note("There are more: add --after " + next + ", or --all.");
    } else if (listed == 0 && !json) {
      terminal.note(
          filter.equals(JobFilter.ALL) && start == null ? "There are no jobs." : "No job matches.");
    }
  }

  private static List<String> table(List<JobView> jobs, boolean headings) {
    long now = System.currentTimeMillis();
    TextTable table =
        new TextTable(
            "ID",
            "QUEUE",
            "TYPE",
            "STATUS",
            ">ITEMS",
            ">ATTEMPTS",
            "WHEN",
            "WAITING FOR",
            "TENANT");
    for (JobView job : jobs) {
      table.add(
          job.id().toString(),
          job.policy().queue(),
          job.policy().type(),
          job.status().label(),
          Words.number(job.items()),
          Words.number(job.attempts()),
          when(job.status(), job.times(), now),
          job.waitingFor() == null ? "-" : job.waitingFor().label(),
          Objects.requireNonNullElse(job.policy().tenant(), ""));
    }
    return table.lines().stream().skip(headings && !jobs.isEmpty() ? 0 : 1).toList();
  }

  /** The one time that matters most in each status. */
  private static String when(Status status, JobView.Timeline times, long now) {
    return switch (status) {
      case SCHEDULED -> "ready " + Moments.relative(times.readyAt(), now);
      case READY ->
          times.deadline() < now
              ? "overdue by " + Moments.span(now - times.deadline())
              : "due " + Moments.relative(times.deadline(), now);
      case IN_FLIGHT -> "leased " + Moments.relative(times.dequeuedAt(), now);
      case COMPLETED -> "completed " + Moments.relative(times.completedAt(), now);
      case DEAD -> times.failedAt() == 0 ? "" : "died " + Moments.relative(times.failedAt(), now);
    };
  }
}
