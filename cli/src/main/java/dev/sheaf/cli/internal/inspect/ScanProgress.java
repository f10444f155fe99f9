package dev.sheaf.cli.internal.inspect;

import dev.sheaf.cli.internal.console.Terminal;
import dev.sheaf.cli.internal.console.Words;
import dev.sheaf.client.internal.query.JobQueries;
import dev.sheaf.client.internal.query.ScanWatcher;
import dev.sheaf.protocol.internal.wire.JobFilter;
import dev.sheaf.protocol.internal.wire.Scanned;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Shows on a terminal how far a scan is, and says at the end which jobs it could not search. */
final class ScanProgress implements ScanWatcher, AutoCloseable {
  /** A scan that is shorter than this is over before anyone could read its progress. */
  private static final long SHOWN_FROM_JOBS = 1_000;

  private final Terminal terminal;
  private final JobQueries queries;
  private @Nullable CompletableFuture<Long> total;
  private Scanned scanned = Scanned.NOTHING;
  private boolean closed;

  ScanProgress(Terminal terminal, JobQueries queries) {
    this.terminal = terminal;
    this.queries = queries;
  }

  /** The queries whose scans it follows. */
  JobQueries queries() {
    return queries.watchedBy(this);
  }

  synchronized long matched() {
    return scanned.matched();
  }

  @Override
  public synchronized void scanned(Scanned slice) {
    scanned = scanned.plus(slice);
    if (closed || scanned.jobs() < SHOWN_FROM_JOBS) {
      return;
    }
    if (total == null) {
      total = queries.count(JobFilter.ALL).exceptionally(unknown -> 0L);
    }
    long all = total.getNow(0L);
    terminal.status(
        "Scanned "
            + Words.number(scanned.jobs())
            + (all < scanned.jobs() ? "" : " of " + Words.number(all))
            + " jobs, matched "
            + Words.number(scanned.matched())
            + ". Ctrl-C stops.");
  }

  @Override
  public synchronized void close() {
    closed = true;
    terminal.status("");
    if (scanned.large() > 0) {
      terminal.note("Not searched: " + Words.count(scanned.large(), "large payload") + ".");
    }
    if (scanned.failed() > 0) {
      terminal.note(
          "--filter failed for " + Words.count(scanned.failed(), "job") + ", which is no match.");
    }
  }
}
