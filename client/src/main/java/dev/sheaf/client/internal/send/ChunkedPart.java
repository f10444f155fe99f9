package dev.sheaf.client.internal.send;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sheaf.client.internal.text.Sha256;
import dev.sheaf.protocol.internal.enqueue.EnqueueParser;
import dev.sheaf.protocol.internal.enqueue.Limits;
import dev.sheaf.protocol.internal.enqueue.PayloadRef;
import dev.sheaf.protocol.internal.enqueue.Times;
import dev.sheaf.protocol.internal.json.Json;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * An enqueue whose payload travels in chunks.
 *
 * @param settings every field but the payload, with its key as a string
 * @param payload the payload's JSON is these pieces, joined
 * @param items the length of its batch's list, or 1
 */
record ChunkedPart(ObjectNode settings, List<ByteBuffer> payload, int items)
    implements Outgoing.Part {

  @Override
  public int size() {
    return payload.stream().mapToInt(ByteBuffer::remaining).sum();
  }

  /** Throws the {@link Refusal} that the service would give after the upload. */
  void check(long now) {
    PayloadRef.checkSize(size());
    byte[] text =
        text(new PayloadRef("x", 0, List.of(0L), size(), "0".repeat(64), Times.LAST_MS, items));
    EnqueueParser.parse(text, 0, text.length, now);
  }

  /**
   * Gives the enqueue that refers to the chunks, once they are stored.
   *
   * @param failure gets that of a chunk; once it has one, no more chunks are written
   */
  CompletableFuture<byte[]> upload(ChunkStore store, AtomicReference<@Nullable Throwable> failure) {
    String id = UUID.randomUUID().toString();
    int partition = store.nextPartition();
    MessageDigest hash = Sha256.start();
    List<ByteBuffer> left = payload.stream().map(ByteBuffer::duplicate).toList();
    List<CompletableFuture<ChunkStore.Place>> places = new ArrayList<>();
    for (int bytes = size(); bytes > 0; bytes -= Limits.CHUNK_BYTES) {
      Throwable earlier = failure.get();
      if (earlier != null) {
        return CompletableFuture.failedFuture(earlier);
      }
      byte[] chunk = take(left, Math.min(bytes, Limits.CHUNK_BYTES));
      hash.update(chunk);
      places.add(
          store
              .put(partition, PayloadRef.chunkKey(id, places.size()), chunk)
              .whenComplete((place, thrown) -> failure.compareAndSet(null, thrown)));
    }
    String sha256 = Sha256.finish(hash);
    return CompletableFuture.allOf(places.toArray(CompletableFuture<?>[]::new))
        .thenApply(
            all -> {
              List<Long> offsets = places.stream().map(place -> place.join().offset()).toList();
              long writtenAt = places.get(0).join().timestamp();
              return text(new PayloadRef(id, partition, offsets, size(), sha256, writtenAt, items));
            });
  }

  /** Copies the next bytes out of the pieces, and moves their positions past them. */
  private static byte[] take(List<ByteBuffer> pieces, int bytes) {
    byte[] taken = new byte[bytes];
    int filled = 0;
    for (ByteBuffer piece : pieces) {
      int length = Math.min(piece.remaining(), bytes - filled);
      piece.get(taken, filled, length);
      filled += length;
    }
    return taken;
  }

  private byte[] text(PayloadRef ref) {
    return Json.bytes(settings.deepCopy().set(PayloadRef.FIELD, ref.toJson()));
  }
}
