package dev.sheaf.bench.internal.baseline;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.kstream.KStream;
import org.apache.kafka.streams.processor.PunctuationType;
import org.apache.kafka.streams.processor.api.ContextualProcessor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.state.KeyValueStore;

/**
 * The aggregate that a good Streams engineer would write for one payload. One streaming pass cuts
 * out the key and the item, and only those are repartitioned. The item's bytes are appended in a
 * cached RocksDB store, and a batch is emitted when it is full or a second old. It has no tenants,
 * traces, leases or retries to pay for.
 */
@SuppressWarnings("JavaLangClash") // Streams' own name for a record.
final class AppendFold extends ContextualProcessor<byte[], byte[], byte[], byte[]> {
  private static final JsonFactory JSON = new JsonFactory();
  private static final long DELAY_MS = 1_000;
  private static final byte[] END = {']', '}'};

  /** When each open batch is due, the earliest first. */
  private final Map<Bytes, Long> dueAt = new LinkedHashMap<>();

  private final int limit;

  private AppendFold(int limit) {
    this.limit = limit;
  }

  /** The list must be the payload's last field, so that all before it is the key. */
  static KStream<byte[], byte[]> apply(KStream<byte[], byte[]> enqueues, String list, int limit) {
    return enqueues
        .map((none, text) -> cut(text, list))
        .repartition()
        .process(new WithStore(() -> new AppendFold(limit)));
  }

  @Override
  public void init(ProcessorContext<byte[], byte[]> context) {
    super.init(context);
    try (KeyValueIterator<Bytes, byte[]> open = batches().all()) {
      open.forEachRemaining(batch -> dueAt.put(batch.key, context.currentSystemTimeMs()));
    }
    context.schedule(Duration.ofMillis(20), PunctuationType.WALL_CLOCK_TIME, this::emitDue);
  }

  /** A stored batch is its count, and then its items with a comma before each. */
  @Override
  public void process(Record<byte[], byte[]> record) {
    Bytes key = Bytes.wrap(record.key());
    long now = context().currentSystemTimeMs();
    byte[] before =
        dueAt.putIfAbsent(key, now + DELAY_MS) == null
            ? new byte[Integer.BYTES]
            : batches().get(key);
    ByteBuffer batch = ByteBuffer.allocate(before.length + 1 + record.value().length);
    int count = batch.put(before).put((byte) ',').put(record.value()).getInt(0) + 1;
    if (count < limit) {
      batches().put(key, batch.putInt(0, count).array());
    } else {
      emit(key, batch.array(), now);
    }
  }

  private void emitDue(long now) {
    dueAt.entrySet().stream()
        .takeWhile(batch -> batch.getValue() <= now)
        .map(Map.Entry::getKey)
        .toList()
        .forEach(key -> emit(key, batches().get(key), now));
  }

  private void emit(Bytes key, byte[] batch, long now) {
    int from = Integer.BYTES + 1;
    ByteBuffer payload = ByteBuffer.allocate(key.get().length + batch.length - from + END.length);
    payload.put(key.get()).put(batch, from, batch.length - from).put(END);
    context().forward(new Record<>(key.get(), payload.array(), now));
    batches().put(key, null);
    dueAt.remove(key);
  }

  private KeyValueStore<Bytes, byte[]> batches() {
    return WithStore.of(context());
  }

  /** The payload's text up to its list, and the text in that. */
  private static KeyValue<byte[], byte[]> cut(byte[] text, String list) {
    try (JsonParser parser = JSON.createParser(text)) {
      parser.nextToken();
      int payload = enter(parser, "payload");
      int items = enter(parser, list) + 1;
      int end = (int) parser.skipChildren().currentTokenLocation().getByteOffset();
      return KeyValue.pair(
          Arrays.copyOfRange(text, payload, items), Arrays.copyOfRange(text, items, end));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static int enter(JsonParser parser, String field) throws IOException {
    while (parser.nextValue() != JsonToken.END_OBJECT) {
      if (field.equals(parser.currentName())) {
        return (int) parser.currentTokenLocation().getByteOffset();
      }
      parser.skipChildren();
    }
    throw new IOException("an enqueue has no " + field);
  }
}
