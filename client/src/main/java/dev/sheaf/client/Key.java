package dev.sheaf.client;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.sheaf.client.internal.libraries.LeastVersions;
import dev.sheaf.protocol.internal.json.Json;
import java.util.Arrays;

/** A batch key or a unique key: given, or derived from the type and the payload. */
public final class Key {
  private final JsonNode json;

  private Key(JsonNode json) {
    this.json = json;
  }

  /** This text, up to 255 bytes. As a unique key it is shared by all types and queues. */
  public static Key of(String text) {
    LeastVersions.check();
    return new Key(TextNode.valueOf(requireNonNull(text)));
  }

  /** Derived from the values at these paths, such as {@code .user.id}. */
  public static Key only(String... paths) {
    return derived("only", paths);
  }

  /** Derived from the payload without the values at these paths. */
  public static Key except(String... paths) {
    return derived("except", paths);
  }

  /** Derived from the whole payload. */
  public static Key wholePayload() {
    LeastVersions.check();
    return new Key(Json.object());
  }

  JsonNode json() {
    return json;
  }

  private static Key derived(String field, String... paths) {
    LeastVersions.check();
    ObjectNode json = Json.object();
    Arrays.stream(paths).forEach(json.putArray(field)::add);
    return new Key(json);
  }
}
