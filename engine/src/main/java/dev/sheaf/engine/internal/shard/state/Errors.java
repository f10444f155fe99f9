package dev.sheaf.engine.internal.shard.state;

import static java.util.Objects.requireNonNull;

import dev.sheaf.protocol.internal.wire.ErrorView;
import dev.sheaf.protocol.internal.wire.v1.V1Values;
import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Jobs' last errors. They are stored apart, so that a job's own entry stays small. */
public final class Errors {
  static final int KEPT = 10;

  private final BufferedStore store;

  public Errors(BufferedStore store) {
    this.store = store;
  }

  public void add(StoredJob job, ErrorView error) {

    store.put(key(job, job.errors++), Table.encode(error));
  }

  public static ErrorView decode(byte[] value) {
    return Table.decode(value, ErrorView.class, V1Values::readError);
  }

  /** Oldest first. */
  public List<ErrorView> of(StoredJob job) {
    return kept(job)
        .mapToObj(number -> decode(requireNonNull(store.get(key(job, number)))))
        .toList();
  }

  public @Nullable ErrorView last(StoredJob job) {
    return job.errors == 0 ? null : decode(requireNonNull(store.get(key(job, job.errors - 1))));
  }

  public void clear(StoredJob job) {
    if (job.errors > 0) {
      kept(job).forEach(number -> store.delete(key(job, number)));
      job.errors = 0;
    }
  }

  private static LongStream kept(StoredJob job) {
    return LongStream.range(Math.max(0, job.errors - KEPT), job.errors);
  }

  private static byte[] key(StoredJob job, long number) {
    return Table.ERROR.key().fixed(job.serial).fixed(number % KEPT).toBytes();
  }
}
