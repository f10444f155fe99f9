package dev.sheaf.cli.internal.console;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Rows of text in aligned columns. A heading that starts with {@code >} aligns to the right. */
public final class TextTable {
  private final List<String> headings;
  private final List<List<String>> rows = new ArrayList<>();

  public TextTable(String... headings) {
    this.headings = List.of(headings);
    rows.add(this.headings.stream().map(heading -> heading.replace(">", "")).toList());
  }

  public void add(String... cells) {
    rows.add(Stream.of(cells).map(Terminal::safe).toList());
  }

  /** The headings, unless all are empty, and then the rows. */
  public List<String> lines() {
    int[] widths = new int[headings.size()];
    for (List<String> row : rows) {
      for (int i = 0; i < row.size(); i++) {
        widths[i] = Math.max(widths[i], width(row.get(i)));
      }
    }
    return rows.stream().map(row -> line(row, widths)).filter(line -> !line.isEmpty()).toList();
  }

  private String line(List<String> row, int[] widths) {
    StringBuilder line = new StringBuilder();
    for (int i = 0; i < row.size(); i++) {
      String cell = row.get(i);
      String padding = " ".repeat(widths[i] - width(cell));
      line.append(headings.get(i).startsWith(">") ? padding + cell : cell + padding).append("  ");
    }
    return line.toString().stripTrailing();
  }

  private static int width(String text) {
    return text.codePointCount(0, text.length());
  }
}
