package dev.sheaf.client.internal.chunk;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sheaf.protocol.internal.enqueue.Limits;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.wire.JobView;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.function.Function;

/** Writes a job as one line of JSON. It copies a large payload once, and never as text. */
public final class JobLine {
  private static final byte[] PAYLOAD = ",\"payload\":".getBytes(StandardCharsets.UTF_8);
  private static final byte[] NEWLINE = {'\n'};

  private JobLine() {}

  public static boolean isLarge(JobView job) {
    return requireNonNull(job.payload()).length > Limits.ENQUEUE_BYTES;
  }

  /** {@code fields} presents a job. The line ends with its newline. */
  public static byte[] of(JobView job, Function<JobView, ObjectNode> fields) {
    if (!isLarge(job)) {
      byte[] json = Json.bytes(fields.apply(job));
      return ByteBuffer.allocate(json.length + 1).put(json).put(NEWLINE).array();
    }
    byte[] payload = requireNonNull(job.payload());
    byte[] rest = Json.bytes(fields.apply(job.fetched(new byte[0])).without("payload"));
    return ByteBuffer.allocate(rest.length + PAYLOAD.length + payload.length + 1)
        .put(rest, 0, rest.length - 1)
        .put(PAYLOAD)
        .put(payload)
        .put((byte) '}')
        .put(NEWLINE)
        .array();
  }
}
