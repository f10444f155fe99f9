package dev.sheaf.client.internal.chunk;

import dev.sheaf.client.SheafException;
import dev.sheaf.client.UnavailableException;
import dev.sheaf.client.internal.kafka.KafkaClients;
import dev.sheaf.protocol.internal.enqueue.PayloadRef;
import dev.sheaf.protocol.internal.wire.JobView;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Set;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.WakeupException;

/**
 * Fetches large payloads from the chunk topic. It connects to nothing until it meets one.
 *
 * <p>Thread-safe. Each call under way has a consumer and a payload of its own, so it is for the
 * caller to bound how many there are.
 */
public final class ChunkReader implements AutoCloseable {
  private static final int MAX_IDLE = 4;

  private final KafkaClients kafka;
  private final Deque<ChunkCursor> idle = new ArrayDeque<>();
  private final Set<ChunkCursor> busy = new HashSet<>();
  private boolean closed;

  public ChunkReader(KafkaClients kafka) {
    this.kafka = kafka;
  }

  /**
   * The job with its whole payload, and no reference. One that has none is returned at once. It
   * blocks, and gives up on an interrupt, or if a chunk takes the connection's timeout.
   *
   * @throws BrokenPayloadException if the chunks are proven to be missing or damaged
   * @throws SheafException of another class if they could not be fetched, which proves nothing
   */
  public JobView withPayload(JobView job) {
    PayloadRef ref = job.policy().large();
    if (ref == null) {
      return job;
    }
    ChunkCursor cursor = borrow();
    boolean sound = false;
    try {
      cursor.moveTo(ref.partition());
      JobView whole = PayloadAssembly.withPayload(job, cursor);
      sound = true;
      return whole;
    } catch (WakeupException e) {
      throw stopped();
    } catch (KafkaException e) {
      throw kafka.explain(e);
    } finally {
      if (!giveBack(cursor, sound)) {
        cursor.close();
      }
    }
  }

  /** Fails the calls that are under way, and does not wait for them. */
  @Override
  public synchronized void close() {
    closed = true;
    busy.forEach(ChunkCursor::abort);
    idle.forEach(ChunkCursor::close);
    idle.clear();
  }

  private synchronized ChunkCursor borrow() {
    if (closed) {
      throw stopped();
    }
    ChunkCursor cursor = idle.isEmpty() ? new ChunkCursor(kafka) : idle.pop();
    busy.add(cursor);
    return cursor;
  }

  /** Returns whether the cursor is kept for another call. */
  private synchronized boolean giveBack(ChunkCursor cursor, boolean sound) {
    busy.remove(cursor);
    return sound && !closed && idle.size() < MAX_IDLE && idle.offerFirst(cursor);
  }

  private static UnavailableException stopped() {
    return new UnavailableException("cannot fetch a large payload while closing", null);
  }
}
