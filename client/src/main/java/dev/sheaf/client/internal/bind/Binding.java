package dev.sheaf.client.internal.bind;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.datatype.jdk8.Jdk8Module;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import dev.sheaf.client.SheafException;
import dev.sheaf.client.internal.text.EnqueueText;
import dev.sheaf.client.internal.text.JsonText;
import dev.sheaf.protocol.internal.enqueue.Refusal;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.json.SpeltTrees;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Turns users' payload objects into JSON and back. */
public final class Binding {
  /** Ignores unknown members, so that producers can gain a field before their workers do. */
  public static final ObjectMapper DEFAULT_MAPPER = defaults().addModule(new NamedZones()).build();

  private Binding() {}

  /** The default mapper's settings, without {@link NamedZones}. */
  static JsonMapper.Builder defaults() {
    return JsonMapper.builder()
        .addModules(new JavaTimeModule(), new Jdk8Module(), new SpeltTrees())
        .addModule(new SimpleModule().setDeserializerModifier(new SqlDates()))
        .disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS)
        .disable(SerializationFeature.WRITE_DURATIONS_AS_TIMESTAMPS)
        .disable(DeserializationFeature.ADJUST_DATES_TO_CONTEXT_TIME_ZONE)
        .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
        .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
        .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
        .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES);
  }

  /**
   * Goes through text, so that the tree is exact whatever the mapper's settings. A large payload
   * stays text, as a {@link JsonText#node}.
   */
  public static JsonNode write(ObjectMapper mapper, @Nullable Object payload) {
    try {
      return EnqueueText.payload(mapper.writeValueAsBytes(payload));
    } catch (JsonProcessingException e) {
      throw Refusal.of("payload", "cannot be written as JSON: " + e.getOriginalMessage());
    }
  }

  public static <T> T read(ObjectMapper mapper, JsonNode json, Class<T> type) {
    if (JsonNode.class.isAssignableFrom(type) && type.isInstance(json)) {
      return type.cast(json);
    }
    try {
      return mapper.readValue(new TreeTokens(json, mapper), type);
    } catch (IOException e) {
      throw unreadable(Json.show(json), type, e);
    }
  }

  /** For a large payload, whose tree would take many times its bytes. */
  public static <T> T readLarge(ObjectMapper mapper, byte[] json, Class<T> type) {
    if (JsonNode.class.isAssignableFrom(type)) {
      return read(mapper, LongTextParser.tree(json), type);
    }
    try (JsonParser parser = new LongTextParser(json, mapper)) {
      return mapper.readValue(parser, type);
    } catch (IOException e) {
      throw unreadable("a payload of " + json.length + " bytes", type, e);
    }
  }

  public static SheafException unreadable(
      String what, Class<?> type, @Nullable String why, Exception e) {
    return new SheafException(
        "cannot read " + what + " as " + type.getSimpleName() + ": " + why, e);
  }

  private static SheafException unreadable(String what, Class<?> type, IOException e) {
    return unreadable(
        what,
        type,
        e instanceof JsonProcessingException fault ? fault.getOriginalMessage() : e.getMessage(),
        e);
  }
}
