package dev.sheaf.client;

import dev.sheaf.protocol.internal.enqueue.Refusal;

/** An enqueue was refused, or a job kind was declared whose enqueues would be. */
public final class InvalidEnqueueException extends SheafException {
  private static final long serialVersionUID = 1;

  private final String field;

  InvalidEnqueueException(Refusal refusal) {
    super(refusal.getMessage(), refusal);
    this.field = refusal.field();
  }

  /** The field at fault, such as {@code batch.path}; empty if it is no one field. */
  public String field() {
    return field;
  }
}
