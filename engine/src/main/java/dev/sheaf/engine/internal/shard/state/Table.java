package dev.sheaf.engine.internal.shard.state;

import dev.sheaf.protocol.internal.wire.In;
import dev.sheaf.protocol.internal.wire.Out;
import dev.sheaf.protocol.internal.wire.Tagged;
import dev.sheaf.protocol.internal.wire.Versioned;
import java.nio.ByteBuffer;
import java.util.function.Function;

/**
 * The kinds of entry in a shard's one store. A key starts with its table's letter, and a value with
 * the format version. Numbers in keys have eight bytes, so that keys sort by them. Each comment
 * below gives the rest of the key, and after the colon what the entry holds.
 */
public enum Table {
  /** One entry: the shard's counters and its place in each partition of the enqueue topic. */
  COUNTERS('M'),
  /** Serial: the job, with the tail of its payload. */
  JOB('J'),
  /** Serial, number: a finished part of its payload. */
  SEGMENT('S'),
  /** Serial, slot: one of its last errors. */
  ERROR('E'),
  /** Serial, number: some of its trace contexts. */
  TRACES('F'),
  /** Queue, type, order key, batch key: the serial of the open batch. */
  OPEN_BATCH('B'),
  /** Unique key: the serial of its holder. */
  UNIQUE('U'),
  /** Lane, deadline, page of serials: the jobs that a worker could take now. */
  READY('R'),
  /** Lane, span of time: how many of those jobs have their deadline in it. */
  DEADLINE_COUNT('H'),
  /** Time, page of serials: the jobs to wake or to purge. */
  TIMER('T'),
  /** Page of serials: the jobs in flight. */
  LEASED('L'),
  /** Queue: its counts, and whether it is paused. */
  QUEUE('Q'),
  /** Queue, order key: the key's first and last unfinished job, and the earliest deadline. */
  ORDER_KEY('O'),
  /** Queue, order key, deadline, serial: an unfinished job of that key. */
  ORDER_KEY_DEADLINE('P'),
  /** Queue, deadline, page of serials: the ready jobs that are not first in their order key. */
  BLOCKED('D'),
  /** Queue, type, order key, batch key: the last batch that waits for its {@code min_interval}. */
  INTERVAL_LINE('G'),
  /** A large payload's id: how many jobs need its chunks. */
  CHUNK_USERS('C'),
  /** Queue, tenant: its counts, and what its rate and a throttle leave it. */
  TENANT('N'),
  /** A digest: something to remember until a time. See {@link Expiring}. */
  EXPIRING('K'),
  /** Time, number: the digests to forget then. */
  EXPIRY('X'),
  /** Group: a group of schedules, without its entries. */
  CRON_GROUP('W'),
  /** Group, entry: an entry of a schedule, with its job and its next tick. */
  CRON_ENTRY('Y'),
  /** Time, group, entry: the entry's next tick. */
  CRON_TICK('Z'),
  /** Serial: what is known of a record that was set aside. */
  ASIDE('A'),
  /** Serial, number: a part of that record. */
  ASIDE_PART('V'),
  /** Number: a page of the journal. With no number: the first page that is in force. */
  JOURNAL('I');

  private final char letter;

  Table(char letter) {
    this.letter = letter;
  }

  public Out key() {
    return new Out(32).number(letter);
  }

  public byte[] key(long serial) {
    return new Out(9).number(letter).fixed(serial).end();
  }

  /**
   * Whether {@link Census} counts the entry. It leaves out the count's own entry, the journal, and
   * the large or numerous ones that come and go with a counted one.
   */
  public static boolean isCounted(byte[] key) {
    return !(COUNTERS.holds(key)
        || SEGMENT.holds(key)
        || ERROR.holds(key)
        || TRACES.holds(key)
        || EXPIRING.holds(key)
        || ASIDE_PART.holds(key)
        || JOURNAL.holds(key));
  }

  /**
   * Whether the entry is sure to outlast a page of the journal, and so would gain nothing there.
   */
  public static boolean isLasting(byte[] key) {
    return EXPIRING.holds(key) || EXPIRY.holds(key) || ASIDE.holds(key) || ASIDE_PART.holds(key);
  }

  boolean holds(byte[] key) {
    return key[0] == letter;
  }

  /** A value with tagged fields. */
  static byte[] encode(Object fields) {
    return Tagged.write(fields, value()).end();
  }

  /** A value that is one run of bytes. */
  static byte[] valueOf(In bytes) {
    int size = bytes.remaining();
    return value().reserve(Out.sizeOf(size) + size).number(size).raw(bytes).end();
  }

  /** Reads what {@link #encode} wrote, or with {@code firstVersion} what release 0.1.0 wrote. */
  static <T> T decode(byte[] value, Class<T> type, Function<In, T> firstVersion) {
    In in = open(value);
    return value[0] == Versioned.FIRST ? firstVersion.apply(in) : Tagged.read(in, type);
  }

  /** Starts a value that is one number or one run of bytes. Those are alike in all versions. */
  public static Out value() {
    return new Out(1).number(Versioned.STORE.current());
  }

  /** The value of an entry that has all its data in its key. */
  static byte[] present() {
    return value().toBytes();
  }

  /** Checks a value's version, and returns a reader of the rest. */
  public static In open(byte[] value) {
    In in = new In(value);
    Versioned.STORE.check(in.number());
    return in;
  }

  /** A key above every key that has this start followed by numbers or text. */
  public static byte[] after(byte[] start) {
    return new Out(start.length + 8).raw(start).fixed(-1).toBytes();
  }

  /** The number that is {@code place} numbers from the end of a key, counted from 0. */
  public static long numberFromEnd(byte[] key, int place) {
    return ByteBuffer.wrap(key).getLong(key.length - 8 * (place + 1));
  }
}
