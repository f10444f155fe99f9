package dev.sheaf.client.internal.send;

import static java.util.Objects.requireNonNull;

import dev.sheaf.client.internal.kafka.Threads;
import dev.sheaf.protocol.internal.enqueue.Limits;
import dev.sheaf.protocol.internal.enqueue.RecordSplitter;
import dev.sheaf.protocol.internal.wire.Answer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Packs enqueues into Kafka records, as JSON arrays, with one unsent record for each partition. A
 * record is sent when it is full by count or bytes, or when its first enqueue has waited for {@code
 * linger}. Records are sent in the order of their enqueues. While the sink blocks, so does every
 * caller, which keeps a slow Kafka from filling the heap.
 */
final class Packer implements AutoCloseable {
  static final int RECORD_BYTES = Limits.PACKED_RECORD_BYTES;

  /** One enqueue in a record. {@code receipt} is null if no one wants it. */
  record Entry(
      byte[] json,
      boolean customFold,
      CompletableFuture<Void> stored,
      @Nullable CompletableFuture<Answer> receipt) {
    Entry with(byte[] otherJson) {
      return new Entry(otherJson, customFold, stored, receipt);
    }
  }

  /** Takes a finished record. Called under the packer's lock; it must not throw. */
  interface Sink {
    void send(int partition, byte[] record, List<Entry> entries);
  }

  private static final class Open {
    final List<Entry> entries = new ArrayList<>();
    int bytes = 1;
    int customFolds;

    boolean hasRoomFor(List<Entry> more) {
      long folds = more.stream().filter(Entry::customFold).count();
      return entries.size() + more.size() <= Limits.ENQUEUES_IN_RECORD
          && bytes + more.stream().mapToLong(entry -> entry.json.length + 1).sum() <= RECORD_BYTES
          && customFolds + folds <= Limits.FULL_DRY_RUNS_IN_RECORD;
    }
  }

  private final Sink sink;
  private final Duration linger;
  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(Threads.named("packer"));
  private final Map<Integer, Open> open = new LinkedHashMap<>();
  private boolean timerSet;

  Packer(Sink sink, Duration linger) {
    this.sink = sink;
    this.linger = linger;
  }

  /** Whether so many enqueues go into one record, with so many bytes together. */
  static boolean fitOneRecord(int enqueues, long bytes, boolean customFolds) {
    return enqueues <= Limits.ENQUEUES_IN_RECORD
        && bytes + enqueues + 1 <= RECORD_BYTES
        && (!customFolds || enqueues <= Limits.FULL_DRY_RUNS_IN_RECORD);
  }

  /**
   * Entries that {@linkplain #fitOneRecord fit one record} go in one, so Kafka takes all or none.
   */
  @SuppressWarnings("FutureReturnValueIgnored") // A flush cannot fail: the sink reports per entry.
  synchronized void add(int partition, List<Entry> entries) {
    if (timer.isShutdown()) {
      throw new IllegalStateException("the client is closed");
    }
    Open record = open.get(partition);
    if (entries.size() > 1 && record != null && !record.hasRoomFor(entries)) {
      send(partition);
    }
    for (Entry entry : entries) {
      add(partition, entry);
    }
    if (!timerSet && !open.isEmpty()) {
      timerSet = true;
      timer.schedule(this::flush, linger.toNanos(), TimeUnit.NANOSECONDS);
    }
  }

  synchronized void flush() {
    timerSet = false;
    List.copyOf(open.keySet()).forEach(this::send);
  }

  @Override
  public synchronized void close() {
    flush();
    timer.shutdownNow();
  }

  private void add(int partition, Entry entry) {
    Open record = open.get(partition);
    if (record != null && record.bytes + entry.json.length + 1 > RECORD_BYTES) {
      send(partition);
    }
    record = open.computeIfAbsent(partition, unused -> new Open());
    record.entries.add(entry);
    record.bytes += entry.json.length + 1;
    record.customFolds += entry.customFold ? 1 : 0;
    if (record.entries.size() == Limits.ENQUEUES_IN_RECORD
        || record.bytes >= RECORD_BYTES
        || record.customFolds == Limits.FULL_DRY_RUNS_IN_RECORD) {
      send(partition);
    }
  }

  private void send(int partition) {
    Open record = requireNonNull(open.remove(partition));
    sink.send(
        partition,
        RecordSplitter.join(record.entries.stream().map(Entry::json).toList()),
        record.entries);
  }
}
