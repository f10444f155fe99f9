package dev.sheaf.protocol.internal.wire;

/** Bytes that a later release of Sheaf wrote, and that this one would misread if it went on. */
public final class NewerFormatException extends RuntimeException {
  private static final long serialVersionUID = 1;

  NewerFormatException(String finding) {
    super(finding + "; run the newer release that wrote it");
  }
}
