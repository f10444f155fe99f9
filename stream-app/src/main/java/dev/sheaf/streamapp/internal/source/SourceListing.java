package dev.sheaf.streamapp.internal.source;

import static java.util.Objects.requireNonNull;

import dev.sheaf.client.SheafException;
import dev.sheaf.client.internal.config.ConfigLog;
import dev.sheaf.client.internal.config.ConfigStore;
import dev.sheaf.client.internal.config.StoredConfig;
import dev.sheaf.client.internal.kafka.KafkaClients;
import dev.sheaf.protocol.internal.config.Configuration;
import dev.sheaf.protocol.internal.config.SourceEntry;
import dev.sheaf.streamapp.internal.topics.TopicSetup;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeConsumerGroupsResult;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.jspecify.annotations.Nullable;

/**
 * Says how the sources are doing. It asks only Kafka, so every instance and the command give the
 * same answer. Its calls block, and throw {@link SheafException}.
 */
public final class SourceListing {
  /** A source that waits for its start looks at the clock only every few seconds. */
  private static final long START_GRACE_MS = 15_000;

  private final KafkaClients kafka;
  private final Admin admin;

  SourceListing(KafkaClients kafka, Admin admin) {
    this.kafka = kafka;
    this.admin = admin;
  }

  /** Every source of the stored configuration, by name. */
  public static List<SourceStatus> read(KafkaClients kafka) {
    StoredConfig stored = new ConfigStore(kafka).get();
    Admin admin = kafka.admin();
    try {
      return new SourceListing(kafka, admin)
          .of(Configuration.of(stored.list()), stored, notes -> {});
    } finally {
      admin.close(Duration.ZERO);
    }
  }

  static String needsNotes(KafkaClients kafka) {
    return "sources need the topic %s, and Read and Write on it; sheaf topics plan lists them"
        .formatted(kafka.topics().sources());
  }

  /** {@code seen} gets the notes, if they had to be read. */
  List<SourceStatus> of(
      Configuration configuration, StoredConfig stored, Consumer<SourceNotes> seen) {
    List<SourceStatus> all =
        new ArrayList<>(readable(configuration.sources().values(), stored, seen));
    stored
        .unreadableSources()
        .forEach(
            (name, cause) ->
                all.add(
                    new SourceStatus(
                        name,
                        "",
                        SourceStatus.State.FAILING,
                        null,
                        "this release cannot read its entry: " + cause)));
    all.sort(Comparator.comparing(SourceStatus::name));
    return all;
  }

  /** None of them runs while the topic of the notes cannot be used. */
  List<SourceStatus> withoutNotes(Collection<SourceEntry> sources) {
    return sources.stream()
        .map(source -> status(source, null, Optional.of(needsNotes(kafka)), Optional.empty()))
        .toList();
  }

  private List<SourceStatus> readable(
      Collection<SourceEntry> sources, StoredConfig stored, Consumer<SourceNotes> seen) {
    if (sources.isEmpty()) {
      return List.of();
    }
    String configTopic = ConfigLog.topic(kafka.topics());
    Map<String, TopicDescription> own =
        new TopicSetup(kafka, admin).describe(List.of(kafka.topics().sources(), configTopic));
    if (!own.containsKey(kafka.topics().sources())) {
      return withoutNotes(sources);
    }
    TopicDescription config = own.get(configTopic);
    String configId = config == null ? "" : config.topicId().toString();
    String service = kafka.topics().service();
    DescribeConsumerGroupsResult groups =
        admin.describeConsumerGroups(
            Stream.concat(
                    Stream.of(service),
                    sources.stream().map(source -> kafka.topics().sourceGroup(source.name())))
                .toList());
    SourceLags lags = new SourceLags(kafka, admin, sources);
    SourceNotes notes = SourceNotes.read(kafka);
    seen.accept(notes);
    Optional<String> outage =
        hasMembers(groups, service)
            ? Optional.empty()
            : Optional.of("no instance of the service is running");
    long now = System.currentTimeMillis();
    List<SourceStatus> all = new ArrayList<>();
    for (SourceEntry source : sources) {
      Birth birth = new Birth(configId, stored.birthOf(source.name()));
      // A deleted source leaves its note behind.
      Optional<StartNote> start =
          notes
              .start(source.name(), source.topic())
              .filter(note -> birth.continues(note.reading().birth()));
      all.add(
          status(
              source,
              start.map(note -> lags.of(source, note)).orElse(null),
              outage
                  .or(() -> notes.fault(source.name(), now))
                  .or(() -> silence(source, start.isPresent(), groups)),
              notes.loss(source.name(), source.topic(), birth, now)));
    }
    return all;
  }

  private static SourceStatus status(
      SourceEntry source, @Nullable Long lag, Optional<String> fault, Optional<String> loss) {
    SourceStatus.State unpaused =
        fault.isPresent() ? SourceStatus.State.FAILING : SourceStatus.State.RUNNING;
    return new SourceStatus(
        source.name(),
        source.topic(),
        source.paused() ? SourceStatus.State.PAUSED : unpaused,
        lag,
        fault.or(() -> loss).orElse(null));
  }

  /**
   * An instance that may not write the notes cannot say so, but its absence from the group does.
   */
  private Optional<String> silence(
      SourceEntry source, boolean started, DescribeConsumerGroupsResult groups) {
    boolean waits = !started && source.startsAfter(System.currentTimeMillis() - START_GRACE_MS);
    return waits || hasMembers(groups, kafka.topics().sourceGroup(source.name()))
        ? Optional.empty()
        : Optional.of("no instance has taken it up yet; " + needsNotes(kafka));
  }

  private boolean hasMembers(DescribeConsumerGroupsResult groups, String group) {
    try {
      return !kafka.await(requireNonNull(groups.describedGroups().get(group))).members().isEmpty();
    } catch (SheafException e) {
      if (e.getCause() instanceof GroupIdNotFoundException) {
        return false;
      }
      throw e;
    }
  }
}
