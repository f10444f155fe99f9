package dev.sheaf.proof.e2e.http;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.streamapp.internal.http.HttpApi;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Locale;

/**
 * The OpenAPI file as a judge of answers: their status, and the names and types of their fields.
 */
final class OpenApi {
  static final JsonNode FILE = load();

  /** Of a list, this many elements are judged: a page of 2,000 is more of the same. */
  private static final int SAMPLE = 50;

  private OpenApi() {}

  static void check(String method, String path, int status, JsonNode body) {
    JsonNode responses = pathItem(path).path(method.toLowerCase(Locale.ROOT)).path("responses");
    JsonNode response = resolve(responses.path(String.valueOf(status)));
    assertThat(response.isObject())
        .as("%s %s is described as giving %d: %s", method, path, status, body)
        .isTrue();
    assertThat(body.isNull()).isEqualTo(!response.has("content"));
    if (!body.isNull()) {
      check(response.at("/content/application~1json/schema"), body, path);
    }
  }

  static void checkJob(JsonNode job) {
    check(FILE.at("/components/schemas/Job"), job, "job");
  }

  static JsonNode resolve(JsonNode node) {
    return node.has("$ref") ? FILE.at(node.get("$ref").asText().substring(1)) : node;
  }

  private static JsonNode pathItem(String path) {
    JsonNode paths = FILE.get("paths");
    return paths.has(path)
        ? paths.get(path)
        : paths
            .propertyStream()
            .filter(item -> path.matches(item.getKey().replaceAll("\\{\\w+}", "[^/]+")))
            .findFirst()
            .orElseThrow()
            .getValue();
  }

  private static void check(JsonNode reference, JsonNode value, String where) {
    JsonNode schema = resolve(reference);
    if (schema.has("type")) {
      String type =
          value.isIntegralNumber()
              ? "integer"
              : value.getNodeType().name().toLowerCase(Locale.ROOT);
      assertThat(schema.get("type").toString()).as(where).contains(type);
    }
    if (schema.has("items")) {
      value
          .valueStream()
          .limit(SAMPLE)
          .forEach(element -> check(schema.get("items"), element, where + "[]"));
    }
    ObjectNode properties = Json.object();
    for (JsonNode part : schema.has("allOf") ? schema.get("allOf") : Json.array().add(schema)) {
      resolve(part)
          .path("required")
          .forEach(
              name -> assertThat(value.has(name.asText())).as("%s has %s", where, name).isTrue());
      resolve(part).path("properties").forEachEntry(properties::set);
    }
    if (!properties.isEmpty()) {
      value.forEachEntry(
          (name, member) -> {
            assertThat(properties.has(name)).as("%s.%s is described", where, name).isTrue();
            check(properties.get(name), member, where + "." + name);
          });
    }
  }

  private static JsonNode load() {
    try (InputStream file = HttpApi.class.getResourceAsStream("/openapi.json")) {
      return Json.read(file.readAllBytes());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
