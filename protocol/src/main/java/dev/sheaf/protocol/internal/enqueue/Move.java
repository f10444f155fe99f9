package dev.sheaf.protocol.internal.enqueue;

import org.jspecify.annotations.Nullable;

/** Another queue for a job, another time at which it is ready, or both. Null means as it is. */
public record Move(@Nullable String queue, @Nullable Long readyAt) {
  /** Both moves, of which the later one wins. */
  public Move after(@Nullable Move earlier) {
    return earlier == null
        ? this
        : new Move(
            queue != null ? queue : earlier.queue, readyAt != null ? readyAt : earlier.readyAt);
  }

  public boolean goesNowhere() {
    return queue == null && readyAt == null;
  }
}
