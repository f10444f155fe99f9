package dev.sheaf.protocol.internal.wire;

/** Bytes that no version of Sheaf wrote for this place. */
public final class MalformedException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public MalformedException(String message) {
    super(message);
  }

  /** Returns the value, if it is in this range. */
  public static long unlessWithin(String what, long value, long min, long max) {
    if (value < min || value > max) {
      throw new MalformedException(what + " is " + value + ", not from " + min + " to " + max);
    }
    return value;
  }
}
