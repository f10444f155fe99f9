package dev.sheaf.client.internal.bind;

import com.fasterxml.jackson.databind.JsonNode;
import org.jspecify.annotations.Nullable;

/** One way of writing payload objects as JSON and reading them back: a mapper and its settings. */
public interface PayloadJson {
  /** Gives what {@link Binding#write} gives, and throws {@code Refusal} likewise. */
  JsonNode write(@Nullable Object payload);

  /** Throws {@code SheafException} if the JSON does not fit. */
  <T> T read(JsonNode json, Class<T> type);

  /** For a large payload, whose tree would take many times its bytes. */
  <T> T readLarge(byte[] json, Class<T> type);

  Shape shapeOf(Class<?> type);
}
