package dev.sheaf.client.internal.send;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.client.internal.text.EnqueueText;
import dev.sheaf.client.internal.text.JsonText;
import dev.sheaf.client.internal.text.SenderCheck;
import dev.sheaf.protocol.internal.enqueue.EnqueueParser;
import dev.sheaf.protocol.internal.enqueue.Policy;
import dev.sheaf.protocol.internal.enqueue.ValidEnqueue;
import dev.sheaf.protocol.internal.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A checked enqueue, as the text to send.
 *
 * @param parts one enqueue, or several if its list is too long for one record
 * @param key gives its batch key or unique key, which is seldom needed and may be costly
 */
public record Outgoing(
    List<Part> parts,
    @Nullable String orderKey,
    Supplier<@Nullable String> key,
    boolean customFold) {

  /** One enqueue for the service. */
  public sealed interface Part permits Inline, ChunkedPart {
    /** About the bytes that it holds. */
    int size();
  }

  /** An enqueue that fits a record, with its payload. */
  public record Inline(byte[] json) implements Part {
    @Override
    public int size() {
      return json.length;
    }
  }

  /**
   * Throws {@link Refusal}. For an enqueue that may be large, get the tree from {@link
   * EnqueueText#tree(byte[])}: then it takes no more memory than its text.
   */
  public static Outgoing of(JsonNode json, long now) {
    if (JsonText.in(json.get("payload")) == null) {
      ValidEnqueue enqueue = SenderCheck.parse(json, now);
      byte[] text = Json.bytes(json);
      if (PartCutter.isSurelyOne(json, text.length)) {
        EnqueueParser.checkSizes(enqueue);
        Policy policy = enqueue.policy();
        return new Outgoing(
            List.of(new Inline(text)),
            policy.orderKey(),
            () -> EnqueueText.keyOf(policy),
            enqueue.hasCustomFold());
      }
    }
    return PartCutter.cut(EnqueueText.of(json, now), now);
  }

  /**
   * The first of these enqueues, which have one order key, and as many after it as Kafka can take
   * or fail together with it. Each of those is one part of the result.
   */
  public static Outgoing together(List<Outgoing> enqueues) {
    List<Part> parts = new ArrayList<>();
    long bytes = 0;
    boolean customFold = false;
    for (Outgoing next : enqueues) {
      bytes += next.size();
      if (next.parts.size() > 1
          || next.hasChunks()
          || !Packer.fitOneRecord(parts.size() + 1, bytes, customFold || next.customFold)) {
        break;
      }
      parts.addAll(next.parts);
      customFold |= next.customFold;
    }
    Outgoing first = enqueues.get(0);
    return parts.isEmpty() ? first : new Outgoing(parts, first.orderKey, first.key, customFold);
  }

  public boolean hasChunks() {
    for (Part part : parts) {
      if (part instanceof ChunkedPart) {
        return true;
      }
    }
    return false;
  }

  /** The text of each part, for an enqueue that has no chunks. */
  public List<byte[]> inlineTexts() {
    List<byte[]> texts = new ArrayList<>(parts.size());
    parts.forEach(part -> texts.add(((Inline) part).json()));
    return texts;
  }

  public long size() {
    return parts.stream().mapToLong(Part::size).sum();
  }

  /**
   * Writes the chunks, if there are any. Once all are stored, gives the text of each part. So if
   * one chunk fails, no part is sent.
   */
  public CompletableFuture<List<byte[]>> upload(ChunkStore store) {
    AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
    List<CompletableFuture<byte[]>> texts =
        parts.stream()
            .map(
                part ->
                    part instanceof ChunkedPart chunked
                        ? chunked.upload(store, failure)
                        : CompletableFuture.completedFuture(((Inline) part).json()))
            .toList();
    return CompletableFuture.allOf(texts.toArray(CompletableFuture<?>[]::new))
        .thenApply(all -> texts.stream().map(CompletableFuture::join).toList());
  }
}
