package dev.sheaf.client;

/** The job that an enqueue made or joined, just after it did. Only Sheaf implements this. */
public interface Receipt extends JobInfo {
  /** Whether the enqueue joined a batch that was already open. */
  boolean folded();

  /**
   * Whether the enqueue added nothing: another job held its unique key, or it was a resend. The
   * receipt of a resend is otherwise the first one's.
   */
  boolean duplicate();
}
