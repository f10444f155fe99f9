package dev.sheaf.streamapp.internal.topology;

import static java.util.Objects.requireNonNull;

import dev.sheaf.engine.internal.shard.StaleCopyException;
import dev.sheaf.engine.internal.stage.InfrastructureException;
import dev.sheaf.engine.internal.stage.Input;
import dev.sheaf.engine.internal.stage.Origins;
import dev.sheaf.engine.internal.stage.Outlet;
import dev.sheaf.engine.internal.stage.Stage;
import dev.sheaf.protocol.internal.config.Configuration;
import dev.sheaf.protocol.internal.wire.Caller;
import dev.sheaf.streamapp.internal.topics.ConfigCopy;
import dev.sheaf.streamapp.internal.topics.Destinations;
import dev.sheaf.streamapp.internal.topics.FoldProgress;
import dev.sheaf.streamapp.internal.topics.TraceHeader;
import dev.sheaf.streamapp.internal.valve.Inlet;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.streams.errors.TaskCorruptedException;
import org.apache.kafka.streams.processor.Cancellable;
import org.apache.kafka.streams.processor.PunctuationType;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.processor.api.RecordMetadata;
import org.jspecify.annotations.Nullable;

/** Runs one {@link Stage} as a Streams task: feeds it records and ticks, and asks for commits. */
@SuppressWarnings("JavaLangClash") // Streams' own name for a record.
final class StageProcessor implements Processor<byte[], byte[], Address, byte[]> {
  /** Makes the stage for a task. */
  interface Factory {
    Stage create(ProcessorContext<Address, byte[]> context, Outlet outlet, long now);
  }

  private final String hookName;
  private final Map<String, Inlet.Kind> inputs;
  private final Factory factory;
  private final Destinations destinations;
  private final FoldProgress progress;
  private final ConfigCopy config;
  private final Tasks tasks;
  private @Nullable Running running;

  StageProcessor(
      String hookName,
      Map<String, Inlet.Kind> inputs,
      Factory factory,
      Destinations destinations,
      FoldProgress progress,
      ConfigCopy config,
      Tasks tasks) {
    this.hookName = hookName;
    this.inputs = inputs;
    this.factory = factory;
    this.destinations = destinations;
    this.progress = progress;
    this.config = config;
    this.tasks = tasks;
  }

  /** Streams calls this after an aborted transaction too, so the stage forgets what it held. */
  @Override
  public void init(ProcessorContext<Address, byte[]> context) {
    close();
    StageFailures.translate(() -> running = new Running(context));
  }

  @Override
  public void process(Record<byte[], byte[]> record) {
    StageFailures.translate(() -> requireNonNull(running).process(record));
  }

  @Override
  public void close() {
    if (running != null) {
      running.close();
      running = null;
    }
  }

  /** The stage and its ties to the stream thread, from one {@code init} until it is closed. */
  private final class Running implements Outlet {
    private final ProcessorContext<Address, byte[]> context;
    private final ThreadSchedule thread = ThreadSchedule.ofThisThread();
    private final Map<String, Inlet> inlets = new HashMap<>();
    private final TaskGate gate;
    private final Stage stage;
    private final CommitHook hook;
    private final Tasks.Task task;
    private final Cancellable ticks;
    private boolean commitWanted;

    Running(ProcessorContext<Address, byte[]> context) {
      this.context = context;
      thread.checkValve();
      gate = new TaskGate(context);
      stage = factory.create(context, this, System.currentTimeMillis());
      hook = context.getStateStore(hookName);
      hook.register(context, () -> StageFailures.translate(this::beforeCommit));
      ticks =
          context.schedule(
              StreamsSettings.TICK,
              PunctuationType.WALL_CLOCK_TIME,
              unused -> StageFailures.translate(this::tick));
      task = tasks.add();
      thread.hooks.add(hook);
      thread.turns.add(gate);
      thread.pace.add(gate);
      inputs.forEach((topic, kind) -> inlets.put(topic, new Inlet(kind, () -> wantsRecords(kind))));
      inlets.forEach((topic, inlet) -> thread.valve.add(partitionOf(topic), inlet));
    }

