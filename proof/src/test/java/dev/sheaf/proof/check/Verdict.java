package dev.sheaf.proof.check;

import dev.sheaf.protocol.internal.wire.Outcome;
import dev.sheaf.protocol.internal.wire.Verdicts;

/** What the first result of a delivery says of one item. */
enum Verdict {
  /** No result, or the job was handed back. */
  NONE,
  DONE,
  FAILED,
  SNOOZED,
  THROTTLED,
  KILLED;

  static Outcome outcomeOf(History history, Seen delivery) {
    return history.endings.get(new History.LeaseKey(delivery.id(), delivery.token()))
            instanceof Outcome outcome
        ? outcome
        : null;
  }

  static Verdict of(History history, Seen delivery, long item) {
    Outcome outcome = outcomeOf(history, delivery);
    if (outcome == null) {
      return NONE;
    }
    Verdicts verdicts = outcome.verdicts();
    if (!verdicts.isEmpty()) {
      int index = delivery.items().indexOf(item);
      if (verdicts.done().get(index)) {
        return DONE;
      } else if (verdicts.retry().get(index)) {
        return FAILED;
      } else if (verdicts.reject().get(index)) {
        return KILLED;
      }
    }
    return valueOf(outcome.kind().name().replace("TENANT_", ""));
  }
}
