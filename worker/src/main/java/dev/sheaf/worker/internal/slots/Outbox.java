package dev.sheaf.worker.internal.slots;

import dev.sheaf.protocol.internal.wire.JobId;
import dev.sheaf.protocol.internal.wire.Mail;
import dev.sheaf.protocol.internal.wire.Outcome;
import dev.sheaf.protocol.internal.wire.Result;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What a worker has yet to tell the shards: for each lease, only its latest report. */
final class Outbox {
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
  private int unconfirmed;

  void put(Mail.Leased leased, Result.Report report) {
    unsent.put(LeaseKey.of(leased), new Result(leased.job().id(), leased.token(), report));
  }

  /** Never displaces what this worker itself has to say of the lease. */
  void unclaimed(Mail.Leased leased) {
    if (!unsent.containsKey(LeaseKey.of(leased))) {
      put(leased, Result.Signal.UNCLAIMED);
    }
  }

  List<Result> take() {
    List<Result> results = List.copyOf(unsent.values());
    unsent.clear();
    unconfirmed += results.size();
    return results;
  }

  void stored(List<Result> results) {
    unconfirmed -= results.size();
  }

  /** Keeps the final reports for another try. Renewals are repeated anyway. */
  void failed(List<Result> results) {
    unconfirmed -= results.size();
    for (Result result : results) {
      if (result.report() instanceof Outcome || result.report() == Result.Signal.HANDED_BACK) {
        unsent.putIfAbsent(LeaseKey.of(result), result);
      }
    }
  }

  boolean hasUnsent() {
    return !unsent.isEmpty();
  }

  boolean isSettled() {
    return unsent.isEmpty() && unconfirmed == 0;
  }
}
