package dev.sheaf.streamapp.internal.source.map;

/** A key or value is not what its format says. The message continues "the value ...". */
public final class UndecodableBytes extends Exception {
  private static final long serialVersionUID = 1;

  public UndecodableBytes(String predicate) {
    super(predicate, null, false, false);
  }
}
