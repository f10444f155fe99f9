package dev.sheaf.client;

/**
 * The rules in force for a batch: those of the enqueue that opened it. Only Sheaf implements this.
 */
public interface BatchState {
  /** Enqueues with the same key, queue, type, tenant and order key fold together. */
  String key();

  /** The jq that decides whether a contribution fits. */
  String when();

  /** The jq that merges it. */
  String fold();

  /** Whether the batch has stopped taking contributions. */
  boolean sealed();
}
