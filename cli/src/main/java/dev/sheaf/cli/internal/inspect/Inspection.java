package dev.sheaf.cli.internal.inspect;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.cli.internal.console.CommandFailure;
import dev.sheaf.cli.internal.console.Terminal;
import dev.sheaf.cli.internal.console.Words;
import dev.sheaf.cli.internal.flags.KafkaFlags;
import dev.sheaf.client.SheafException;
import dev.sheaf.client.internal.query.ConflictException;
import dev.sheaf.client.internal.query.JobQueries;
import dev.sheaf.client.internal.send.Channel;
import dev.sheaf.client.internal.send.Gateway;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.wire.JobFilter;
import dev.sheaf.protocol.internal.wire.JobId;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.function.Predicate;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** A command that asks the service over Kafka, and prints for people or as JSON. */
abstract class Inspection implements Callable<Integer> {
  final Terminal terminal;

  @Spec CommandSpec spec;

  @Option(names = "--json", order = 70, description = "Print JSON, one value a line.")
  boolean json;

  @Mixin final KafkaFlags kafka = new KafkaFlags();

  /** What is done once the service is reached. Returns the exit status. */
  interface Body {
    int run(JobQueries queries) throws IOException;
  }

  Inspection(Terminal terminal) {
    this.terminal = terminal;
  }

  final int ask(Body body) throws IOException {
    try (Gateway gateway = new Gateway(kafka.connection())) {
      return body.run(new JobQueries(gateway));
    }
  }

  /** Counts the matches, and shows how far it is. */
  final long count(JobQueries queries, JobFilter filter) {
    try (ScanProgress progress = new ScanProgress(terminal, queries)) {
      return Channel.await(progress.queries().count(filter));
    }
  }

  final void require(boolean holds, String usage) {
    if (!holds) {
      throw new ParameterException(spec.commandLine(), usage);
    }
  }

  /** Prints rows as JSON or as a table. If the table would be empty, notes {@code none}. */
  final <T> void show(
      List<T> rows,
      Function<T, JsonNode> asJson,
      Function<List<T>, List<String>> table,
      String none)
      throws IOException {
    if (json) {
      terminal.print(rows.stream().map(asJson).map(Json::text).toList());
    } else if (rows.isEmpty()) {
      terminal.note(none);
    } else {
      terminal.print(table.apply(rows));
    }
  }

  /**
   * Changes one id after another and counts the changes. An id that does not exist, for which
   * {@code change} gives false, or whose state forbids the change, is named and the rest go on.
   */
  final long changeEach(
      List<JobId> ids, Predicate<JobId> change, Function<JobId, String> missing, String unchanged) {
    long changed = 0;
    for (JobId id : ids) {
      try {
        if (change.test(id)) {
          changed++;
        } else {
          terminal.error(missing.apply(id));
        }
      } catch (ConflictException e) {
        terminal.error(id + unchanged + e.getMessage());
      } catch (SheafException e) {
        throw new CommandFailure("stopped at " + id + ": " + e.getMessage(), e);
      }
    }
    return changed;
  }

  /** Prints, for example, "3 jobs deleted". */
  final void printCount(long count, String noun, String pastTense) throws IOException {
    terminal.print(
        json
            ? Json.text(Json.object().put(pastTense, count))
            : Words.count(count, noun) + " " + pastTense);
  }

  static JobId id(String text) {
    return id(text, "a job id; 'sheaf jobs list' shows them");
  }

  static JobId id(String text, String expected) {
    JobId id = JobId.parse(text);
    if (id == null) {
      throw new CommandFailure(Json.quote(text) + " is not " + expected);
    }
    return id;
  }

  static String missing(JobId id) {
    return "there is no job " + id + "; a completed job is kept only as long as its retention says";
  }
}
