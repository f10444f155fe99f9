package dev.sheaf.protocol.internal.wire;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads what {@link Out} wrote. Anything else is a {@link MalformedException}. */
public final class In {
  private final byte[] bytes;
  private final int end;
  private int at;

  public In(byte[] bytes) {
    this(bytes, 0, bytes.length);
  }

  public In(byte[] bytes, int from, int end) {
    this.bytes = bytes;
    this.at = from;
    this.end = end;
  }

  public long number() {
    long value = 0;
    for (int shift = 0; shift < 64; shift += 7) {
      byte next = bytes[skip(1)];
      value |= (next & 0x7FL) << shift;
      if (next >= 0) {
        return value;
      }
    }
    throw new MalformedException("a number does not end");
  }

  /** A number from 0 to {@link Integer#MAX_VALUE}. */
  public int count() {
    return (int) upTo(Integer.MAX_VALUE);
  }

  /** A number from 0 to {@code max}. */
  public long upTo(long max) {
    return MalformedException.unlessWithin("a number", number(), 0, max);
  }

  public long fixed() {
    return ByteBuffer.wrap(bytes).getLong(skip(8));
  }

  public boolean flag() {
    return upTo(1) == 1;
  }

  public <E extends Enum<E>> E choice(E[] values) {
    return values[(int) upTo(values.length - 1)];
  }

  public byte[] bytes() {
    int from = skip(count());
    return Arrays.copyOfRange(bytes, from, at);
  }

  /** Like {@link #bytes}, with no copy. */
  public In part() {
    int from = skip(count());
    return new In(bytes, from, at);
  }

  public String text() {
    return text(Integer.MAX_VALUE);
  }

  public String text(int maxBytes) {
    int from = skip((int) upTo(maxBytes));
    return new String(bytes, from, at - from, StandardCharsets.UTF_8);
  }

  public <T> @Nullable T optional(Function<In, T> reader) {
    return flag() ? reader.apply(this) : null;
  }

  public <T> List<T> list(Function<In, T> reader) {
    int size = (int) upTo(end - at);
    List<T> values = new ArrayList<>(size);
    for (int i = 0; i < size; i++) {
      values.add(reader.apply(this));
    }
    return values;
  }

  /** All that is left, in the array that is being read. */
  public ByteBuffer rest() {
    int length = end - at;
    return ByteBuffer.wrap(bytes, skip(length), length);
  }

  public int remaining() {
    return end - at;
  }

  public boolean hasMore() {
    return at < end;
  }

  private int skip(int length) {
    if (length > end - at) {
      throw new MalformedException("the record ends too early");
    }
    at += length;
    return at - length;
  }
}
