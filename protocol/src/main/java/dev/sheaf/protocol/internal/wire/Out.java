package dev.sheaf.protocol.internal.wire;

import java.io.OutputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Collection;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Packs bytes by hand, where {@link Tagged} will not do: keys, envelopes and the hottest records.
 * {@link In} reads them.
 */
public final class Out {
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

  private byte[] bytes;
  private int size;

  public Out() {
    this(256);
  }

  public Out(int capacity) {
    bytes = new byte[capacity];
  }

  /** A number in as few bytes as it needs. A negative one takes ten. */
  public Out number(long value) {
    room(sizeOf(value));
    long rest = value;
    while ((rest & ~0x7FL) != 0) {
      bytes[size++] = (byte) (rest | 0x80);
      rest >>>= 7;
    }
    bytes[size++] = (byte) rest;
    return this;
  }

  /** Eight bytes, most significant first, so that keys sort by it. */
  public Out fixed(long value) {
    room(8);
    LONGS.set(bytes, size, value);
    size += 8;
    return this;
  }

  public Out flag(boolean value) {
    return number(value ? 1 : 0);
  }

  public Out choice(Enum<?> value) {
    return number(value.ordinal());
  }

  public Out bytes(byte[] value) {
    return number(value.length).raw(value);
  }

  public Out text(String value) {
    return bytes(value.getBytes(StandardCharsets.UTF_8));
  }

  public <T> Out optional(@Nullable T value, BiConsumer<Out, T> writer) {
    flag(value != null);
    if (value != null) {
      writer.accept(this, value);
    }
    return this;
  }

  public <T> Out list(Collection<T> values, BiConsumer<Out, T> writer) {
    number(values.size());
    for (T value : values) {
      writer.accept(this, value);
    }
    return this;
  }

  /** Bytes with no length before them. */
  public Out raw(byte[] value) {
    return raw(value, 0, value.length);
  }

  public Out raw(byte[] value, int offset, int length) {
    room(length);
    System.arraycopy(value, offset, bytes, size, length);
    size += length;
    return this;
  }

  /** Grows now by just enough for so many more bytes, if it must. */
  public Out reserve(int more) {
    if (size + more > bytes.length) {
      bytes = Arrays.copyOf(bytes, size + more);
    }
    return this;
  }

  /** What is left to read of {@code in}. */
  public Out raw(In in) {
    ByteBuffer rest = in.rest();
    return raw(rest.array(), rest.arrayOffset() + rest.position(), rest.remaining());
  }

  public int size() {
    return size;
  }

  /** Takes back what was written since it had this size. */
  public void cutTo(int earlierSize) {
    size = earlierSize;
  }

  public byte[] toBytes() {
    return Arrays.copyOf(bytes, size);
  }

  /** Like {@link #toBytes}, but spares the copy if it can. Nothing may be written afterwards. */
  public byte[] end() {
    return size == bytes.length ? bytes : toBytes();
  }

  public boolean isSameAs(byte[] other) {
    return Arrays.equals(bytes, 0, size, other, 0, other.length);
  }

  /** Reads what has been written so far. */
  public In reader() {
    return new In(bytes, 0, size);
  }

  /** How many bytes {@link #number} takes. */
  public static int sizeOf(long value) {
    return (Long.SIZE + 6 - Long.numberOfLeadingZeros(value | 1)) / 7;
  }

  OutputStream asStream() {
    return new OutputStream() {
      @Override
      public void write(int oneByte) {
        raw(new byte[] {(byte) oneByte});
      }

      @Override
      public void write(byte[] source, int offset, int length) {
        raw(source, offset, length);
      }
    };
  }

  byte[] buffer() {
    return bytes;
  }

  private void room(int more) {
    if (size + more > bytes.length) {
      bytes = Arrays.copyOf(bytes, Math.max(size + more, bytes.length * 2));
    }
  }
}
