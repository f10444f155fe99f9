package dev.sheaf.protocol.internal.enqueue;

/** How long a finished job can still be read. */
public record Retention(long completedMs, long deadMs) {
  public static final Retention DEFAULT = new Retention(0, 604_800_000);
}
