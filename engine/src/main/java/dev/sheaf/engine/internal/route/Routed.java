package dev.sheaf.engine.internal.route;

import dev.sheaf.engine.internal.stage.Origin;
import dev.sheaf.engine.internal.v1.V1Messages;
import dev.sheaf.protocol.internal.enqueue.ValidEnqueue;
import dev.sheaf.protocol.internal.wire.Caller;
import dev.sheaf.protocol.internal.wire.Frame;
import dev.sheaf.protocol.internal.wire.Versioned;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A valid enqueue on its way to its shard.
 *
 * @param age orders the jobs of all shards: the time of acceptance, then the place among the
 *     enqueues of that millisecond
 * @param origin null unless a source made it
 */
public record Routed(
    Source source,
    long age,
    @Nullable Caller caller,
    ValidEnqueue enqueue,
    @Nullable Origin origin) {
  /** How many low bits of an age, and so of a job's serial, are not time. */
  public static final int AGE_SHIFT = 16;

  /** Where an enqueue stood in the enqueue topic; {@code index} is its place in its record. */
  public record Source(int partition, long offset, int index, long timestamp) {}

  public Routed(Source source, long age, @Nullable Caller caller, ValidEnqueue enqueue) {
    this(source, age, caller, enqueue, null);
  }

  public long acceptedAt() {
    return age >> AGE_SHIFT;
  }

  public static List<Routed> decode(byte @Nullable [] message) {
    Frame.Body body = Frame.ROUTED.open(message);
    return body.version() == Versioned.FIRST
        ? V1Messages.readRouted(body.in())
        : RoutedRecord.read(body.in());
  }

  public static byte[] encode(List<Routed> enqueues) {
    RoutedRecord record = new RoutedRecord(0);
    enqueues.forEach(record::add);
    return record.end();
  }
}
