package dev.sheaf.engine.internal.route;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sheaf.protocol.internal.config.Configuration;
import dev.sheaf.protocol.internal.config.TypeEntry;
import dev.sheaf.protocol.internal.config.TypeOverride;
import dev.sheaf.protocol.internal.enqueue.EnqueueParser;
import dev.sheaf.protocol.internal.enqueue.Limits;
import dev.sheaf.protocol.internal.enqueue.Policy;
import dev.sheaf.protocol.internal.enqueue.Refusal;
import dev.sheaf.protocol.internal.enqueue.ValidEnqueue;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Gives what {@link EnqueueParser} gives, with the defaults and the override that a configuration
 * has for the enqueue's type.
 */
record ConfiguredParser(Configuration configuration, Set<String> directQueues)
    implements Router.Parser {

  @Override
  public ValidEnqueue parse(byte[] text, int offset, int length, long acceptedAt) {
    EnqueueParser.checkSize("the enqueue", length);
    JsonNode json = completed(text, offset, length);
    ValidEnqueue enqueue = EnqueueParser.parse(json, acceptedAt);
    TypeEntry entry = entryOf(json);
    if (entry != null) {
      Policy overridden =
          entry.override().applyTo(enqueue.policy(), json.hasNonNull("max_latency"), directQueues);
      enqueue = TypeOverride.fitted(enqueue, overridden);
    }
    EnqueueParser.checkSizes(enqueue);
    return enqueue;
  }

  /** The enqueue's JSON with its defaults. */
  JsonNode completed(byte[] text, int offset, int length) {
    JsonNode json = EnqueueParser.tree(text, offset, length);
    TypeEntry entry = entryOf(json);
    return entry == null ? json : entry.complete((ObjectNode) json);
  }

  /** Whether {@link #parse} had to loosen the override, to fit one enqueue's long list. */
  boolean isLoosened(Policy policy) {
    TypeEntry entry = configuration.type(policy.type());
    return entry != null && !entry.override().applyTo(policy, true, directQueues).equals(policy);
  }

  /** The refusal of this text, which also says so if a default caused it. */
  Refusal explain(Refusal refusal, byte[] text) {
    if (configuration.typesVersion() == 0 || text.length > Limits.ENQUEUE_BYTES) {
      return refusal;
    }
    try {
      JsonNode json = EnqueueParser.tree(text, 0, text.length);
      TypeEntry entry = entryOf(json);
      return entry == null ? refusal : entry.explain(refusal, json);
    } catch (Refusal notEvenJson) {
      return refusal;
    }
  }

  private @Nullable TypeEntry entryOf(JsonNode enqueue) {
    JsonNode type = enqueue.path("type");
    return type.isTextual() ? configuration.type(type.textValue()) : null;
  }
}
