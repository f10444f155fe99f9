package dev.sheaf.client.internal.chunk;

import dev.sheaf.client.internal.text.Sha256;
import dev.sheaf.protocol.internal.enqueue.BatchRule;
import dev.sheaf.protocol.internal.enqueue.PayloadRef;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.json.JsonPath;
import dev.sheaf.protocol.internal.wire.JobView;
import java.security.MessageDigest;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Joins a large payload's chunks and checks them, wherever they are stored. */
public final class PayloadAssembly {
  /** A record of the chunk topic. A tombstone has no value. */
  public record Stored(byte @Nullable [] key, byte @Nullable [] value) {}

  /** The partition that a reference names. */
  public interface Source {
    /** Null only if it is certain that no record has this offset. In doubt it must throw. */
    @Nullable Stored at(long offset);
  }

  private PayloadAssembly() {}

  /**
   * The job with its payload, as one line of JSON. Of a batch it keeps the items that the stand-in
   * names. A job with no reference is returned as it is.
   *
   * @throws BrokenPayloadException if the chunks are not what the reference describes
   */
  public static JobView withPayload(JobView job, Source source) {
    PayloadRef ref = job.policy().large();
    if (ref == null) {
      return job;
    }
    byte[] json = join(ref, source);
    BatchRule.ListForm list = job.policy().listForm();
    PayloadScan scan = PayloadScan.of(ref, json, list == null ? null : JsonPath.parse(list.path()));
    byte[] standIn = job.payload();
    return job.fetched(
        list == null || standIn == null
            ? json
            : scan.keeping(Json.MAPPER.convertValue(Json.read(standIn), int[].class)));
  }

  private static byte[] join(PayloadRef ref, Source source) {
    byte[] json = new byte[ref.bytes()];
    MessageDigest digest = Sha256.start();
    int filled = 0;
    for (int number = 0; number < ref.offsets().size(); number++) {
      byte[] chunk = chunk(ref, number, source);
      if (chunk.length > json.length - filled) {
        throw BrokenPayloadException.damaged(
            ref, "its chunks hold more than the " + json.length + " bytes that its enqueue states");
      }
      System.arraycopy(chunk, 0, json, filled, chunk.length);
      digest.update(chunk);
      filled += chunk.length;
    }
    if (filled < json.length) {
      throw BrokenPayloadException.damaged(
          ref, "its chunks hold " + filled + " bytes, and its enqueue states " + json.length);
    }
    String hash = Sha256.finish(digest);
    if (!hash.equals(ref.sha256())) {
      throw BrokenPayloadException.damaged(
          ref, "its SHA-256 is " + hash + ", and its enqueue states " + ref.sha256());
    }
    return json;
  }

  private static byte[] chunk(PayloadRef ref, int number, Source source) {
    long offset = ref.offsets().get(number);
    Stored stored = source.at(offset);
    String found;
    if (stored == null) {
      found = "no record";
    } else if (!Arrays.equals(stored.key(), PayloadRef.chunkKey(ref.id(), number))) {
      found = "a record whose key is not " + ref.id() + "/" + number;
    } else if (stored.value() == null) {
      found = "a tombstone";
    } else {
      return stored.value();
    }
    throw BrokenPayloadException.missing(
        ref,
        "chunk %s should be at offset %s of partition %s, which holds %s"
            .formatted(number, offset, ref.partition(), found));
  }
}
