package dev.sheaf.engine.internal.stage;

import dev.sheaf.protocol.internal.enqueue.Traceparent;
import dev.sheaf.protocol.internal.wire.Caller;
import dev.sheaf.protocol.internal.wire.Frame;
import dev.sheaf.protocol.internal.wire.MalformedException;
import dev.sheaf.protocol.internal.wire.NewerFormatException;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One record for a {@link Stage}.
 *
 * @param timestamp when Kafka accepted it
 * @param caller who waits for the receipts of an enqueue record, if anyone
 * @param origins where its enqueues came from, if a source wrote it
 * @param traceparent from its header, for the enqueues in it that have none
 */
public record Input(
    String topic,
    int partition,
    long offset,
    long timestamp,
    byte @Nullable [] value,
    @Nullable Caller caller,
    @Nullable Origins origins,
    @Nullable Traceparent traceparent) {
  private static final Logger LOG = LoggerFactory.getLogger(Input.class);

  public Input(
      String topic,
      int partition,
      long offset,
      long timestamp,
      byte @Nullable [] value,
      @Nullable Caller caller) {
    this(topic, partition, offset, timestamp, value, caller, null, null);
  }

  public Input withValue(byte[] other) {
    return new Input(topic, partition, offset, timestamp, other, null);
  }

  /** Says where the record is, for a log or an error message. */
  public String place() {
    return "offset " + offset + " of " + topic + "-" + partition;
  }

  /**
   * Returns the message in this record, or nothing if there is none to act on. Bytes that Sheaf did
   * not write get a warning. A message of a later release, or with a damaged body, goes to {@code
   * ifUnreadable}.
   */
  public <T> Optional<T> decodeOrSkip(
      Function<byte @Nullable [], T> decoder, Consumer<RuntimeException> ifUnreadable) {
    try {
      return Optional.of(decoder.apply(value));
    } catch (MalformedException | NewerFormatException e) {
      if (Frame.isMessage(value)) {
        ifUnreadable.accept(e);
      } else {
        LOG.warn("Skipped {}: {}", place(), e.getMessage());
      }
      return Optional.empty();
    }
  }
}
