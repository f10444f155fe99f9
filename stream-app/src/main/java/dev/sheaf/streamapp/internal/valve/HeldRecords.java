package dev.sheaf.streamapp.internal.valve;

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
    }
    end = next;
    return true;
  }

  List<ConsumerRecord<byte[], byte[]>> take(int count) {
    List<ConsumerRecord<byte[], byte[]>> taken = new ArrayList<>(count);
    while (taken.size() < count) {
      ConsumerRecord<byte[], byte[]> record = records.remove();
      bytes -= bytesOf(record);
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
