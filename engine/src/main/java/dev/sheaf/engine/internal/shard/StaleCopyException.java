package dev.sheaf.engine.internal.shard;

/**
 * A shard's local copy of its store cannot be trusted. The runtime must restore it from nothing.
 */
public final class StaleCopyException extends RuntimeException {
  private static final long serialVersionUID = 1;

  StaleCopyException(int shard) {
    super("the local copy of shard " + shard + " may have missed a deletion");
  }
}
