package dev.sheaf.streamapp.internal.topics;

import dev.sheaf.protocol.internal.enqueue.Traceparent;
import java.nio.charset.StandardCharsets;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/** The trace context that an instrumented producer puts on a record. */
public final class TraceHeader {
  private TraceHeader() {}

  /** Null if it is absent or malformed. Of several, the last counts, as is usual in Kafka. */
  public static @Nullable Traceparent of(Headers headers) {
    Header header = headers.lastHeader(Traceparent.NAME);
    return header == null || header.value() == null
        ? null
        : Traceparent.ofHeader(new String(header.value(), StandardCharsets.UTF_8));
  }
}
