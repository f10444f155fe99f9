package dev.sheaf.streamapp.internal.source;

import dev.sheaf.engine.internal.route.Rejections;
import dev.sheaf.engine.internal.stage.Origin;
import dev.sheaf.engine.internal.stage.Origins;
import dev.sheaf.protocol.internal.enqueue.Limits;
import dev.sheaf.protocol.internal.enqueue.RecordSplitter;
import dev.sheaf.protocol.internal.enqueue.Refusal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What one transaction of a source writes: enqueues, packed into arrays as a client packs them;
 * rejections; and how far each partition is then read.
 */
final class SourceBatch {
  /** One record for the enqueue topic. All its enqueues are from one partition. */
  record Packed(Origins origins, byte[] value) {}

  private static final class Open {
    final List<byte[]> enqueues = new ArrayList<>();
    final List<Long> offsets = new ArrayList<>();
    int bytes = 1;
    int customFolds;
    boolean continued;

    boolean hasRoomFor(byte[] enqueue) {
      return enqueues.size() < Limits.ENQUEUES_IN_RECORD
          && customFolds < Limits.FULL_DRY_RUNS_IN_RECORD
          && bytes + enqueue.length + 1 <= Limits.PACKED_RECORD_BYTES;
    }
  }

  private final String source;
  private final String topic;
  private final Map<Integer, Open> open = new TreeMap<>();
  private final List<Packed> packed = new ArrayList<>();
  private final List<byte[]> rejections = new ArrayList<>();
  private final Map<Integer, Long> positions = new HashMap<>();
  private long bytes;
  private int skipped;
  private int rejected;

  SourceBatch(String source, String topic) {
    this.source = source;
    this.topic = topic;
  }

  /** Takes a record's enqueues. With none, the record is skipped. */
  void add(int partition, long offset, List<byte[]> enqueues, Predicate<byte[]> isCustomFold) {
    boolean first = true;
    for (byte[] enqueue : enqueues) {
      Open record = open.get(partition);
      if (record == null || !record.hasRoomFor(enqueue)) {
        pack(partition);
        record = new Open();
        record.continued = !first;
        open.put(partition, record);
      }
      record.enqueues.add(enqueue);
      record.offsets.add(offset);
      record.bytes += enqueue.length + 1;
      record.customFolds += isCustomFold.test(enqueue) ? 1 : 0;
      bytes += enqueue.length;
      first = false;
    }
    skipped += enqueues.isEmpty() ? 1 : 0;
    moveTo(partition, offset + 1);
  }

  /** For a record that gave no enqueue. Its value stands in the enqueue's place. */
  void reject(int partition, long offset, byte @Nullable [] value, Refusal refusal) {
    addRejection(partition, offset, value == null ? new byte[0] : value, refusal);
    rejected++;
    moveTo(partition, offset + 1);
  }

  /** Passes over offsets that Kafka has deleted, and says so among the rejections. */
  void lose(int partition, long from, long to, String cause) {
    addRejection(partition, from, new byte[0], new Refusal(Refusal.Kind.INVALID, "", cause));
    moveTo(partition, to);
  }

  void moveTo(int partition, long next) {
    positions.put(partition, next);
  }

  /** Ends the open records, so call it last. Those of one partition are in order. */
  List<Packed> packed() {
    List.copyOf(open.keySet()).forEach(this::pack);
    return packed;
  }

  List<byte[]> rejections() {
    return rejections;
  }

  /** By partition, the offset of the next record to take. */
  Map<Integer, Long> positions() {
    return positions;
  }

  /** Of its enqueues and rejections. */
  long bytes() {
    return bytes;
  }

  int skipped() {
    return skipped;
  }

  int rejected() {
    return rejected;
  }

  private void addRejection(int partition, long offset, byte[] text, Refusal refusal) {
    byte[] record = Rejections.record(new Origin(source, topic, partition, offset), text, refusal);
    rejections.add(record);
    bytes += record.length;
  }

  private void pack(int partition) {
    Open record = open.remove(partition);
    if (record != null) {
      packed.add(
          new Packed(
              new Origins(source, topic, partition, record.offsets, record.continued),
              RecordSplitter.join(record.enqueues)));
    }
  }
}
