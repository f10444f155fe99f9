package dev.sheaf.cli.internal.demo;

import dev.sheaf.cli.internal.console.CommandFailure;
import dev.sheaf.cli.internal.console.TextTable;
import dev.sheaf.cli.internal.console.Words;
import dev.sheaf.protocol.internal.enqueue.BatchRule;
import dev.sheaf.protocol.internal.enqueue.Payload;
import dev.sheaf.protocol.internal.enqueue.ValidEnqueue;
import dev.sheaf.protocol.internal.wire.Answer;
import dev.sheaf.protocol.internal.wire.JobView;
import dev.sheaf.protocol.internal.wire.Status;
import java.util.List;
import java.util.Locale;

/**
 * Counts the enqueues that the service accepted and the jobs that the workers ran, in constant
 * memory. Thread-safe.
 */
final class DemoTotals {
  /** A job that is due later than this is reported, not waited for. */
  private static final long LONGEST_WAIT_MS = 10_000;

  private long enqueues;
  private long duplicates;
  private long itemsSent;
  private long jobsOpened;
  private long jobsRun;
  private long itemsRun;
  private long worthWaitingUntil;

  /** Dedup takes items away, and a split makes jobs that no receipt names. */
  private boolean anyDedup;

  private boolean anySplit;

  synchronized void accepted(
      ValidEnqueue enqueue, boolean inParts, Answer.Accepted receipt, long now) {
    enqueues++;
    if (receipt.duplicate()) {
      duplicates++;
      return;
    }
    itemsSent += enqueue.payload() instanceof Payload.Listed listed ? listed.items().size() : 1;
    jobsOpened += receipt.folded() ? 0 : 1;
    anySplit |= inParts || enqueue.batches() > 1;
    BatchRule.ListForm list = enqueue.policy().listForm();
    anyDedup |= list != null && (list.dedup() || list.dedupBy() != null);
    long readyAt = receipt.job().times().readyAt();
    if (receipt.job().status() == Status.SCHEDULED && readyAt <= now + LONGEST_WAIT_MS) {
      worthWaitingUntil = Math.max(worthWaitingUntil, readyAt + 1_000);
    }
  }

  synchronized void ran(JobView job) {
    jobsRun++;
    itemsRun += job.items();
  }

  synchronized long worthWaitingUntil() {
    return worthWaitingUntil;
  }

  synchronized List<String> summary(long refused, UnfinishedJobs left) {
    TextTable table = new TextTable("", ">", "");
    table.add("Enqueues", Words.number(enqueues));
    addIfAny(table, "Refused", refused, "");
    addIfAny(table, "Duplicates", duplicates, "their unique key was taken, or they were resends");
    table.add("Items", Words.number(itemsSent));
    addIfAny(table, "Collapsed", anyDedup ? itemsSent - itemsRun - left.items() : 0, "by dedup");
    String mean =
        String.format(
            Locale.ROOT,
            "one handler call each, %.1f items on average",
            (double) itemsRun / jobsRun);
    table.add("Batches", Words.number(jobsRun), jobsRun == 0 ? "" : mean);
    addIfAny(
        table,
        left.runnable() ? "Still waiting" : "Still scheduled",
        left.jobs(),
        "not waited for, with " + Words.count(left.items(), "item"));
    // A job that is still scheduled will cost its call too.
    long saved = Math.max(0, enqueues - jobsRun - left.jobs());
    String share =
        String.format(
            Locale.ROOT,
            "%.1f%% fewer than one for each enqueue",
            Math.floor(1000.0 * saved / enqueues) / 10);
    table.add("Handler calls saved", Words.number(saved), saved == 0 ? "" : share);
    return table.lines();
  }

  /** Throws {@link CommandFailure} unless the work done and left is what the receipts promised. */
  synchronized void check(UnfinishedJobs left) {
    long items = itemsRun + left.items();
    long jobs = jobsRun + left.jobs();
    if ((anyDedup ? items > itemsSent : items != itemsSent)
        || (anySplit ? jobs < jobsOpened : jobs != jobsOpened)) {
      throw new CommandFailure(
          "the receipts promised %s in %s, but %s in %s ran or are left"
              .formatted(
                  Words.count(itemsSent, "item"),
                  Words.count(jobsOpened, "job"),
                  Words.count(items, "item"),
                  Words.count(jobs, "job")));
    }
  }

  private static void addIfAny(TextTable table, String label, long count, String remark) {
    if (count > 0) {
      table.add(label, Words.number(count), remark);
    }
  }
}
