package dev.sheaf.proof.faults;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;

/** The two tables of {@code docs/reliability.md}, and the targets that they miss. */
final class FaultFigures {
  private final Map<String, Findings> clusters = new LinkedHashMap<>();
  private final Map<ProcessFault, List<Duration>> recoveries = new LinkedHashMap<>();

  void add(String cluster, Findings findings) {
    clusters.put(cluster, findings);
    for (ProcessFaults.Recovery recovery : findings.recoveries()) {
      recoveries.computeIfAbsent(recovery.fault(), f -> new ArrayList<>()).add(recovery.took());
    }
  }

  List<String> missedTargets() {
    return recoveries.keySet().stream()
        .filter(fault -> !fault.allows(Collections.max(recoveries.get(fault))))
        .map(fault -> "slow recovery from " + fault.description)
        .toList();
  }

  String markdown() {
    return clusters.isEmpty() && recoveries.isEmpty() ? "" : counts() + "\n" + times();
  }

  private String counts() {
    return row("", String.join(" | ", clusters.keySet()))
        + "|---".repeat(clusters.size() + 1)
        + "|\n"
        + count("Items accepted", found -> found.ledger().accepted())
        + count("Completed", found -> found.ledger().completed())
        + count("Dead, as their handler asked", found -> found.ledger().dead())
        + count("Lost", Findings::lost)
        + count("Folded twice", Findings::foldedTwice)
        + count("`kill -9` of instances", found -> found.kills().getOrDefault("instance", 0))
        + count("`kill -9` of workers", found -> found.kills().getOrDefault("worker", 0))
        + count("`kill -9` of brokers", found -> found.kills().getOrDefault("broker", 0))
        + count("Handler runs", Findings::runs)
        + count("Repeated handler runs", Findings::repeatedRuns)
        + count("Items in those", Findings::repeatedItems)
        + count("Stalls, all of workers that were struck", Findings::stalls);
  }

  private String times() {
    StringBuilder table =
        new StringBuilder(row("Fault", "Times", "Quickest", "Slowest", "Target"))
            .append("|---|---|---|---|---|\n");
    for (ProcessFault fault : ProcessFault.values()) {
      List<Duration> all = recoveries.get(fault);
      if (all != null) {
        table.append(
            row(
                fault.description,
                String.valueOf(all.size()),
                seconds(Collections.min(all)),
                seconds(Collections.max(all)),
                fault.targetSeconds == 0 ? "" : fault.targetSeconds + " s"));
      }
    }
    return table.toString();
  }

  private String count(String title, ToLongFunction<Findings> figure) {
    return row(
        title,
        clusters.values().stream()
            .map(found -> String.format(Locale.ROOT, "%,d", figure.applyAsLong(found)))
            .collect(Collectors.joining(" | ")));
  }

  static String seconds(Duration time) {
    return String.format(Locale.ROOT, "%.1f s", time.toMillis() / 1e3);
  }

  private static String row(String... cells) {
    return ("| " + String.join(" | ", cells) + " |\n").replace("|  |", "| |");
  }
}
