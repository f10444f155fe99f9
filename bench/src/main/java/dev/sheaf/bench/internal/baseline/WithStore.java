package dev.sheaf.bench.internal.baseline;

import java.util.Set;
import java.util.function.Supplier;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.ProcessorSupplier;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.StoreBuilder;
import org.apache.kafka.streams.state.Stores;

/** Makes processors that keep their batches in a cached RocksDB store. */
record WithStore(Supplier<Processor<byte[], byte[], byte[], byte[]>> processors)
    implements ProcessorSupplier<byte[], byte[], byte[], byte[]> {
  private static final String NAME = "batches";

  static KeyValueStore<Bytes, byte[]> of(ProcessorContext<?, ?> context) {
    return context.getStateStore(NAME);
  }

  @Override
  public Processor<byte[], byte[], byte[], byte[]> get() {
    return processors.get();
  }

  @Override
  public Set<StoreBuilder<?>> stores() {
    return Set.of(
        Stores.keyValueStoreBuilder(
                Stores.persistentKeyValueStore(NAME), Serdes.Bytes(), Serdes.ByteArray())
            .withCachingEnabled());
  }
}
