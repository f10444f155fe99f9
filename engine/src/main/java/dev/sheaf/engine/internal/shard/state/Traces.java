package dev.sheaf.engine.internal.shard.state;

import static java.util.Objects.requireNonNull;

import dev.sheaf.protocol.internal.enqueue.Traceparent;
import dev.sheaf.protocol.internal.wire.In;
import dev.sheaf.protocol.internal.wire.Traceparents;
import org.jspecify.annotations.Nullable;

/**
 * Jobs' trace contexts. The latest few are in the job's own entry. Once they are more, they become
 * a part that is never written again, so a batch that grows slowly does not rewrite them all at
 * every commit.
 */
public final class Traces {
  /** So many take 400 bytes. A job's entry holds fewer. */
  static final int LEAST_IN_PART = 16;

  private final BufferedStore store;

  Traces(BufferedStore store) {
    this.store = store;
  }

  /** Notes the context of an enqueue that has made or joined the job. */
  public void add(StoredJob job, @Nullable Traceparent context) {
    if (context != null
        && job.traceCount() < Traceparents.MOST
        && !job.traceTail.contains(context)
        && !inParts(job).contains(context)) {
      job.traceTail = job.traceTail.plus(context);
    }
  }

  /**
   * For a new job that takes over some of another's items. Which item came with which context is
   * not kept.
   */
  public void inherit(StoredJob child, StoredJob parent) {
    child.traceTail = of(parent);
  }

  public Traceparents of(StoredJob job) {
    return inParts(job).plus(job.traceTail);
  }

  /** The object keeps them, so that a reply or a record can still show it. */
  void clear(StoredJob job) {
    job.traceTail = of(job);
    for (int part = 0; part < job.traceParts; part++) {
      store.delete(key(job, part));
    }
    job.traceParts = 0;
    job.tracesInParts = 0;
    job.cachedTraces = Traceparents.NONE;
  }

  /** Runs before the job's entry is written. */
  void flush(StoredJob job) {
    if (job.traceTail.size() >= LEAST_IN_PART) {
      job.cachedTraces = of(job);
      store.insert(key(job, job.traceParts++), Table.valueOf(new In(job.traceTail.packed())));
      job.tracesInParts = job.cachedTraces.size();
      job.traceTail = Traceparents.NONE;
    }
  }

  private Traceparents inParts(StoredJob job) {
    if (job.cachedTraces.size() != job.tracesInParts) {
      Traceparents all = Traceparents.NONE;
      for (int part = 0; part < job.traceParts; part++) {
        byte[] value = requireNonNull(store.get(key(job, part)), "trace contexts are missing");
        all = all.plus(Traceparents.unpack(Table.open(value).bytes()));
      }
      job.cachedTraces = all;
    }
    return job.cachedTraces;
  }

  private static byte[] key(StoredJob job, int part) {
    return Table.TRACES.key().fixed(job.serial).fixed(part).toBytes();
  }
}
