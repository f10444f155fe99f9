package dev.sheaf.streamapp.internal.source;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sheaf.protocol.internal.json.Json;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * How one source is doing, in the whole namespace.
 *
 * @param lag committed offsets of its topic that it has yet to pass; null if Kafka does not tell
 * @param error why it is failing; or, in any state, which records it has lately missed
 */
public record SourceStatus(
    String name, String topic, State state, @Nullable Long lag, @Nullable String error) {
  /** A paused source is never failing, though it may have an error. */
  public enum State {
    RUNNING,
    PAUSED,
    FAILING;

    public String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  public ObjectNode toJson() {
    return Json.object()
        .put("name", name)
        .put("topic", topic)
        .put("state", state.label())
        .put("lag", lag)
        .put("error", error);
  }
}
