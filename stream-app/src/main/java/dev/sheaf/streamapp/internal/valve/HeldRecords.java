package dev.sheaf.streamapp.internal.valve;

import dev.sheaf.protocol.internal.wire.Caller;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.header.Header;

/** The records of one partition that have been fetched, and not yet given to Streams. */
final class HeldRecords {
  private static final long RECORD_OVERHEAD_BYTES = 200;

  private final ArrayDeque<ConsumerRecord<byte[], byte[]>> records = new ArrayDeque<>();
  private OffsetAndMetadata end;
  private long bytes;
  private int awaited;

  HeldRecords(OffsetAndMetadata end) {
    this.end = end;
  }

  /**
   * Adds what a poll gave, which ended before {@code next}. If it stops at {@code mostBytes} it
   * returns false, and the rest must be fetched again from {@link #end}.
   */
  boolean add(
      List<ConsumerRecord<byte[], byte[]>> fetched, OffsetAndMetadata next, long mostBytes) {
    for (ConsumerRecord<byte[], byte[]> record : fetched) {
      if (bytes >= mostBytes) {
        end = placeOf(record);
        return false;
      }
      records.add(record);
      bytes += bytesOf(record);
      awaited += hasCaller(record) ? 1 : 0;
    }
    end = next;
    return true;
  }

  List<ConsumerRecord<byte[], byte[]>> take(int count) {
    List<ConsumerRecord<byte[], byte[]>> taken = new ArrayList<>(count);
    while (taken.size() < count) {
      ConsumerRecord<byte[], byte[]> record = records.remove();
      bytes -= bytesOf(record);
      awaited -= awaited > 0 && hasCaller(record) ? 1 : 0;
      taken.add(record);
    }
    return taken;
  }

  /** Where reading would go on, were these records forgotten. Streams commits this offset. */
  OffsetAndMetadata start() {
    return records.isEmpty() ? end : placeOf(records.element());
  }

  OffsetAndMetadata end() {
    return end;
  }

  int count() {
    return records.size();
  }

  long bytes() {
    return bytes;
  }

  /** Whether the sender of one waits for a receipt. */
  boolean isAwaited() {
    return awaited > 0;
  }

  private static boolean hasCaller(ConsumerRecord<byte[], byte[]> record) {
    return record.headers().lastHeader(Caller.HEADER) != null;
  }

  private static OffsetAndMetadata placeOf(ConsumerRecord<byte[], byte[]> record) {
    return new OffsetAndMetadata(record.offset(), record.leaderEpoch(), "");
  }

  private static long bytesOf(ConsumerRecord<byte[], byte[]> record) {
    long size = RECORD_OVERHEAD_BYTES + record.serializedKeySize() + record.serializedValueSize();
    for (Header header : record.headers()) {
      size += RECORD_OVERHEAD_BYTES + (header.value() == null ? 0L : header.value().length);
    }
    return size;
  }
}
