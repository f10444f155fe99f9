package dev.sheaf.streamapp.internal.source;

import dev.sheaf.client.SheafException;
import dev.sheaf.protocol.internal.config.SourceEntry;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.streamapp.internal.topics.TopicSetup;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.ListOffsetsResult;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.AuthorizationException;
import org.jspecify.annotations.Nullable;

/** Looks at a source's topic, and works out where the source starts in it. */
final class SourceTopic {
  private final SourceContext context;
  private final SourcePlan plan;
  private final String name;

  SourceTopic(SourceContext context, SourcePlan plan) {
    this.context = context;
    this.plan = plan;
    this.name = plan.entry().topic();
  }

  /** Throws with the cause if this instance must not, or cannot, read it. */
  TopicDescription check() {
    plan.entry().checkTopic(context.kafka().topics());
    if (!context.settings().topics().matcher(name).matches()) {
      throw new SheafException(
          "topic %s does not match --source-topics %s"
              .formatted(name, Json.quote(context.settings().topics().pattern())));
    }
    if (context.notesTopic().partitions() == 0) {
      throw new SheafException(SourceListing.needsNotes(context.kafka()));
    }
    TopicDescription topic = describe();
    if (topic == null) {
      if (plan.entry().start() == SourceEntry.Edge.LATEST && noted().isEmpty()) {
        // Whatever it gets is later than the source, though it may come before the next look.
        note(new StartNote(new Reading(plan.birth(), ""), List.of()));
      }
      throw new SheafException("topic " + name + " does not exist");
    }
    return topic;
  }

  /** Empty if there is no such topic. */
  String id() {
    TopicDescription topic = describe();
    return topic == null ? "" : topic.topicId().toString();
  }

  /** Where the source starts, which is decided only once. Null while that time is yet to come. */
  @Nullable StartNote start(TopicDescription topic) {
    Optional<StartNote> noted = noted();
    if (noted.isPresent()) {
      StartNote kept =
          new StartNote(
              new Reading(plan.birth(), noted.get().reading().topicId()), noted.get().offsets());
      return kept.equals(noted.get()) ? kept : note(kept);
    }
    if (plan.entry().startsAfter(System.currentTimeMillis())) {
      return null;
    }
    return note(
        new StartNote(
            new Reading(plan.birth(), topic.topicId().toString()),
            offsets(SourceLags.partitions(topic))));
  }

  SheafException denied(Throwable cause) {
    return new SheafException(
        "the service may not read topic %s; sheaf topics plan --read-topics %s lists the right"
            .formatted(name, name),
        cause);
  }

  private Optional<StartNote> noted() {
    Optional<StartNote> noted = SourceNotes.read(context.kafka()).start(plan.entry().name(), name);
    noted.ifPresent(note -> Superseded.check(plan.birth(), note.reading()));
    return noted.filter(note -> plan.birth().continues(note.reading().birth()));
  }

  private StartNote note(StartNote start) {
    context.notes().put(SourceNotes.startKey(plan.entry().name(), name), start);
    return start;
  }

  private List<Long> offsets(List<TopicPartition> partitions) {
    SourceEntry.Start start = plan.entry().start();
    if (!(start instanceof SourceEntry.At at)) {
      return find(
          partitions,
          start == SourceEntry.Edge.LATEST ? OffsetSpec.latest() : OffsetSpec.earliest());
    }
    // The ends first, or a record that came between the two questions would be passed over.
    List<Long> ends = find(partitions, OffsetSpec.latest());
    List<Long> found = find(partitions, OffsetSpec.forTimestamp(Math.max(0, at.epochMs())));
    return IntStream.range(0, ends.size())
        .mapToObj(i -> found.get(i) < 0 ? ends.get(i) : found.get(i))
        .toList();
  }

  /** The latest lies before any open transaction, whose records are not committed yet. */
  private List<Long> find(List<TopicPartition> partitions, OffsetSpec which) {
    ListOffsetsResult found =
        context
            .offsets()
            .admin()
            .listOffsets(
                partitions.stream().collect(Collectors.toMap(each -> each, each -> which)),
                new ListOffsetsOptions(IsolationLevel.READ_COMMITTED));
    return partitions.stream()
        .map(each -> context.kafka().await(found.partitionResult(each)).offset())
        .toList();
  }

  private @Nullable TopicDescription describe() {
    try {
      return new TopicSetup(context.kafka(), context.offsets().admin())
          .describe(List.of(name))
          .get(name);
    } catch (SheafException e) {
      throw e.getCause() instanceof AuthorizationException ? denied(e) : e;
    }
  }
}
