package dev.sheaf.proof.e2e.deploy;

import java.io.IOException;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads {@code docs/metrics.md} and a process's {@code /metrics} into one form, to compare them.
 */
final class MetricsPage {
  record Family(String type, Set<String> labels) {}

  private static final Pattern ROW = Pattern.compile("(?m)^\\| `(\\w+)` \\| (\\w+) \\|([^|]*)\\|");
  private static final Pattern TYPE = Pattern.compile("# TYPE (\\w+) (\\w+)");

  private MetricsPage() {}

  static String text() throws IOException {
    return DeployFiles.text("../docs/metrics.md");
  }

  /** The metrics in the tables under these headings. */
  static Map<String, Family> documented(String... headings) throws IOException {
    Map<String, Family> families = new TreeMap<>();
    for (String heading : headings) {
      Matcher row =
          ROW.matcher(DeployFiles.find(text(), "(?s)\n## " + heading + "\n(.*?)(\n## |$)").get(0));
      while (row.find()) {
        families.put(
            row.group(1),
            new Family(row.group(2), new TreeSet<>(DeployFiles.find(row.group(3), "`(\\w+)`"))));
      }
    }
    return families;
  }

  /** Leaves out the {@code _max} of each histogram and summary, which the page names once. */
  static Map<String, Family> exported(String exposition) {
    Map<String, Family> families = new TreeMap<>();
    Set<String> labels = new TreeSet<>();
    for (String line : exposition.lines().toList()) {
      Matcher type = TYPE.matcher(line);
      if (type.matches()) {
        labels = new TreeSet<>();
        families.put(type.group(1), new Family(type.group(2), labels));
      } else if (!line.startsWith("#")) {
        labels.addAll(DeployFiles.find(line, "[{,](?!le=)(\\w+)=\""));
      }
    }
    Map.copyOf(families)
        .forEach(
            (name, family) -> {
              if (family.type().matches("histogram|summary")) {
                families.remove(name + "_max");
              }
            });
    return families;
  }
}
