package dev.sheaf.protocol.internal.enqueue;

/** The limits of an enqueue. They keep every record under a broker's default of 1 MiB. */
public final class Limits {
  public static final int ENQUEUE_BYTES = 900_000;
  public static final int ENQUEUES_IN_RECORD = 1_000;

  /** How large Sheaf's own senders let a record of several enqueues grow. */
  public static final int PACKED_RECORD_BYTES = 131_072;

  public static final int BATCHES_FROM_CONTRIBUTION = 1_000;

  /** Each batch of a split contribution repeats the fields outside the list. */
  public static final int BYTES_FROM_CONTRIBUTION = 16_000_000;

  public static final int BATCH_LIMIT = 100_000;
  public static final int NAME_BYTES = 255;
  public static final int JQ_CHARACTERS = 2_048;
  public static final int KEY_PATHS = 100;
  public static final int QUEUES_IN_SHARD = 1_000;

  /** This many custom-form enqueues in one record always have the jq budget for their dry runs. */
  public static final int FULL_DRY_RUNS_IN_RECORD = 8;

  /** A hundred years: sums of times and durations stay far from overflow. */
  public static final long DURATION_MS = 36_525L * 86_400_000;

  /** With a batch or an order key, a {@code run_at} this far ahead counts as now. */
  public static final long CLOCK_SLACK_MS = 1_000;

  /** A payload that travels in chunks. */
  public static final int LARGE_PAYLOAD_BYTES = 32 << 20;

  public static final int CHUNK_BYTES = 900_000;
  public static final int CHUNKS_IN_PAYLOAD = 256;

  /** How long after its first chunk an enqueue may come. Later, the chunks count as orphans. */
  public static final long CHUNK_GRACE_MS = 3_600_000;

  public static final long IDEMPOTENCY_WINDOW_MS = 7 * 86_400_000L;

  private Limits() {}
}
