package dev.sheaf.client.internal.bind;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import org.jspecify.annotations.Nullable;

/** Binds payloads with a mapper of Jackson 2. */
public record MapperJson(ObjectMapper mapper) implements PayloadJson {
  public static final MapperJson DEFAULT = new MapperJson(Binding.DEFAULT_MAPPER);

  @Override
  public JsonNode write(@Nullable Object payload) {
    return Binding.write(mapper, payload);
  }

  @Override
  public <T> T read(JsonNode json, Class<T> type) {
    return Binding.read(mapper, json, type);
  }

  @Override
  public <T> T readLarge(byte[] json, Class<T> type) {
    return Binding.readLarge(mapper, json, type);
  }

  @Override
  public Shape shapeOf(Class<?> type) {
    return MapperShape.of(mapper, mapper.constructType(type));
  }
}
