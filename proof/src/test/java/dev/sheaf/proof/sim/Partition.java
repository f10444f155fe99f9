package dev.sheaf.proof.sim;

import dev.sheaf.engine.internal.stage.Input;
import dev.sheaf.protocol.internal.wire.Caller;
import java.util.ArrayList;
import java.util.List;

/** One partition, as a {@code read_committed} consumer sees it. */
final class Partition {
  /** One record. Until its transaction ends, it holds up all that follow it. */
  static final class Entry {
    final Partition partition;
    final Input input;
    long visibleAt = Long.MAX_VALUE;
    boolean aborted;

    private Entry(Partition partition, Input input) {
      this.partition = partition;
      this.input = input;
    }
  }

  /** A consumer's place. A new one starts from the committed offset. */
  final class Reader {
    private final Alarm alarm;
    private int position = committed;

    private Reader(Alarm alarm) {
      this.alarm = alarm;
    }

    /** The next record, or null if there is none yet. The alarm rings when there may be. */
    Input poll(long now) {
      while (position < entries.size()) {
        Entry entry = entries.get(position);
        long at = Math.max(entry.visibleAt, delayedUntil);
        if (at > now) {
          alarm.wakeBy(at);
          return null;
        }
        position++;
        if (!entry.aborted) {
          return entry.input;
        }
      }
      return null;
    }

    void commit() {
      committed = position;
    }
  }

  final String topic;
  final int number;
  int committed;
  long delayedUntil;

  private final List<Entry> entries = new ArrayList<>();
  private Reader reader;

  Partition(String topic, int number) {
    this.topic = topic;
    this.number = number;
  }

  Reader read(Alarm alarm) {
    reader = new Reader(alarm);
    return reader;
  }

  Entry append(byte[] value, long timestamp, Caller caller) {
    Entry entry =
        new Entry(this, new Input(topic, number, entries.size(), timestamp, value, caller));
    entries.add(entry);
    return entry;
  }

  void settle(Entry entry, long visibleAt, boolean aborted) {
    entry.visibleAt = visibleAt;
    entry.aborted = aborted;
    if (reader != null) {
      reader.alarm.wakeBy(visibleAt);
    }
  }

  /** Whether the committed offset is past every record that was not aborted. */
  boolean isConsumed() {
    return entries.subList(committed, entries.size()).stream().allMatch(entry -> entry.aborted);
  }
}
