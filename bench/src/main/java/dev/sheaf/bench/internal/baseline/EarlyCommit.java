package dev.sheaf.bench.internal.baseline;

import org.apache.kafka.streams.processor.api.ContextualProcessor;
import org.apache.kafka.streams.processor.api.Record;

/** Passes each record on, and asks for a commit at once, as an idle stage of Sheaf does. */
@SuppressWarnings("JavaLangClash") // Streams' own name for a record.
final class EarlyCommit extends ContextualProcessor<byte[], byte[], byte[], byte[]> {
  @Override
  public void process(Record<byte[], byte[]> record) {
    context().forward(record);
    context().commit();
  }
}
