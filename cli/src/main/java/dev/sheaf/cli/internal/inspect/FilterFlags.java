package dev.sheaf.cli.internal.inspect;

import dev.sheaf.cli.internal.flags.FlagValues;
import dev.sheaf.engine.internal.fold.jq.JqFilter;
import dev.sheaf.protocol.internal.enqueue.Names;
import dev.sheaf.protocol.internal.enqueue.Suggestion;
import dev.sheaf.protocol.internal.wire.Criteria;
import dev.sheaf.protocol.internal.wire.JobFilter;
import dev.sheaf.protocol.internal.wire.Status;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;
import picocli.CommandLine.TypeConversionException;

/** The flags that pick jobs by their queue, type, status, keys or payload. */
final class FilterFlags {
  @Spec(Spec.Target.MIXEE)
  CommandSpec command;

  @Option(
      names = "--queue",
      paramLabel = "QUEUE",
      split = Names.COMMA,
      splitSynopsisLabel = ",",
      converter = FlagValues.AsName.class,
      description = "Only jobs in these queues.")
  @Nullable Set<String> queues;

  @Option(
      names = "--type",
      paramLabel = "TYPE",
      split = Names.COMMA,
      splitSynopsisLabel = ",",
      converter = FlagValues.AsName.class,
      description = "Only jobs of these types.")
  @Nullable Set<String> types;

  @Option(
      names = "--status",
      paramLabel = "STATUS",
      split = Names.COMMA,
      splitSynopsisLabel = ",",
      converter = Statuses.class,
      completionCandidates = Statuses.class,
      description = "Only jobs that are scheduled, ready, in_flight, completed or dead.")
  @Nullable Set<Status> statuses;

  @Option(
      names = "--search",
      paramLabel = "TEXT",
      description =
          "Only jobs that have this as their id, a key, their tenant, or a value in the payload.")
  @Nullable String search;

  @Option(
      names = "--contains",
      paramLabel = "TEXT",
      description = "Only jobs with exactly this string or number in the payload.")
  @Nullable String contains;

  @Option(
      names = "--filter",
      paramLabel = "JQ",
      description = "Only jobs of whose payload this jq expression is true.")
  @Nullable String jq;

  @Option(names = "--tenant", paramLabel = "NAME", description = "Only jobs of this tenant.")
  @Nullable String tenant;

  @Option(names = "--batch-key", paramLabel = "KEY", description = "Only jobs with this batch key.")
  @Nullable String batchKey;

  @Option(names = "--order-key", paramLabel = "KEY", description = "Only jobs with this order key.")
  @Nullable String orderKey;

  @Option(
      names = "--unique-key",
      paramLabel = "KEY",
      description = "Only jobs with this unique key.")
  @Nullable String uniqueKey;

  @Option(
      names = "--ready-at",
      paramLabel = "RANGE",
      description = "Only jobs that are ready at N, A..B, A.. or ..B, in epoch milliseconds.")
  @Nullable String readyAt;

  @Option(
      names = "--attempts",
      paramLabel = "RANGE",
      description = "Only jobs with N, A..B, A.. or ..B failed attempts.")
  @Nullable String attempts;

  JobFilter filter() {
    return new JobFilter(
        null,
        given("--queue", queues),
        given("--type", types),
        given("--status", statuses),
        FlagValues.checked(command, this::criteria));
  }

  private Criteria criteria() {
    Map<String, @Nullable String> given = new HashMap<>();
    given.put("search", search);
    given.put("contains", contains);
    given.put("filter", jq);
    given.put("tenant", tenant);
    given.put("batch_key", batchKey);
    given.put("order_key", orderKey);
    given.put("unique_key", uniqueKey);
    given.put("ready_at", readyAt);
    given.put("attempts", attempts);
    if (jq != null && !jq.isEmpty()) {
      JqFilter.compile(jq);
    }
    return Criteria.parse(given::get);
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
