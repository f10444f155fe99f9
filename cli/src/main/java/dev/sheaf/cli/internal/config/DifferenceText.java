package dev.sheaf.cli.internal.config;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.sheaf.cli.internal.console.Words;
import dev.sheaf.client.internal.config.ConfigChange;
import dev.sheaf.protocol.internal.json.Json;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Shows a change of the configuration: + for what is added, - for removed, and ~ for changed. */
final class DifferenceText {
  private DifferenceText() {}

  /** A line for each entry that comes or goes, and for each field that changes in another. */
  static List<String> lines(ConfigChange change) {
    List<String> lines = new ArrayList<>();
    for (ConfigChange.Difference entry : change.differences()) {
      add(lines, step(entry.section()) + "." + step(entry.name()), entry.before(), entry.after());
    }
    return lines;
  }

  static String summary(ConfigChange change, boolean dryRun) {
    int count = change.differences().size();
    if (count == 0) {
      return "The configuration is already so.";
    }
    String entries = Words.number(count) + (count == 1 ? " entry" : " entries");
    return dryRun
        ? "This would change " + entries + "; nothing was changed."
        : "Changed " + entries + ".";
  }

  private static void add(
      List<String> lines, String path, @Nullable JsonNode before, @Nullable JsonNode after) {
    if (after == null) {
      lines.add("- " + path + (before == null ? "" : ": " + Json.text(before)));
    } else if (before == null) {
      lines.add("+ " + path + ": " + Json.text(after));
    } else if (before.isObject() && after.isObject()) {
      Set<String> fields = new LinkedHashSet<>();
      before.fieldNames().forEachRemaining(fields::add);
      after.fieldNames().forEachRemaining(fields::add);
      fields.forEach(
          field -> add(lines, path + "." + step(field), before.get(field), after.get(field)));
    } else if (!before.equals(after)) {
      lines.add("~ " + path + ": " + Json.text(before) + " -> " + Json.text(after));
    }
  }

  private static String step(String name) {
    return name.matches("[\\w-]+") ? name : Json.text(TextNode.valueOf(name));
  }
}
