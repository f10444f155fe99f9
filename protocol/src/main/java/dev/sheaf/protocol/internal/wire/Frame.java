package dev.sheaf.protocol.internal.wire;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * The envelope of every message on the service's own topics: two magic bytes, the format version,
 * the kind, the body and a checksum. The checksum tells garbage, which is skipped, from a newer
 * format, which is not. The ordinals are part of the format.
 */
public enum Frame {
  ROUTED,
  LEASE,
  OFFER,
  GRANT,
  DELIVERY,
  LEASE_ENDED,
  RESULTS,
  CLOCK_MARK,
  REQUEST,
  REPLY;

  /** The version of everything that this build sends and stores. */
  public static final int VERSION = 1;

  /** No record that Sheaf writes is larger. A broker's default limit is 1,048,588 bytes. */
  public static final int MAX_RECORD_BYTES = 1_020_000;

  private static final byte[] MAGIC = {(byte) 0xF5, 'S'};
  private static final int HEADER = 4;
  private static final int TRAILER = 8;
  private static final Frame[] KINDS = values();

  /** Starts a message of this kind. */
  public Out begin() {
    return new Out().raw(MAGIC).number(VERSION).choice(this);
  }

  /** Ends a message that {@link #begin} started. */
  public static byte[] end(Out message) {
    return message.fixed(checksum(message.buffer(), message.size())).toBytes();
  }

  /** The kind that a message claims to be; {@link #open} checks the claim. */
  public boolean labels(byte @Nullable [] message) {
    return message != null && message.length >= HEADER && message[HEADER - 1] == ordinal();
  }

  /** Whether some release of Sheaf wrote it, and it is undamaged. Anything else is garbage. */
  public static boolean isMessage(byte @Nullable [] record) {
    return record != null
        && record.length >= HEADER + TRAILER
        && Arrays.equals(record, 0, MAGIC.length, MAGIC, 0, MAGIC.length)
        && ByteBuffer.wrap(record).getLong(record.length - TRAILER)
            == checksum(record, record.length - TRAILER);
  }

  /** The body of a message that must be of this kind. */
  public In open(byte @Nullable [] message) {
    if (message == null || !isMessage(message)) {
      throw new MalformedException("the record is not a message of Sheaf's");
    }
    In in = new In(message, MAGIC.length, message.length - TRAILER);
    checkVersion("a message", in.number());
    Frame kind = in.choice(KINDS);
    if (kind != this) {
      throw new MalformedException("expected a message of kind " + this + " and found " + kind);
    }
    return in;
  }

  /** Kafka would refuse a larger record only at the commit, when no one can tell whose it was. */
  public static void checkSize(String what, int bytes) {
    if (bytes > MAX_RECORD_BYTES) {
      throw new IllegalStateException(what + " has " + bytes + " bytes, too many for a record");
    }
  }

  public static void checkVersion(String what, long version) {
    if (version > VERSION) {
      throw new NewerFormatException(what, version);
    }
    if (version < 1) {
      throw new MalformedException(what + " has no format version");
    }
  }

  private static long checksum(byte[] bytes, int length) {
    CRC32C crc = new CRC32C();
    crc.update(bytes, 0, length);
    return crc.getValue();
  }
}
