package dev.sheaf.engine.internal.stage;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.sheaf.protocol.internal.config.Rate;
import dev.sheaf.protocol.internal.enqueue.Times;

/**
 * The starts that a {@link Rate} allows. It fills with time, up to the burst. A batch of items may
 * leave it in debt. The rate is given with each call, so that a change of it applies at once.
 */
public final class Bucket {
  /**
   * While jobs wait for it, it fills this much beyond the burst. Otherwise the time between a start
   * becoming possible and its happening would be lost, each time.
   */
  private static final long SLACK_MS = 50;

  @JsonProperty("t")
  private double tokens;

  @JsonProperty("a")
  private long filledAt;

  private boolean awaited;

  /** One that was empty at this time; with 0, one that is full. */
  @JsonCreator
  public Bucket(@JsonProperty("a") long emptyAt) {
    filledAt = emptyAt;
  }

  /** What it holds now. A start needs at least 1. */
  public double tokens(Rate rate, long now) {
    double most = rate.burst() + (awaited ? SLACK_MS * rate.eachMs() : 0);
    tokens = Math.min(most, tokens + Math.max(0, now - filledAt) * rate.eachMs());
    filledAt = now;
    return tokens;
  }

  /** Says whether jobs wait for it from now on. */
  public void setAwaited(boolean jobsWait) {
    awaited = jobsWait;
  }

  public void take(double count, Rate rate, long now) {
    tokens = tokens(rate, now) - count;
  }

  /** When it will hold this many. */
  public long timeOf(double count, Rate rate) {
    return filledAt + (long) Math.ceil(Math.min(Times.LAST_MS, (count - tokens) / rate.eachMs()));
  }
}
