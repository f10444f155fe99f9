package dev.sheaf.spring.internal.json;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.client.internal.bind.Binding;
import dev.sheaf.client.internal.bind.MapperJson;
import dev.sheaf.client.internal.bind.PayloadJson;
import dev.sheaf.client.internal.bind.Shape;
import dev.sheaf.client.internal.text.EnqueueText;
import dev.sheaf.protocol.internal.enqueue.Refusal;
import dev.sheaf.protocol.internal.json.Json;
import java.io.StringWriter;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.module.SimpleModule;

/**
 * Binds payloads with a mapper of Jackson 3. The trees in Sheaf's API are Jackson 2's, which that
 * mapper would take for beans, so it is taught them.
 */
final class Jackson3Json implements PayloadJson {
  private final JsonMapper mapper;

  private Jackson3Json(JsonMapper applications) {
    mapper =
        applications
            .rebuild()
            .addModule(
                new SimpleModule("sheaf-trees")
                    .addSerializer(JsonNode.class, new TreeWriter())
                    .addDeserializer(JsonNode.class, new TreeReader()))
            .build();
  }

  static @Nullable PayloadJson in(BeanFactory beans) {
    JsonMapper mapper = beans.getBeanProvider(JsonMapper.class).getIfAvailable();
    return mapper == null ? null : new Jackson3Json(mapper);
  }

  @Override
  public JsonNode write(@Nullable Object payload) {
    try {
      return EnqueueText.payload(mapper.writeValueAsBytes(payload));
    } catch (JacksonException e) {
      throw Refusal.of("payload", "cannot be written as JSON: " + e.getOriginalMessage());
    }
  }

  @Override
  public <T> T read(JsonNode json, Class<T> type) {
    return JsonNode.class.isAssignableFrom(type)
        ? MapperJson.DEFAULT.read(json, type)
        : bind(Json.bytes(json), type, () -> Json.show(json));
  }

  @Override
  public <T> T readLarge(byte[] json, Class<T> type) {
    return JsonNode.class.isAssignableFrom(type)
        ? MapperJson.DEFAULT.readLarge(json, type)
        : bind(json, type, () -> "a payload of " + json.length + " bytes");
  }

  @Override
  public Shape shapeOf(Class<?> type) {
    return Jackson3Shape.of(mapper, mapper.constructType(type));
  }

  private <T> T bind(byte[] json, Class<T> type, Supplier<String> what) {
    try {
      return mapper.readValue(json, type);
    } catch (JacksonException e) {
      throw Binding.unreadable(what.get(), type, e.getOriginalMessage(), e);
    }
  }

  private static final class TreeWriter extends ValueSerializer<JsonNode> {
    @Override
    public void serialize(JsonNode tree, JsonGenerator out, SerializationContext context) {
      out.writeRawValue(Json.text(tree));
    }
  }

  private static final class TreeReader extends ValueDeserializer<JsonNode> {
    /** Numbers are copied as they are spelt. */
    @Override
    public JsonNode deserialize(JsonParser in, DeserializationContext context) {
      StringWriter text = new StringWriter();
      try (JsonGenerator out = JsonMapper.shared().createGenerator(text)) {
        do {
          JsonToken token = in.currentToken();
          if (token.isNumeric()) {
            out.writeNumber(in.getString());
          } else {
            out.copyCurrentEvent(in);
          }
        } while (!out.streamWriteContext().inRoot() && in.nextToken() != null);
      }
      return Json.read(text.toString());
    }
  }
}
