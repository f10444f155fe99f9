package dev.sheaf.engine.internal.stage;

import dev.sheaf.protocol.internal.wire.Caller;
import dev.sheaf.protocol.internal.wire.Frame;
import dev.sheaf.protocol.internal.wire.MalformedException;
import dev.sheaf.protocol.internal.wire.NewerFormatException;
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
 */
public record Input(
    String topic,
    int partition,
    long offset,
    long timestamp,
    byte @Nullable [] value,
    @Nullable Caller caller) {
  private static final Logger LOG = LoggerFactory.getLogger(Input.class);

  /** For a message. */
  public String place() {
    return "offset " + offset + " of " + topic + "-" + partition;
  }

  /**
   * The message in this record. Null, with a warning, if it is garbage; and null after a call of
   * {@code ifUnreadable} if it is a message, but of a later release or with a wrong body.
   */
  public <T> @Nullable T decodeOrSkip(
      Function<byte @Nullable [], T> decoder, Consumer<RuntimeException> ifUnreadable) {
    try {
      return decoder.apply(value);
    } catch (MalformedException | NewerFormatException e) {
      if (Frame.isMessage(value)) {
        ifUnreadable.accept(e);
      } else {
        LOG.warn("Skipped {}: {}", place(), e.getMessage());
      }
      return null;
    }
  }
}
