package dev.sheaf.protocol.internal.wire;

/** How long a lease lasts: a worker's hold on a job. Each renewal starts a new term. */
public final class LeaseTerms {
  /** How long a job stays with a worker after the shard last heard that the worker has it. */
  public static final long TERM_MS = 15_000;

  /** The same for a delivery not yet confirmed, which an open transaction may be holding up. */
  public static final long UNCONFIRMED_TERM_MS = 45_000;

  /**
   * However often its shard is restored, a lease ends once the shard has run this long with no word
   * of it. The job is then back within 45 seconds of running.
   */
  public static final long LONGEST_SILENCE_MS = 44_000;

  private LeaseTerms() {}
}
