package dev.sheaf.streamapp.internal.topology;

import dev.sheaf.engine.internal.stage.InfrastructureException;
import dev.sheaf.engine.internal.stage.Store;
import java.util.function.BiPredicate;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.state.KeyValueStore;
import org.jspecify.annotations.Nullable;

/** A shard's store in RocksDB, with its changelog. */
record StreamsStore(KeyValueStore<Bytes, byte[]> store) implements Store {
  @Override
  public byte @Nullable [] get(byte[] key) {
    try {
      return store.get(Bytes.wrap(key));
    } catch (RuntimeException e) {
      throw new InfrastructureException(e);
    }
  }

  @Override
  public void put(byte[] key, byte[] value) {
    write(key, value);
  }

  /** Not the store's {@code delete}, which first reads the old value. */
  @Override
  public void delete(byte[] key) {
    write(key, null);
  }

  /** Only Kafka's exceptions count as the disk's fault here. Others come from the visitor. */
  @Override
  public void scan(
      byte[] low, byte[] high, boolean descending, BiPredicate<byte[], byte[]> visitor) {
    try (KeyValueIterator<Bytes, byte[]> entries =
        descending
            ? store.reverseRange(Bytes.wrap(low), Bytes.wrap(high))
            : store.range(Bytes.wrap(low), Bytes.wrap(high))) {
      while (entries.hasNext()) {
        KeyValue<Bytes, byte[]> entry = entries.next();
        if (!visitor.test(entry.key.get(), entry.value)) {
          return;
        }
      }
    } catch (KafkaException e) {
      throw new InfrastructureException(e);
    }
  }

  private void write(byte[] key, byte @Nullable [] value) {
    try {
      store.put(Bytes.wrap(key), value);
    } catch (RuntimeException e) {
      throw new InfrastructureException(e);
    }
  }
}
