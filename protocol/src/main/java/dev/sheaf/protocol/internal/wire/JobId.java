package dev.sheaf.protocol.internal.wire;

import com.fasterxml.jackson.annotation.JsonFormat;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A job's id. Its text sorts as the ids do: by age, then by shard.
 *
 * @param serial rises within a shard; its upper bits are the time of the enqueue
 */
@JsonFormat(shape = JsonFormat.Shape.ARRAY)
public record JobId(long serial, int shard) implements Comparable<JobId> {
  public static final int MAX_SHARDS = 1024;

  private static final int SERIAL_DIGITS = 12;
  private static final Pattern TEXT = Pattern.compile("[0-9a-z]{14}");

  /** Null if {@code text} is not an id. */
  public static @Nullable JobId parse(String text) {
    return TEXT.matcher(text).matches()
        ? new JobId(
            Long.parseLong(text, 0, SERIAL_DIGITS, 36),
            Integer.parseInt(text, SERIAL_DIGITS, text.length(), 36))
        : null;
  }

  /**
   * A serial as a key of a hash table. Its own bits are a time and a count, which such a table
   * would fold onto one another.
   */
  public static long scattered(long serial) {
    return serial * 0x9E3779B97F4A7C15L;
  }

  @Override
  public int hashCode() {
    return Long.hashCode(scattered(serial + shard * 1_000_003L));
  }

  @Override
  public boolean equals(@Nullable Object object) {
    return object instanceof JobId other && serial == other.serial && shard == other.shard;
  }

  @Override
  public int compareTo(JobId other) {
    return serial != other.serial
        ? Long.compare(serial, other.serial)
        : Integer.compare(shard, other.shard);
  }

  @Override
  public String toString() {
    return padded(serial, SERIAL_DIGITS) + padded(shard, 2);
  }

  private static String padded(long value, int width) {
    String digits = Long.toString(value, 36);
    return "0".repeat(Math.max(0, width - digits.length())) + digits;
  }
}
