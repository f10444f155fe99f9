package dev.sheaf.engine.internal.fold.jq;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.sheaf.protocol.internal.json.Utf8;
import net.thisptr.jackson.jq.exception.JsonQueryException;

/** An error that jq's {@code try} can catch. It is cheap to make, whatever the value's size. */
final class JqError extends JsonQueryException {
  private static final long serialVersionUID = 1L;
  private static final int SHOWN_BYTES = 40;

  private final transient JsonNode value;

  JqError(JsonNode value) {
    super("jq error");
    this.value = value;
  }

  JqError(String message) {
    this(TextNode.valueOf(message));
  }

  /** For example {@code number (1) has no keys}. */
  static JqError of(JsonNode subject, String complaint) {
    return new JqError(describe(subject) + " " + complaint);
  }

  static String describe(JsonNode value) {
    Meter.charge(8L * Meter.STEP);
    String type = MeteredValues.type(value);
    if (value.isContainerNode() || value.isNull()) {
      return type;
    }
    String text = value.isNumber() ? JsonOutput.json(value) : value.asText();
    String shown = Utf8.shorten(text, SHOWN_BYTES);
    return type + (value.isTextual() ? " (\"" + shown + "\")" : " (" + shown + ")");
  }

  @Override
  public JsonNode getMessageAsJsonNode() {
    return value;
  }

  @Override
  public synchronized Throwable fillInStackTrace() {
    return this;
  }
}
