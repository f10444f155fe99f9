package dev.sheaf.protocol.internal.wire;

import java.nio.ByteBuffer;
import java.util.function.Function;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * The envelope of every message on the service's own topics: two magic bytes, the format version,
 * the kind, the body and a checksum. The checksum tells garbage, which is skipped, from a newer
 * format, which is not. The ordinals are part of the format.
 */
public enum Frame {
  ROUTED(Versioned.SERVICE),
  WORK_REQUEST(Versioned.PROTOCOL),
  OFFER(Versioned.SERVICE),
  GRANT(Versioned.SERVICE),
  DELIVERY(Versioned.PROTOCOL),
  LEASE_ENDED(Versioned.PROTOCOL),
  RESULTS(Versioned.PROTOCOL),
  CLOCK_MARK(Versioned.SERVICE),
  REQUEST(Versioned.PROTOCOL),
  REPLY(Versioned.PROTOCOL);

  /** No record that Sheaf writes is larger. A broker's default limit is 1,048,588 bytes. */
  public static final int MAX_RECORD_BYTES = 1_020_000;

  private static final short MAGIC = (short) 0xF553;

  /**
   * For what workers and clients speak after version 1. An instance of release 0.1.0 skips this as
   * garbage, where a later version behind the usual magic would stop it for good.
   */
  private static final short PROTOCOL_MAGIC = (short) 0xF543;

  private static final int HEADER = 4;
  public static final int TRAILER = 8;
  private static final Frame[] KINDS = values();

  private final Versioned format;

  Frame(Versioned format) {
    this.format = format;
  }

  /** The inside of a message. */
  public record Body(int version, In in) {}

  public Versioned format() {
    return format;
  }

  /** A whole message, with tagged fields. */
  public byte[] encode(Object body) {
    return encode(body, 0).toBytes();
  }

  /** Likewise. {@code mostBytes} spares a large message from growing step by step. */
  Out encode(Object body, int mostBytes) {
    return withChecksum(Tagged.write(body, begin(format.current()).reserve(mostBytes)));
  }

  /** Reads what {@link #encode} wrote, or with {@code firstVersion} what release 0.1.0 wrote. */
  public <T> T decode(byte @Nullable [] message, Class<T> type, Function<In, T> firstVersion) {
    Body body = open(message);
    return body.version == Versioned.FIRST
        ? firstVersion.apply(body.in)
        : Tagged.read(body.in, type);
  }

  /** Starts a message whose body is packed by hand. */
  public Out begin(int version) {
    short magic =
        format == Versioned.PROTOCOL && version > Versioned.FIRST ? PROTOCOL_MAGIC : MAGIC;
    return new Out()
        .raw(ByteBuffer.allocate(2).putShort(magic).array())
        .number(version)
        .choice(this);
  }

  /** Ends a message that {@link #begin} started. */
  public static byte[] end(Out message) {
    return withChecksum(message).end();
  }

  private static Out withChecksum(Out message) {
    return message.fixed(checksum(message.buffer(), message.size()));
  }

  /** The kind that a message claims to be; {@link #open} checks the claim. */
  public boolean labels(byte @Nullable [] message) {
    return message != null && message.length >= HEADER && message[HEADER - 1] == ordinal();
  }

  /** Whether some release of Sheaf wrote it, and it is undamaged. Anything else is garbage. */
  public static boolean isMessage(byte @Nullable [] record) {
    if (record == null || record.length < HEADER + TRAILER) {
      return false;
    }
    ByteBuffer bytes = ByteBuffer.wrap(record);
    int end = record.length - TRAILER;
    return (bytes.getShort(0) == MAGIC || bytes.getShort(0) == PROTOCOL_MAGIC)
        && bytes.getLong(end) == checksum(record, end);
  }

  /** Opens a message that must be of this kind. */
  public Body open(byte @Nullable [] message) {
    if (message == null || !isMessage(message)) {
      throw new MalformedException("the record is not a message of Sheaf's");
    }
    In in = new In(message, Short.BYTES, message.length - TRAILER);
    int version = format.check(in.number());
    Frame kind = in.choice(KINDS);
    if (kind != this) {
      throw new MalformedException("expected a message of kind " + this + " and found " + kind);
    }
    return new Body(version, in);
  }

  /** Kafka would refuse a larger record only at the commit, when no one can tell whose it was. */
  public static void checkSize(String what, int bytes) {
    if (bytes > MAX_RECORD_BYTES) {
      throw new IllegalStateException(what + " has " + bytes + " bytes, too many for a record");
    }
  }

  private static long checksum(byte[] bytes, int length) {
    CRC32C crc = new CRC32C();
    crc.update(bytes, 0, length);
    return crc.getValue();
  }
}
