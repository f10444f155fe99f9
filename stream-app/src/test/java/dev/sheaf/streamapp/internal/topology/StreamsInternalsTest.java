package dev.sheaf.streamapp.internal.topology;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.engine.internal.stage.InfrastructureException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.TopologyTestDriver;
import org.apache.kafka.streams.errors.StreamsException;
import org.apache.kafka.streams.errors.TaskMigratedException;
import org.apache.kafka.streams.processor.api.ContextualProcessor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.junit.jupiter.api.Test;

/** What Sheaf needs of Streams beyond its public API. An upgrade that breaks it must fail here. */
class StreamsInternalsTest {
  private CommitHook hook;

  private static final class HoldsBack extends ContextualProcessor<String, String, String, String> {
    private final List<String> held = new ArrayList<>();

    @Override
    public void init(ProcessorContext<String, String> context) {
      CommitHook hook = context.getStateStore("hook");
      hook.register(
          context,
          () -> {
            held.forEach(value -> context.forward(new Record<>("key", value, 0)));
            held.clear();
          });
    }

    @Override
    public void process(Record<String, String> record) {
      held.add(record.value());
    }
  }

  @Test
  @SuppressWarnings({"deprecation", "removal"})
  void whatAProcessorHoldsBackLeavesWithTheCommitOfItsInput() {
    Topology topology =
        new Topology()
            .addSource("source", new StringDeserializer(), new StringDeserializer(), "in")
            .addProcessor("holder", HoldsBack::new, "source")
            .addStateStore(CommitHook.builder("hook"), "holder")
            .addSink("sink", "out", new StringSerializer(), new StringSerializer(), "holder");
    // The driver commits after each record, and on nothing else here.
    try (TopologyTestDriver driver = new TopologyTestDriver(topology)) {
      driver
          .createInputTopic("in", new StringSerializer(), new StringSerializer())
          .pipeInput("held");
      assertThat(
              driver
                  .createOutputTopic("out", new StringDeserializer(), new StringDeserializer())
                  .readValuesToList())
          .containsExactly("held");
    }
  }

  @Test
  void streamsClearsARequestForACommitOnlyAfterItHasCalledTheHook() {
    withTask(
        (context, pipe) -> {
          TaskGate gate = new TaskGate(context);
          hook.expectCall();
          context.commit();
          hook.run();
          assertThat(gate.awaitsCommit()).isTrue();
          assertThat(hook.isProven()).isFalse();
          assertThatThrownBy(hook::checkCalled)
              .hasMessageContaining("commits without calling Sheaf");

          pipe.run();
          assertThat(gate.awaitsCommit()).isFalse();
          assertThat(hook.isProven()).isTrue();
          hook.checkCalled();
        });
  }

  @Test
  void taskGetsNoRecordWhileItsGateIsShut() {
    withTask(
        (context, pipe) -> {
          TaskGate gate = new TaskGate(context);
          gate.setShut(true);
          pipe.run();
          assertThat(gate.hasRecords()).isTrue();
          assertThatThrownBy(gate::checkOpen).hasMessageContaining("whose turn had ended");

          gate.setShut(false);
          pipe.run();
          assertThat(gate.hasRecords()).isFalse();
          gate.checkOpen();
        });
  }

  @Test
  void timeoutOfAnyStepAbortsTheWholeTransaction() {
    TimeoutException timeout = new TimeoutException("late");
    for (RuntimeException thrown : List.of(timeout, new InfrastructureException(timeout))) {
      assertThatThrownBy(
              () ->
                  StageFailures.translate(
                      () -> {
                        throw thrown;
                      }))
          .isExactlyInstanceOf(StreamsException.class)
          .hasCause(timeout);
    }
    TaskMigratedException fenced = new TaskMigratedException("fenced");
    assertThatThrownBy(
            () ->
                StageFailures.translate(
                    () -> {
                      throw new InfrastructureException(fenced);
                    }))
        .isSameAs(fenced);
  }

  @SuppressWarnings({"deprecation", "removal"})
  private void withTask(BiConsumer<ProcessorContext<String, String>, Runnable> test) {
    List<ProcessorContext<String, String>> contexts = new ArrayList<>();
    Topology topology =
        new Topology()
            .addSource("source", new StringDeserializer(), new StringDeserializer(), "in")
            .addProcessor(
                "task",
                () ->
                    new ContextualProcessor<String, String, String, String>() {
                      @Override
                      public void init(ProcessorContext<String, String> context) {
                        contexts.add(context);
                        hook = context.getStateStore("hook");
                      }

                      @Override
                      public void process(Record<String, String> record) {}
                    },
                "source")
            .addStateStore(CommitHook.builder("hook"), "task");
    try (TopologyTestDriver driver = new TopologyTestDriver(topology)) {
      test.accept(
          contexts.get(0),
          () ->
              driver
                  .createInputTopic("in", new StringSerializer(), new StringSerializer())
                  .pipeInput("x"));
    }
  }
}
