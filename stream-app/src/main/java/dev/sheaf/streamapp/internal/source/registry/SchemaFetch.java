package dev.sheaf.streamapp.internal.source.registry;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.streamapp.internal.source.map.RegistryFailure;
import dev.sheaf.streamapp.internal.source.map.UndecodableBytes;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.HashSet;
import java.util.Set;
import org.apache.avro.NameValidator;
import org.apache.avro.Schema;

/** Fetches the schema of one id, with those that it refers to. */
final class SchemaFetch {
  private static final int MAX_REFERENCES = 200;
  private static final int MAX_CHARACTERS = 8 << 20;

  private final RegistryApi api;
  private final Set<String> fetched = new HashSet<>();
  private int characters;

  /** Lenient, since data has been written with whatever the registry took. */
  private final Schema.Parser parser =
      new Schema.Parser(NameValidator.NO_VALIDATION).setValidateDefaults(false);

  private SchemaFetch(RegistryApi api) {
    this.api = api;
  }

  static WriterSchema of(RegistryApi api, int id) throws RegistryFailure {
    JsonNode answer = id < 0 ? null : api.schemaAt("/schemas/ids/" + id);
    if (answer == null) {
      return new WriterSchema.Unusable("is not in the registry");
    }
    // A registry leaves out the type of an Avro schema.
    String type = answer.path("schemaType").asText("AVRO");
    return switch (type) {
      case "AVRO" -> new SchemaFetch(api).avro(answer);
      case "JSON" -> new WriterSchema.JsonText();
      default ->
          new WriterSchema.Unusable(
              "is %s; Sheaf reads only Avro and JSON"
                  .formatted(type.equals("PROTOBUF") ? "Protobuf" : Json.quote(type)));
    };
  }

  private WriterSchema avro(JsonNode answer) throws RegistryFailure {
    try {
      Schema schema = parse(answer);
      return new WriterSchema.Avro(schema, characters);
    } catch (UndecodableBytes e) {
      return new WriterSchema.Unusable(String.valueOf(e.getMessage()));
    } catch (StackOverflowError e) {
      return new WriterSchema.Unusable("is nested too deeply");
    }
  }

  /** The parser remembers the names that the references define. */
  private Schema parse(JsonNode answer) throws RegistryFailure, UndecodableBytes {
    String text = answer.path("schema").asText();
    characters += text.length();
    if (characters > MAX_CHARACTERS || fetched.size() > MAX_REFERENCES) {
      throw new UndecodableBytes("has more than 200 references, or with them more than 8 MiB");
    }
    for (JsonNode reference : answer.path("references")) {
      String subject = reference.path("subject").asText();
      int version = reference.path("version").asInt();
      // Records outlive a schema that has been deleted softly.
      String path =
          "/subjects/%s/versions/%d?deleted=true"
              .formatted(
                  URLEncoder.encode(subject, StandardCharsets.UTF_8).replace("+", "%20"), version);
      if (fetched.add(path)) {
        JsonNode referred = api.schemaAt(path);
        if (referred == null) {
          throw new UndecodableBytes(
              "refers to version %d of subject %s, which is not in the registry"
                  .formatted(version, Json.quote(subject)));
        }
        parse(referred);
      }
    }
    try {
      return parser.parse(text);
    } catch (RuntimeException e) {
      throw new UndecodableBytes(
          "is not valid Avro: " + Json.quote(String.valueOf(e.getMessage())));
    }
  }
}
