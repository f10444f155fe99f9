package dev.sheaf.engine.internal.shard.state;

import static java.util.Objects.requireNonNull;

import dev.sheaf.engine.internal.fold.Fold;
import dev.sheaf.engine.internal.fold.FoldAllowance;
import dev.sheaf.engine.internal.fold.PayloadLog;
import dev.sheaf.engine.internal.stage.Events;
import dev.sheaf.protocol.internal.enqueue.Payload;
import dev.sheaf.protocol.internal.enqueue.ValidEnqueue;
import dev.sheaf.protocol.internal.wire.In;
import dev.sheaf.protocol.internal.wire.Out;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Jobs' payloads. Each is stored as a log of bytes: segments that are entries of their own, and a
 * short tail inside the job. A batch's {@link Fold} lays out its log; any other job's is its JSON.
 */
public final class Payloads {
  /** The size of the segments that {@link PayloadLog#overwrite} compares and writes. */
  private static final int EVEN_SEGMENT_BYTES = 16_384;

  private final BufferedStore store;

  public Payloads(BufferedStore store) {
    this.store = store;
  }

  /** Replaces the payload. For a list it also sets the count of items. */
  public void set(StoredJob job, Payload payload) {
    if (job.fold != null) {
      job.fold.write(new Log(job), payload);
    } else {
      new Log(job).replace(new Out(payload.size()).raw(payload.json()));
      job.payloadBytes = payload.size();
    }
  }

  /** See {@link Fold#add}. */
  public Events.@Nullable Seal add(StoredJob batch, ValidEnqueue enqueue, FoldAllowance allowance) {
    return requireNonNull(batch.fold).add(new Log(batch), enqueue, allowance);
  }

  /** Frees the heap that only an open batch needs. */
  public void seal(StoredJob job) {
    flush(job);
    job.fold = Fold.of(job.policy);
  }

  /** The payload as it is delivered. */
  public byte[] json(StoredJob job) {
    return job.fold == null ? new Log(job).read() : job.fold.json(new Log(job));
  }

  /**
   * Bytes within which each string and number of the payload stands as it does in {@link #json}.
   * They may hold more, such as items that were replaced.
   */
  public byte[] log(StoredJob job) {
    flush(job);
    return new Log(job).read();
  }

  /** A list batch, with its items in their delivered order. */
  public Payload.Listed listed(StoredJob job) {
    return (Payload.Listed) requireNonNull(job.fold).read(new Log(job));
  }

  public void clear(StoredJob job) {
    new Log(job).keepSegments(0);
  }

  /** Must run before the job's entry is written. */
  void flush(StoredJob job) {
    if (job.fold != null) {
      job.fold.flush(new Log(job));
    }
  }

  private final class Log implements PayloadLog {
    private final StoredJob job;

    Log(StoredJob job) {
      this.job = job;
    }

    @Override
    public int items() {
      return job.items;
    }

    @Override
    public int payloadBytes() {
      return job.payloadBytes;
    }

    @Override
    public void setSize(int items, int payloadBytes) {
      job.items = items;
      job.payloadBytes = payloadBytes;
    }

    @Override
    public byte[] read() {
      if (job.segments == 0) {
        return job.tail.toBytes();
      }
      List<In> parts = new ArrayList<>(job.segments + 1);
      for (int i = 0; i < job.segments; i++) {
        parts.add(Table.open(requireNonNull(store.get(key(i)), "a segment is missing")).part());
      }
      parts.add(job.tail.reader());
      Out log = new Out(parts.stream().mapToInt(In::remaining).sum());
      parts.forEach(log::raw);
      return log.end();
    }

    @Override
    public void replace(Out bytes) {
      keepSegments(0);
      job.tail = bytes;
      spillFullTail();
    }

    @Override
    public void append(Consumer<Out> writer) {
      writer.accept(job.tail);
      spillFullTail();
    }

    @Override
    public void overwrite(byte[] before, byte[] after) {
      int segments = 0;
      for (; segments * EVEN_SEGMENT_BYTES < after.length; segments++) {
        byte[] segment = evenSegment(after, segments);
        if (!Arrays.equals(segment, evenSegment(before, segments))) {
          write(segments, new In(segment));
        }
      }
      keepSegments(segments);
      job.tail = new Out(0);
    }

    private void spillFullTail() {
      if (job.tail.size() > TAIL_BYTES) {
        write(job.segments, job.tail.reader());
        job.segments++;
        job.tail = new Out(0);
      }
    }

    private void write(int number, In segment) {
      store.set(key(number), Table.valueOf(segment), number < job.segments);
    }

    private void keepSegments(int count) {
      for (int surplus = count; surplus < job.segments; surplus++) {
        store.delete(key(surplus));
      }
      job.segments = count;
    }

    private byte[] key(int number) {
      return Table.SEGMENT.key().fixed(job.serial).fixed(number).toBytes();
    }
  }

  private static byte[] evenSegment(byte[] text, int number) {
    int from = Math.min(text.length, number * EVEN_SEGMENT_BYTES);
    return Arrays.copyOfRange(text, from, Math.min(text.length, from + EVEN_SEGMENT_BYTES));
  }
}
