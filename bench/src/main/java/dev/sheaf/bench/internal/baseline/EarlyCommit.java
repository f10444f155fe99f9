package dev.sheaf.bench.internal.baseline;

import dev.sheaf.streamapp.internal.topology.StreamsSettings;
import org.apache.kafka.streams.processor.PunctuationType;
import org.apache.kafka.streams.processor.api.ContextualProcessor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;

/** Passes records on, and asks for a commit at the next tick, as Sheaf's stages do. */
@SuppressWarnings("JavaLangClash") // Streams' own name for a record.
final class EarlyCommit extends ContextualProcessor<byte[], byte[], byte[], byte[]> {
  private boolean uncommitted;

  @Override
  public void init(ProcessorContext<byte[], byte[]> context) {
    super.init(context);
    context.schedule(
        StreamsSettings.TICK,
        PunctuationType.WALL_CLOCK_TIME,
        now -> {
          if (uncommitted) {
            uncommitted = false;
            context.commit();
          }
        });
  }

  @Override
  public void process(Record<byte[], byte[]> record) {
    context().forward(record);
    uncommitted = true;
  }
}