    void close() {
      hook.unregister();
      ticks.cancel();
      tasks.remove(task);
      thread.hooks.remove(hook);
      thread.turns.remove(gate);
      thread.pace.remove(gate);
      thread.ticks.remove(this);
      inlets.keySet().forEach(topic -> thread.valve.remove(partitionOf(topic)));
      stage.close();
    }

    void process(Record<byte[], byte[]> record) {
      gate.checkOpen();
      RecordMetadata source = context.recordMetadata().orElseThrow();
      Header header = record.headers().lastHeader(Caller.HEADER);
      Caller caller = header == null ? null : Caller.fromHeader(header.value());
      Header origins = record.headers().lastHeader(Origins.HEADER);
      Inlet inlet = requireNonNull(inlets.get(source.topic()));
      long now = System.currentTimeMillis();
      long began = System.nanoTime();
      stage.receive(
          new Input(
              source.topic(),
              source.partition(),
              source.offset(),
              record.timestamp(),
              record.value(),
              caller,
              origins == null ? null : Origins.fromHeader(origins.value()),
              TraceHeader.of(record.headers())),
          now);

      long nanos = System.nanoTime() - began;
      inlet.spent(nanos);
      long after = now + TimeUnit.NANOSECONDS.toMillis(nanos);
      thread.pace.processed(record.timestamp(), now, after);
      if (inlet.kind == Inlet.Kind.ENQUEUE) {
        thread.pace.routed(record.timestamp(), now);
      }
      thread.turns.processed(gate, now, after);
      commitWanted |= stage.wantsCommitAfterInput();
      // If the next tick is not yet due, Streams would first wait in a poll.
      if (commitWanted && !gate.hasRecords() && thread.pace.isCaughtUp(after)) {
        commitAll();
      }
    }

    /** Stamped with the wall clock, never the input's time: retention reads this timestamp. */
    @Override
    public void send(String topic, int partition, byte @Nullable [] key, byte @Nullable [] value) {
      try {
        context.forward(
            new Record<>(new Address(topic, partition, key), value, System.currentTimeMillis()));
      } catch (RuntimeException e) {
        throw new InfrastructureException(e);
      }
    }

    @Override
    public boolean exists(String topic, int partition) {
      return destinations.exists(topic, partition);
    }

    @Override
    public Configuration configuration() {
      return config.configuration();
    }

    @Override
    public long foldedUpTo() {
      return progress.foldedUpTo();
    }

    @Override
    public void needMailboxes(String pool, int workers) {
      destinations.needMailboxes(pool, workers);
    }

    private boolean wantsRecords(Inlet.Kind kind) {
      return hook.isProven()
          && stage.isStarted()
          && !gate.hasRecords()
          && (kind != Inlet.Kind.ENQUEUE || config.allowsRouting());
    }

    private TopicPartition partitionOf(String topic) {
      return new TopicPartition(topic, context.taskId().partition());
    }

    private void tick() {
      thread.turns.endRound();
      if (!gate.awaitsCommit()) {
        hook.checkCalled();
      }
      long now = System.currentTimeMillis();
      if (!hook.isProven()) {
        askForCommit();
        return;
      }
      if (thread.ticks.allows(this)) {
        tickStage(now);
      }
      task.ticked(stage, now);

      // After a long lap the thread must poll first. A commit would let the tasks take records
      // again, so it has to wait.
      if (!thread.endLapIfLong() && thread.pace.allowsCommit(now) && commitWanted) {
        commitAll();
      }
    }

    /** Streams waits for Kafka after each task's hook. If all write now, they share one wait. */
    private void commitAll() {
      thread.hooks.forEach(CommitHook::run);
      askForCommit();
    }

    private void tickStage(long now) {
      long began = System.nanoTime();
      try {
        commitWanted |= stage.tick(now);
      } catch (StaleCopyException e) {
        // Streams then wipes the task's directory, and restores it from the changelog.
        throw new TaskCorruptedException(Set.of(context.taskId()));
      }
      thread.ticks.ticked(this, System.nanoTime() - began);
    }

    private void askForCommit() {
      hook.expectCall();
      context.commit();
    }

    private void beforeCommit() {
      thread.turns.endRound();
      stage.beforeCommit(System.currentTimeMillis());
      thread.pace.committing();
      commitWanted = false;
    }
  }
}
