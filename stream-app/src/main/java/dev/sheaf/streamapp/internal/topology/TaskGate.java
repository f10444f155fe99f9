package dev.sheaf.streamapp.internal.topology;

import dev.sheaf.client.SheafException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.internals.ProcessorContextImpl;
import org.apache.kafka.streams.processor.internals.StreamTask;
import org.jspecify.annotations.Nullable;

/**
 * Stops Streams from giving one task more records, so that {@link Turns} can end its turn. Streams
 * has no public way to do that. But it skips a task whose private flag says that a commit is
 * pending, so this sets that flag by reflection. {@link Turns} clears it before each commit.
 */
final class TaskGate implements Turns.Gate, CommitPace.Inbox {
  private final StreamTask task;
  private final VarHandle waitsForCommit;

  /**
   * Fails at once if an upgrade of Streams has changed these fields, or no longer heeds the flag.
   */
  TaskGate(ProcessorContext<?, ?> context) {
    try {
      task =
          (StreamTask)
              field(ProcessorContextImpl.class, "streamTask", StreamTask.class).get(context);
      waitsForCommit = field(StreamTask.class, "hasPendingTxCommit", boolean.class);
    } catch (ReflectiveOperationException e) {
      throw otherStreams("its tasks have other fields", e);
    }
    setShut(true);
    boolean heeded = !task.isProcessable(System.currentTimeMillis());
    setShut(false);
    if (!heeded) {
      throw otherStreams("it does not let a task end its turn", null);
    }
  }

  static SheafException otherStreams(String symptom, @Nullable Throwable cause) {
    return new SheafException(
        "this is not the Kafka Streams that Sheaf was built for: " + symptom, cause);
  }

  /** To be called at each record. Throws if Streams has ignored the flag. */
  void checkOpen() {
    if ((boolean) waitsForCommit.get(task)) {
      throw otherStreams("it gave a record to a task whose turn had ended", null);
    }
  }

  /** Whether a commit that the task has asked for is still to come. */
  boolean awaitsCommit() {
    return task.commitRequested();
  }

  @Override
  public void setShut(boolean shut) {
    waitsForCommit.set(task, shut);
  }

  @Override
  public boolean hasRecords() {
    return task.hasRecordsQueued();
  }

  private static VarHandle field(Class<?> owner, String name, Class<?> type)
      throws ReflectiveOperationException {
    return MethodHandles.privateLookupIn(owner, MethodHandles.lookup())
        .findVarHandle(owner, name, type);
  }
}
