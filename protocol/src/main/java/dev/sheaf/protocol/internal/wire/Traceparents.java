package dev.sheaf.protocol.internal.wire;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.sheaf.protocol.internal.enqueue.Traceparent;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** An immutable list of trace contexts, packed as they are stored and sent. */
public final class Traceparents {
  /** How many a job keeps. It is also how many links OpenTelemetry gives a span by default. */
  public static final int MOST = 128;

  /** For each: the trace's id, the span's id and the flags. */
  public static final int EACH_BYTES = 25;

  public static final Traceparents NONE = new Traceparents(new byte[0]);

  private static final int SPAN_AT = 16;

  private final byte[] packed;

  private Traceparents(byte[] packed) {
    this.packed = packed;
  }

  /** Takes over what {@link #packed} gave. */
  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  public static Traceparents unpack(byte[] packed) {
    if (packed.length % EACH_BYTES != 0 || packed.length > MOST * EACH_BYTES) {
      throw new MalformedException(packed.length + " bytes are no list of trace contexts");
    }
    return new Traceparents(packed);
  }

  public static Traceparents of(Traceparent one) {
    return NONE.plus(one);
  }

  /** The caller must not change it. */
  @JsonValue
  public byte[] packed() {
    return packed;
  }

  public int size() {
    return packed.length / EACH_BYTES;
  }

  public Traceparent get(int index) {
    ByteBuffer one = ByteBuffer.wrap(packed, index * EACH_BYTES, EACH_BYTES);
    return new Traceparent(one.getLong(), one.getLong(), one.getLong(), one.get());
  }

  public boolean contains(Traceparent context) {
    ByteBuffer all = ByteBuffer.wrap(packed);
    for (int i = 0; i < size(); i++) {
      if (all.getLong(i * EACH_BYTES + SPAN_AT) == context.span() && get(i).equals(context)) {
        return true;
      }
    }
    return false;
  }

  public Traceparents plus(Traceparent context) {
    return new Traceparents(
        grownBy(EACH_BYTES)
            .putLong(context.traceHigh())
            .putLong(context.traceLow())
            .putLong(context.span())
            .put(context.flags())
            .array());
  }

  public Traceparents plus(Traceparents more) {
    if (size() == 0 || more.size() == 0) {
      return size() == 0 ? more : this;
    }
    return new Traceparents(grownBy(more.packed.length).put(more.packed).array());
  }

  public List<Traceparent> list() {
    return IntStream.range(0, size()).mapToObj(this::get).toList();
  }

  public List<String> texts() {
    return list().stream().map(Traceparent::toString).toList();
  }

  /** For a tagged field, which is left out if it is null. */
  public @Nullable Traceparents orNull() {
    return size() == 0 ? null : this;
  }

  @Override
  public boolean equals(@Nullable Object object) {
    return object instanceof Traceparents other && Arrays.equals(packed, other.packed);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(packed);
  }

  @Override
  public String toString() {
    return texts().toString();
  }

  private ByteBuffer grownBy(int bytes) {
    return ByteBuffer.allocate(packed.length + bytes).put(packed);
  }
}
