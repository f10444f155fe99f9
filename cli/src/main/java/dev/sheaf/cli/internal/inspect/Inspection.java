package dev.sheaf.cli.internal.inspect;

import dev.sheaf.cli.internal.console.CommandFailure;
import dev.sheaf.cli.internal.console.Terminal;
import dev.sheaf.cli.internal.flags.KafkaFlags;
import dev.sheaf.client.internal.query.JobQueries;
import dev.sheaf.client.internal.send.Gateway;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.wire.JobId;
import java.io.IOException;
import java.util.concurrent.Callable;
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

  final void require(boolean holds, String usage) {
    if (!holds) {
      throw new ParameterException(spec.commandLine(), usage);
    }
  }

  static JobId id(String text) {
    JobId id = JobId.parse(text);
    if (id == null) {
      throw new CommandFailure(Json.quote(text) + " is not a job id; 'sheaf jobs list' shows them");
    }
    return id;
  }

  static String missing(JobId id) {
    return "there is no job " + id + "; a completed job is kept only as long as its retention says";
  }
}
