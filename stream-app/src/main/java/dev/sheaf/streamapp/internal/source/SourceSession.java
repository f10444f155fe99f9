package dev.sheaf.streamapp.internal.source;

import dev.sheaf.client.SheafException;
import dev.sheaf.engine.internal.stage.Attempt;
import dev.sheaf.protocol.internal.enqueue.Refusal;
import dev.sheaf.streamapp.internal.source.map.RecordMapper;
import dev.sheaf.streamapp.internal.source.map.RegistryFailure;
import dev.sheaf.streamapp.internal.topics.ConfigCopy;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.TopicPartition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads one topic for one source, until something fails or the source's birth or topic changes. It
 * keeps nothing that matters: the next session starts from the group's offsets.
 */
final class SourceSession implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(SourceSession.class);
  private static final Duration IDLE_POLL = Duration.ofSeconds(1);
  private static final Duration SHORT_POLL = Duration.ofMillis(10);

  /** A transaction gathers records for this long, unless it fills its room. */
  private static final long GATHER_MS = 50;

  private static final long LOOK_EVERY_MS = 5_000;
  private static final long REGISTRY_REST_MS = 2_000;
  private static final long STALLED_MS = 60_000;

  private final SourceContext context;
  private final SourceTopic topic;
  private final Reading reading;
  private final SourceHealth health;
  private final SourceReader reader;
  private final SourceWriter writer;
  private final SourcePace pace = new SourcePace(now());
  private SourcePlan plan;
  private RecordMapper mapper;
  private ConfigCopy.Snapshot config;
  private CustomFoldGuess customFolds;
  private SourceBatch batch;
  private long lookedAt = now();
  private long restUntil = now();
  private long wroteAt = now() - GATHER_MS;
  private long intakeSeenAt = now();

  SourceSession(
      SourceContext context,
      SourcePlan plan,
      Reading reading,
      StartNote start,
      SourceHealth health) {
    this.context = context;
    this.plan = plan;
    this.reading = reading;
    this.health = health;
    topic = new SourceTopic(context, plan);
    mapper = new RecordMapper(plan.entry(), context.settings().registry());
    config = context.config().snapshot();
    customFolds = new CustomFoldGuess(config.configuration());
    batch = newBatch();
    writer = new SourceWriter(context, plan.entry().name());
    reader = new SourceReader(context.kafka(), plan, reading, start, () -> batch = newBatch());
  }

  /** Does at most one transaction, and returns within about a second unless Kafka is slow. */
  void step() {
    try {
      boolean active = follow();
      if (active && reader.next() != null) {
        int room = room();
        if (room > 0) {
          gather(room);
        } else {
          reader.poll(SHORT_POLL, false);
        }
      } else {
        reader.poll(
            active || plan.entry().paused() ? IDLE_POLL : SHORT_POLL.multipliedBy(10), active);
        intakeSeenAt = now();
      }
    } catch (OffsetOutOfRangeException e) {
      // What was gathered goes first: a loss moves its partition on.
      commit();
      e.offsetOutOfRangePartitions().forEach((partition, wanted) -> passOver(partition, wanted, e));
    }
    commit();
    if (plan.entry().paused() ? reader.isInGroup() : reader.isCaughtUp()) {
      health.works();
    }
    if (now() - lookedAt >= LOOK_EVERY_MS) {
      checkTopicIsTheSame();
      writer.closeIfIdle();
    }
  }

  /** Any thread may call it. */
  void wakeUp() {
    reader.wakeUp();
  }

  @Override
  public void close() {
    try (reader) {
      writer.close();
    }
  }

  /** Takes up any change of the entry, and says whether records may be mapped now. */
  @SuppressWarnings("ReferenceEquality") // The copy gives the same object until it changes.
  private boolean follow() {
    // Asked first, so that a record that was fetched after a change has returned gets that change.
    boolean current = context.config().allowsRouting();
    ConfigCopy.Snapshot latest = context.config().snapshot();
    SourcePlan next = SourcePlan.of(latest, plan.entry().name());
    if (next == null || !plan.readsLike(next)) {
      throw new Superseded("its entry was deleted or replaced");
    }
    if (latest != config) {
      config = latest;
      customFolds = new CustomFoldGuess(latest.configuration());
    }
    if (!next.equals(plan)) {
      plan = next;
      mapper = new RecordMapper(plan.entry(), context.settings().registry());
      restUntil = now();
    }
    return current && !plan.entry().paused() && now() >= restUntil;
  }

  private int room() {
    IntakeWatch intake = context.intake();
    int room =
        intake.isAnyShardAway() ? 0 : pace.room(intake::routed, intake.isAnyShardBehind(), now());
    if (room > 0) {
      intakeSeenAt = now();
    } else if (now() - intakeSeenAt > STALLED_MS) {
      throw new SheafException(
          "it waits for the service, which has had a shard or a router stopped for a minute");
    }
    return room;
  }

  /** After a rest the first record goes at once. Those of a steady stream share transactions. */
  private void gather(int room) {
    long began = now();
    while (batch.bytes() < room && now() - began < GATHER_MS) {
      ConsumerRecord<byte[], byte[]> record = reader.next();
      if (record == null) {
        reader.poll(Duration.ofMillis(Math.max(0, wroteAt + GATHER_MS - now())), true);
        if (reader.next() == null || !follow()) {
          return;
        }
      } else if (map(record)) {
        reader.take();
      } else {
        return;
      }
    }
  }

  /** False if the record must be tried again. */
  private boolean map(ConsumerRecord<byte[], byte[]> record) {
    try {
      batch.add(record.partition(), record.offset(), mapper.map(record), customFolds);
    } catch (RegistryFailure e) {
      health.fails(e.getMessage());
      restUntil = now() + REGISTRY_REST_MS;
      return false;
    } catch (Refusal refusal) {
      batch.reject(record.partition(), record.offset(), record.value(), refusal);
    } catch (RuntimeException | StackOverflowError e) {
      // One record never stops the rest, and is not lost either.
      Refusal refusal =
          new Refusal(
              Refusal.Kind.INVALID,
              "",
              "the service failed on this record: " + Attempt.describe(e));
      batch.reject(record.partition(), record.offset(), record.value(), refusal);
    }
    return true;
  }

  private void passOver(TopicPartition partition, long wanted, OffsetOutOfRangeException failure) {
    checkTopicIsTheSame();
    long next = reader.seekNearest(partition, wanted, failure);
    String cause =
        next > wanted
            ? "retention deleted offsets %d to %d of %s before they were read"
                .formatted(wanted, next - 1, partition)
            : "%s no longer reaches offset %d, so Kafka has lost records; the source goes on from %d"
                .formatted(partition, wanted, next);
    LOG.warn("Source {}: {}", plan.entry().name(), cause);
    context
        .notes()
        .put(
            SourceNotes.lossKey(plan.entry().name(), partition.topic()),
            new SourceNotes.Loss(plan.birth(), cause));
    batch.lose(partition.partition(), wanted, next, cause);
    commit();
    context.meters().missed(plan.entry().name(), Math.max(0, next - wanted));
  }

  private void commit() {
    SourceBatch done = batch;
    boolean tookRecords = !done.positions().isEmpty();
    reader.movedOn().forEach(done::moveTo);
    if (done.positions().isEmpty()) {
      return;
    }
    batch = newBatch();
    // A consumer goes on at its old offsets in a topic that was made again, and would skip records.
    checkTopicIsTheSame();
    if (done.bytes() == 0) {
      reader.commit(done.positions());
    } else {
      writer
          .write(done, reader.offsets(done.positions()), reader.member())
          .forEach(written -> pace.wrote(written, now()));
    }
    wroteAt = now();
    reader.committed(done.positions());
    context.meters().took(plan.entry().name(), done.skipped(), done.rejected());
    if (tookRecords && now() >= restUntil) {
      health.works();
    }
  }

  private void checkTopicIsTheSame() {
    lookedAt = now();
    if (!topic.id().equals(reading.topicId())) {
      LOG.warn(
          "Source {}: topic {} was deleted, with any records that were unread. A new one is read from its beginning",
          plan.entry().name(),
          plan.entry().topic());
      throw new Superseded("its topic was deleted");
    }
  }

  private SourceBatch newBatch() {
    return new SourceBatch(plan.entry().name(), plan.entry().topic());
  }

  private static long now() {
    return TimeUnit.NANOSECONDS.toMillis(System.nanoTime());
  }
}
