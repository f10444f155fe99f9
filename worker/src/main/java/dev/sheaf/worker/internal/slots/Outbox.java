package dev.sheaf.worker.internal.slots;

import dev.sheaf.protocol.internal.wire.JobId;
import dev.sheaf.protocol.internal.wire.Mail;
import dev.sheaf.protocol.internal.wire.Outcome;
import dev.sheaf.protocol.internal.wire.Result;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What workers have yet to tell the shards: for each lease, only its latest report. */
public final class Outbox {
  /** Names one lease. */
  record LeaseKey(JobId job, long token) {
    static LeaseKey of(Mail.Leased leased) {
      return new LeaseKey(leased.job().id(), leased.token());
    }

    static LeaseKey of(Result result) {
      return new LeaseKey(result.job(), result.token());
    }
  }

  private final Map<LeaseKey, Result> unsent = new LinkedHashMap<>();
  private int beingSent;

  void put(LeaseKey lease, Result.Report report) {
    unsent.put(lease, new Result(lease.job, lease.token, report));
  }

  /** Gives back a job that was delivered to this process, and that it will not hold. */
  public void handBack(Mail.Leased leased) {
    put(LeaseKey.of(leased), Result.Signal.HANDED_BACK);
  }

  /**
   * Reports a job that was found in the mailbox and is not this process's to run. An unsent report
   * of the same lease says more, so it stays.
   */
  public void unclaimed(Mail.Leased leased) {
    if (!unsent.containsKey(LeaseKey.of(leased))) {
      put(LeaseKey.of(leased), Result.Signal.UNCLAIMED);
    }
  }

  /** Report each one's fate to {@link Bookkeeping#stored} or {@link #failed}. */
  public List<Result> take() {
    List<Result> results = List.copyOf(unsent.values());
    unsent.clear();
    beingSent += results.size();
    return results;
  }

  void stored(List<Result> results) {
    beingSent -= results.size();
  }

  /** Keeps the final reports for another try. Renewals are repeated anyway. */
  public void failed(List<Result> results) {
    beingSent -= results.size();
    for (Result result : results) {
      if (result.report() instanceof Outcome || result.report() == Result.Signal.HANDED_BACK) {
        unsent.putIfAbsent(LeaseKey.of(result), result);
      }
    }
  }

  /** Whether the broker has every result so far. */
  public boolean isSettled() {
    return unsent.isEmpty() && beingSent == 0;
  }
}
