package dev.sheaf.bench.internal.report;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sheaf.cli.internal.console.TextTable;
import dev.sheaf.protocol.internal.json.Json;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The figures of a whole benchmark, and how they stand against the targets. */
public final class Report {
  private final Map<String, Samples> figures;
  private final Map<Target, Double> achieved = new LinkedHashMap<>();

  private final List<String> failed;

  /** {@code failed} holds the keys of which a run failed. */
  public Report(Figures measured, List<Target> targets, List<String> failed) {
    this.failed = failed;
    figures = measured.byKey();
    targets.forEach(
        target -> target.achieved(figures).ifPresent(value -> achieved.put(target, value)));
  }

  public String table() {
    TextTable samples = new TextTable("KEY", ">MEDIAN", ">MIN", ">MAX", ">RUNS");
    figures.forEach(
        (key, runs) ->
            samples.add(
                key,
                number(runs.median()),
                number(runs.min()),
                number(runs.max()),
                String.valueOf(runs.values().size())));
    TextTable verdicts = new TextTable("TARGET", ">ACHIEVED", "VERDICT");
    achieved.forEach(
        (target, value) ->
            verdicts.add(
                target.toString(), number(value), target.isMetBy(value) ? "met" : "missed"));
    return String.join("\n", samples.lines())
        + (achieved.isEmpty() ? "" : "\n\n" + String.join("\n", verdicts.lines()))
        + (failed.isEmpty() ? "" : "\n\nFailed: " + String.join(", ", failed));
  }

  /** Each key with its median, then {@code ranges}, {@code targets} and any {@code failed}. */
  public String json() {
    ObjectNode json = Json.object();
    figures.forEach((key, runs) -> json.put(key, rounded(runs.median())));
    ObjectNode ranges = json.putObject("ranges");
    figures.forEach(
        (key, runs) -> ranges.putArray(key).add(rounded(runs.min())).add(rounded(runs.max())));
    ArrayNode targets = json.putArray("targets");
    achieved.forEach(
        (target, value) ->
            targets
                .addObject()
                .put("target", target.toString())
                .put("achieved", rounded(value))
                .put("met", target.isMetBy(value)));
    failed.forEach(key -> json.withArrayProperty("failed").add(key));
    return Json.text(json);
  }

  static String number(double value) {
    return rounded(value).toPlainString();
  }

  /** Runs differ by more than a part in a thousand, so further digits would be noise. */
  private static BigDecimal rounded(double value) {
    BigDecimal rounded = BigDecimal.valueOf(value).round(new MathContext(3)).stripTrailingZeros();
    return rounded.setScale(Math.max(0, rounded.scale()));
  }
}
