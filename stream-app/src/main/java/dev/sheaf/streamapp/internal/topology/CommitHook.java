package dev.sheaf.streamapp.internal.topology;

import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.streams.processor.StateStore;
import org.apache.kafka.streams.processor.StateStoreContext;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.internals.InternalProcessorContext;
import org.apache.kafka.streams.processor.internals.ProcessorNode;
import org.apache.kafka.streams.processor.internals.ProcessorRecordContext;
import org.apache.kafka.streams.state.StoreBuilder;
import org.apache.kafka.streams.state.internals.AbstractStoreBuilder;
import org.apache.kafka.streams.state.internals.CacheFlushListener;
import org.apache.kafka.streams.state.internals.CachedStateStore;

/**
 * Runs a processor's code just before each commit of its task, inside the transaction.
 *
 * <p>Streams has no public way to do that. It does flush every caching store at that point, so this
 * poses as one. Only this class and {@link TaskGate} use Streams' internals; if an upgrade changes
 * them, a task fails before it takes any input, and so does {@code StreamsInternalsTest}.
 */
final class CommitHook implements StateStore, CachedStateStore<Void, Void> {
  private final String name;
  private Runnable action = () -> {};
  private boolean open;
  private boolean proven;
  private boolean expected;

  private CommitHook(String name) {
    this.name = name;
  }

  static StoreBuilder<CommitHook> builder(String name) {
    return new AbstractStoreBuilder<Void, Void, CommitHook>(name, null, null, Time.SYSTEM) {
      @Override
      public CommitHook build() {
        return new CommitHook(name);
      }
    }.withLoggingDisabled();
  }

  /** To be called from the processor's {@code init}. The action may forward and write to stores. */
  void register(ProcessorContext<?, ?> processorContext, Runnable beforeCommit) {
    InternalProcessorContext<?, ?> context = (InternalProcessorContext<?, ?>) processorContext;
    ProcessorNode<?, ?, ?, ?> node = context.currentNode();
    action =
        () -> {
          ProcessorNode<?, ?, ?, ?> outerNode = context.currentNode();
          ProcessorRecordContext outerRecord = context.recordContext();
          context.setCurrentNode(node);
          context.setRecordContext(
              new ProcessorRecordContext(
                  System.currentTimeMillis(), -1, -1, null, new RecordHeaders()));
          try {
            beforeCommit.run();
          } finally {
            context.setCurrentNode(outerNode);
            context.setRecordContext(outerRecord);
          }
        };
  }

  void unregister() {
    action = () -> {};
    expected = false;
  }

  /** Runs the action now, without waiting for Streams to call it. */
  void run() {
    action.run();
  }

  /** To be called when the task asks for a commit. */
  void expectCall() {
    expected = true;
  }

  /** Throws if Streams skipped the hook. To be called when no requested commit is outstanding. */
  void checkCalled() {
    if (expected) {
      throw TaskGate.otherStreams("it commits without calling Sheaf first", null);
    }
  }

  /**
   * Whether Streams has called this hook at least once. Until that shows that the hook works, the
   * task must take no input: its offsets could be committed without the writes that it holds back.
   */
  boolean isProven() {
    return proven;
  }

  @Override
  public void flushCache() {
    proven = true;
    expected = false;
    action.run();
  }

  @Override
  public void clearCache() {}

  @Override
  public boolean setFlushListener(CacheFlushListener<Void, Void> listener, boolean sendOldValues) {
    return false;
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public void init(StateStoreContext context, StateStore root) {
    context.register(root, (key, value) -> {});
    open = true;
  }

  @Override
  public void close() {
    unregister();
    open = false;
  }

  @Override
  public boolean persistent() {
    return false;
  }

  @Override
  public boolean isOpen() {
    return open;
  }
}
