package dev.sheaf.protocol.internal.wire;

import org.jspecify.annotations.Nullable;

/**
 * That an operator has sent a refused enqueue again.
 *
 * @param at when, in epoch milliseconds
 * @param job the first job that came of it; null if the enqueue has not been confirmed
 */
public record Resend(long at, @Nullable JobId job) {
  /** For a refusal that nobody has sent again. */
  public static final Resend NONE = new Resend(0, null);
}
