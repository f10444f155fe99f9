package dev.sheaf.cli.internal.inspect;

import dev.sheaf.cli.internal.console.CommandFailure;
import dev.sheaf.cli.internal.console.Terminal;
import dev.sheaf.client.SheafException;
import dev.sheaf.client.internal.query.JobQueries;
import dev.sheaf.client.internal.send.Channel;
import dev.sheaf.protocol.internal.wire.JobFilter;
import dev.sheaf.protocol.internal.wire.JobId;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/**
 * What {@code jobs retry}, {@code jobs edit} and {@code jobs delete} share: they change the jobs
 * whose ids are given, or else all that match a filter.
 */
abstract class Repair extends Inspection {
  private final String pastTense;

  @Parameters(paramLabel = "ID", description = "The jobs, if no filter is given.")
  List<String> ids = List.of();

  @Mixin final FilterFlags filters = new FilterFlags();

  @Option(names = "--all", description = "Go ahead with no id and no filter.")
  boolean all;

  Repair(Terminal terminal, String pastTense) {
    super(terminal);
    this.pastTense = pastTense;
  }

  /** Whether there was such a job. */
  abstract CompletableFuture<Boolean> one(JobQueries queries, JobId id);

  /** How many jobs were changed. */
  abstract long many(JobQueries queries, JobFilter filter) throws IOException;

  /** Runs first, and may take arguments out of {@link #ids}. */
  void readArguments() {}

  /** Throws for wrong usage that only a bulk change can have. */
  void checkBulk(JobFilter filter) {}

  @Override
  public final Integer call() throws IOException {
    readArguments();
    JobFilter filter = filters.filter();
    boolean bulk = all || !filter.equals(JobFilter.ALL);
    require(
        bulk || !ids.isEmpty(),
        "say which jobs: by id, with filters such as --queue or --contains, or --all");
    require(!bulk || ids.isEmpty(), "give ids or filters, not both");
    if (bulk) {
      checkBulk(filter);
    }
    List<JobId> named = ids.stream().distinct().map(Inspection::id).toList();
    return ask(
        queries -> {
          long changed = bulk ? many(queries, filter) : each(queries, named);
          printCount(changed, "job", pastTense);
          return changed < named.size() ? 1 : 0;
        });
  }

  /** Waits for a bulk change, which a failure may leave half done. */
  final long swept(ScanProgress progress, Function<JobQueries, CompletableFuture<Long>> sweep) {
    try (progress) {
      return Channel.await(sweep.apply(progress.queries()));
    } catch (SheafException e) {
      throw new CommandFailure(e.getMessage() + " (some jobs may have been " + pastTense + ")", e);
    }
  }

  private long each(JobQueries queries, List<JobId> named) {
    return changeEach(named, id -> Channel.await(one(queries, id)), Inspection::missing, ": ");
  }
}
