package dev.sheaf.client.internal.query;

import dev.sheaf.client.SheafException;

/** A shard would not apply a command, and changed nothing. Asking again will not help. */
public final class ConflictException extends SheafException {
  private static final long serialVersionUID = 1;

  ConflictException(String message) {
    super(message);
  }
}
