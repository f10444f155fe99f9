package dev.sheaf.proof.e2e.deploy;

import java.util.List;
import java.util.stream.Stream;

/** Takes PromQL apart, as far as the queries under {@code deploy/} need. */
final class PromQl {
  private static final String SELECTOR = "([a-z_]+\\{(?:[^\"}]|\"(?:[^\"\\\\]|\\\\.)*\")*})";
  private static final String GROUPING = "\\bby \\(([^)]*)\\)";

  private PromQl() {}

  /** Each metric's name with its matchers. */
  static Stream<String> selectors(String query) {
    return DeployFiles.find(query, SELECTOR).stream();
  }

  static Stream<String> groupingLabels(String query) {
    return DeployFiles.find(query, GROUPING).stream().flatMap(list -> Stream.of(list.split(", *")));
  }

  /** Metrics with no matchers, which {@link #selectors} does not see. */
  static List<String> bareNames(String query) {
    String rest = query.replaceAll(SELECTOR + "|" + GROUPING + "|\\[\\w+]|offset \\w+", "");
    return DeployFiles.find(rest, "\\b(?!(?:and|or|unless)\\b)([a-zA-Z_]\\w*+)(?!\\s*\\()");
  }
}
