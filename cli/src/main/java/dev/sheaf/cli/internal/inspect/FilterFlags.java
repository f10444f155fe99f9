package dev.sheaf.cli.internal.inspect;

import dev.sheaf.cli.internal.flags.FlagValues;
import dev.sheaf.protocol.internal.enqueue.Suggestion;
import dev.sheaf.protocol.internal.wire.JobFilter;
import dev.sheaf.protocol.internal.wire.Status;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;
import picocli.CommandLine.TypeConversionException;

/** The flags that pick jobs by their queue, type or status. */
final class FilterFlags {
  @Spec(Spec.Target.MIXEE)
  CommandSpec command;

  @Option(
      names = "--queue",
      paramLabel = "QUEUE",
      split = ",",
      converter = FlagValues.AsName.class,
      description = "Only jobs in these queues.")
  @Nullable Set<String> queues;

  @Option(
      names = "--type",
      paramLabel = "TYPE",
      split = ",",
      converter = FlagValues.AsName.class,
      description = "Only jobs of these types.")
  @Nullable Set<String> types;

  @Option(
      names = "--status",
      paramLabel = "STATUS",
      split = ",",
      converter = Statuses.class,
      completionCandidates = Statuses.class,
      description = "Only jobs that are scheduled, ready, in_flight, completed or dead.")
  @Nullable Set<Status> statuses;

  JobFilter filter() {
    return new JobFilter(
        null, given("--queue", queues), given("--type", types), given("--status", statuses));
  }

  /** A flag with no value in it must not come to mean every job. */
  private <T> @Nullable Set<T> given(String flag, @Nullable Set<T> values) {
    boolean typed = command.commandLine().getParseResult().hasMatchedOption(flag);
    if (values == null ? typed : values.isEmpty()) {
      throw new ParameterException(command.commandLine(), flag + " names nothing");
    }
    return values;
  }

  /** The statuses by their public names. */
  static final class Statuses implements ITypeConverter<Status>, Iterable<String> {
    private final List<String> labels = Stream.of(Status.values()).map(Status::label).toList();

    @Override
    public Status convert(String text) {
      int index = labels.indexOf(text.toLowerCase(Locale.ROOT));
      if (index < 0) {
        throw new TypeConversionException(
            "'"
                + text
                + "' is no status; "
                + Suggestion.of(text, labels, "statuses", label -> label));
      }
      return Status.values()[index];
    }

    @Override
    public Iterator<String> iterator() {
      return labels.iterator();
    }
  }
}
