package dev.sheaf.engine.internal.stage;

/** What the stages count. An event of a transaction that aborts is reported again on replay. */
public interface Events {
  Events IGNORED = new Events() {};

  /** What became of an accepted enqueue. */
  enum Intake {
    CREATED,
    FOLDED,
    DUPLICATE
  }

  /** Why a batch was sealed. */
  enum Seal {
    /** It is full by count, or the next contribution would pass the limit. */
    LIMIT,
    /** Likewise by {@code max_bytes}. */
    BYTES,
    /** The custom form's {@code when} said no. */
    WHEN,
    /** The custom form's jq failed against the real batch. */
    ERROR,
    /** An enqueue with another form or path came. */
    FORM,
    /** Another job joined its order key. */
    ORDER,
    /** Its {@code run_at} is in the future, so nothing may join it. */
    SCHEDULED,
    /** Folding into it costs so much that other enqueues would have to wait. */
    COST,
    /** It was patched. */
    EDIT,
    /** A worker took it. */
    LEASE,
    /** Its delay in a direct queue ended. */
    DELAY
  }

  /** How a run ended. */
  enum Ending {
    COMPLETED,
    RETRIED,
    DEAD,
    STALLED
  }

  /** The kinds of {@link Stage}. */
  enum StageKind {
    ROUTER,
    SHARD,
    DISPATCHER
  }

  /** A stage threw, or met a message of a newer format, and went on. */
  default void failed(StageKind stage) {}

  /** A shard passed over an enqueue that it had folded before. */
  default void replayed() {}

  /** A shard's local copy of its store was thrown away. */
  default void copyDiscarded() {}

  default void enqueued(String queue, Intake intake) {}

  default void refused() {}

  /** A schedule enqueued its job. If {@code late}, that stands for all the ticks since. */
  default void ticked(boolean late) {}

  /** A router has judged the enqueues of so many of a source's records. */
  default void sourced(String source, int enqueued, int rejected) {}

  default void sealed(String queue, Seal reason, int items) {}

  /** A job left for a worker or a direct topic, for the first time since it became ready. */
  default void leased(String queue, long waitedMs, boolean late) {}

  default void ended(String queue, Ending ending) {}
}
