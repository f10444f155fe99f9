package dev.sheaf.proof.check;

import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Checks {@link Check#TRACES}. Each enqueue that has a trace context has one of its own. */
final class TraceContexts {
  private static final int MOST = 128;

  private TraceContexts() {}

  static void check(History history, List<Seen> sightings) {
    for (Seen seen : sightings) {
      Set<String> shown = new HashSet<>(seen.traceparents());
      Check.TRACES.require(
          shown.size() == seen.traceparents().size() && shown.size() <= MOST,
          "%s shows %s",
          seen,
          seen.traceparents());
      // Of a job that is full, only the enqueues after the last one shown may lack their contexts.
      Sent last =
          shown.size() < MOST ? null : history.sentByTrace.get(seen.traceparents().get(MOST - 1));
      String group = null;
      for (long item : seen.items()) {
        // An item of a batch with dedup is sent many times, and any of those may have brought it.
        List<Sent> sent = history.sent.getOrDefault(item, List.of());
        group = sent.isEmpty() ? group : sent.get(0).group();
        Check.TRACES.require(
            sent.stream()
                .anyMatch(
                    one ->
                        one.traceparent().isEmpty()
                            || shown.contains(one.traceparent())
                            || (last != null && one.place() > last.place())),
            "%s lacks the trace context of item %d",
            seen,
            item);
      }
      for (String context : shown) {
        Sent giver = history.sentByTrace.get(context);
        Check.TRACES.require(
            giver != null && (group == null || group.equals(giver.group())),
            "%s shows %s, of another's enqueue",
            seen,
            context);
      }
    }
  }
}
