package dev.sheaf.protocol.internal.wire;

/** Bytes that a later version of Sheaf wrote. Skipping them would lose work, so readers stop. */
public final class NewerFormatException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public NewerFormatException(String what, long version) {
    super(
        what
            + " has format version "
            + version
            + ", and this build of Sheaf reads up to version "
            + Frame.VERSION
            + "; run the newer release that wrote it");
  }
}
