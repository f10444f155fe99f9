package dev.sheaf.protocol.internal.wire;

/** Bytes that no version of Sheaf wrote for this place. */
public final class MalformedException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public MalformedException(String message) {
    super(message);
  }
}
