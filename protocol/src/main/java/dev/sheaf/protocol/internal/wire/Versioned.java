package dev.sheaf.protocol.internal.wire;

/**
 * The three things that have a format version. Each version rises on its own, and only for a change
 * that {@link Tagged} fields cannot express. A release reads all earlier versions.
 */
public enum Versioned {
  /** The values in a shard's store. */
  STORE(2, "the stored state"),
  /** What routers, shards and the dispatcher send each other. */
  SERVICE(2, "a message"),
  /** What workers and clients exchange with the service. */
  PROTOCOL(2, "a message");

  /** Release 0.1.0's version of all three. */
  public static final int FIRST = 1;

  private final int current;
  private final String subject;

  Versioned(int current, String subject) {
    this.current = current;
    this.subject = subject;
  }

  /** The version that this build writes. */
  public int current() {
    return current;
  }

  /** Returns the version, if this build reads it. */
  public int check(long version) {
    if (version > current) {
      throw new NewerFormatException(
          subject
              + " has format version "
              + version
              + ", and this build of Sheaf reads up to version "
              + current);
    }
    if (version < FIRST) {
      throw new MalformedException(subject + " has no format version");
    }
    return (int) version;
  }
}
