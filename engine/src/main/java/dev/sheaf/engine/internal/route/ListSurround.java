package dev.sheaf.engine.internal.route;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * The bytes of an enqueue before and after its list, as a key.
 *
 * @param typesVersion of the configuration under which they are read
 */
record ListSurround(
    long typesVersion, byte[] text, int start, int listStart, int listEnd, int end) {
  int size() {
    return listStart - start + end - listEnd;
  }

  /** An equal one that does not hold on to the whole record. */
  ListSurround detached() {
    int before = listStart - start;
    byte[] own =
        ByteBuffer.allocate(size())
            .put(text, start, before)
            .put(text, listEnd, end - listEnd)
            .array();
    return new ListSurround(typesVersion, own, 0, before, before, own.length);
  }

  /** The enqueue's text with an empty list. */
  byte[] aroundEmptyList() {
    return ByteBuffer.allocate(size() + 2)
        .put(text, start, listStart - start)
        .put((byte) '[')
        .put((byte) ']')
        .put(text, listEnd, end - listEnd)
        .array();
  }

  @Override
  public boolean equals(@Nullable Object object) {
    return object instanceof ListSurround other
        && typesVersion == other.typesVersion
        && Arrays.equals(text, start, listStart, other.text, other.start, other.listStart)
        && Arrays.equals(text, listEnd, end, other.text, other.listEnd, other.end);
  }

  @Override
  public int hashCode() {
    CRC32C crc = new CRC32C();
    crc.update(text, start, listStart - start);
    crc.update(text, listEnd, end - listEnd);
    return (int) (crc.getValue() + typesVersion);
  }
}
