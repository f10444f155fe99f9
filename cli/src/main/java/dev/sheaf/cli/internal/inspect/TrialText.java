package dev.sheaf.cli.internal.inspect;

import dev.sheaf.cli.internal.console.Words;
import dev.sheaf.protocol.internal.config.SourceEntry;
import dev.sheaf.protocol.internal.json.Utf8;
import dev.sheaf.streamapp.internal.source.map.TriedRecord;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What {@code sources test} prints for people. */
final class TrialText {
  private static final int WIDTH = 500;

  private TrialText() {}

  static List<String> lines(List<TriedRecord> records) {
    List<String> lines = new ArrayList<>();
    for (TriedRecord record : records) {
      lines.add(
          "%s-%s offset %s: %s"
              .formatted(
                  record.origin().topic(),
                  record.origin().partition(),
                  record.origin().offset(),
                  record.outcome()));
      record.enqueues().forEach(enqueue -> lines.add("  " + shown(enqueue)));
      for (TriedRecord.Fault fault : record.faults()) {
        lines.add("  ! " + fault.refusal().getMessage());
        lines.add("    " + shown(fault.text()));
      }
    }
    return lines;
  }

  static String summary(SourceEntry source, List<TriedRecord> records) {
    return Stream.of("enqueued", "skipped", "rejected")
        .map(
            outcome ->
                Words.number(
                        records.stream().filter(each -> each.outcome().equals(outcome)).count())
                    + " "
                    + outcome)
        .collect(
            Collectors.joining(
                ", ",
                "Source %s, on the last %s of %s: "
                    .formatted(
                        source.name(), Words.count(records.size(), "record"), source.topic()),
                ". Nothing was written."));
  }

  private static String shown(byte[] text) {
    return Utf8.isValid(text, 0, text.length)
        ? Words.cut(new String(text, StandardCharsets.UTF_8), WIDTH)
        : "(not UTF-8; --json has it)";
  }
}
