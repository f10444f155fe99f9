package dev.sheaf.protocol.internal.wire;

import java.util.Comparator;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A job's place in a {@link Ranking}. Its text sorts as the ranks do, and ends with the job's id.
 *
 * @param diedAt 0 in a ranking by id
 */
public record Rank(long diedAt, JobId job) implements Comparable<Rank> {
  private static final Pattern TEXT = Pattern.compile("(?:(\\d{15})-)?(.{14})");
  private static final Comparator<Rank> ORDER =
      Comparator.comparingLong(Rank::diedAt).thenComparing(Rank::job);

  /** Null if {@code text} is not a rank. */
  public static @Nullable Rank parse(String text) {
    Matcher parts = TEXT.matcher(text);
    JobId job = parts.matches() ? JobId.parse(parts.group(2)) : null;
    return job == null
        ? null
        : new Rank(parts.group(1) == null ? 0 : Long.parseLong(parts.group(1)), job);
  }

  @Override
  public int compareTo(Rank other) {
    return ORDER.compare(this, other);
  }

  @Override
  public String toString() {
    return diedAt == 0 ? job.toString() : String.format(Locale.ROOT, "%015d-%s", diedAt, job);
  }
}
