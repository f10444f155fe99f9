package dev.sheaf.proof.sim;

import dev.sheaf.engine.internal.stage.Stage;
import java.util.ArrayList;
import java.util.List;

/** One stage with its inputs and its store. It outlives the instances that run it. */
final class Task {
  final List<Partition> inputs;
  final UndoStore store = new UndoStore();

  /** The same writes, with no journal beneath them. */
  final UndoStore written = new UndoStore();

  /** Null while no instance runs it. */
  Stage stage;

  List<Partition.Reader> readers = List.of();

  /** Called after each commit that changed the store. */
  final List<Runnable> onChange = new ArrayList<>();

  int starts;

  private final Factory factory;

  interface Factory {
    Stage create(Task task, SimulatedInstance instance, long now);
  }

  Task(List<Partition> inputs, Factory factory) {
    this.inputs = inputs;
    this.factory = factory;
  }

  void start(SimulatedInstance instance, Alarm alarm, long now) {
    starts++;
    stage = factory.create(this, instance, now);
    readers = inputs.stream().map(input -> input.read(alarm)).toList();
  }

  void commit() {
    readers.forEach(Partition.Reader::commit);
    if (store.commit() | written.commit()) {
      onChange.forEach(Runnable::run);
    }
  }

  /** Loses all since the last commit. */
  void stop() {
    stage = null;
    store.rollBack();
    written.rollBack();
  }
}
