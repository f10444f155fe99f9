package dev.sheaf.proof.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsParameters;
import com.sun.net.httpserver.HttpsServer;
import dev.sheaf.client.Connection;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.streamapp.internal.source.map.RegistryDecoder;
import dev.sheaf.streamapp.internal.source.registry.SchemaRegistry;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;

/**
 * The two reads of Confluent's REST API that Sheaf uses, on loopback: "Get schema string by ID" and
 * "Get schema by version", with the fields and error codes of its API reference.
 */
public final class MockRegistry implements AutoCloseable {
  /** Of the type {@code name} to a subject's version. */
  public record Reference(String name, String subject, int version) {}

  private record Answer(int status, String body) {}

  private final HttpServer server;
  private final List<ObjectNode> schemas = new CopyOnWriteArrayList<>();
  private final Set<String> deletedSubjects = ConcurrentHashMap.newKeySet();
  private final List<String> requests = new CopyOnWriteArrayList<>();
  private volatile Answer always;
  private volatile String authorization;

  public MockRegistry() throws IOException {
    this(HttpServer.create());
  }

  private MockRegistry(HttpServer server) throws IOException {
    this.server = server;
    server.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", this::serve);
    server.start();
  }

  /** Over TLS, for clients with a certificate only. */
  public static MockRegistry secured(SSLContext tls) throws IOException {
    HttpsServer server = HttpsServer.create();
    server.setHttpsConfigurator(
        new HttpsConfigurator(tls) {
          @Override
          public void configure(HttpsParameters connection) {
            SSLParameters parameters = tls.getDefaultSSLParameters();
            parameters.setNeedClientAuth(true);
            connection.setSSLParameters(parameters);
          }
        });
    return new MockRegistry(server);
  }

  /** What a producer's serializer writes: a zero, the id, and the data. */
  public static byte[] framed(int id, byte[] data) {
    return ByteBuffer.allocate(5 + data.length).put((byte) 0).putInt(id).put(data).array();
  }

  /** Framed Avro, written by Avro's own writer, of a value in Avro's JSON encoding. */
  public static byte[] avro(int id, String schemaText, String avroJson) throws IOException {
    Schema schema = new Schema.Parser().parse(schemaText);
    Object value =
        new GenericDatumReader<>(schema)
            .read(null, DecoderFactory.get().jsonDecoder(schema, avroJson));
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    BinaryEncoder out = EncoderFactory.get().directBinaryEncoder(bytes, null);
    new GenericDatumWriter<>(schema).write(value, out);
    return framed(id, bytes.toByteArray());
  }

  public String url() {
    return (server instanceof HttpsServer ? "https" : "http")
        + "://127.0.0.1:"
        + server.getAddress().getPort();
  }

  /** Sheaf's client of this registry, with more client properties. */
  public RegistryDecoder decoder(Map<String, String> properties) {
    return SchemaRegistry.of(
        Connection.to("unused:9092")
            .properties(Map.of(SchemaRegistry.URL, url()))
            .properties(properties));
  }

  /** Adds a subject's next version, and gives its id. The type is AVRO, JSON or PROTOBUF. */
  public synchronized int register(
      String subject, String type, String schema, Reference... references) {
    ObjectNode entry =
        Json.object()
            .put("subject", subject)
            .put("version", versionsOf(subject).size() + 1)
            .put("id", schemas.size() + 1)
            .put("schema", schema);
    // The registry leaves out both defaults.
    if (!type.equals("AVRO")) {
      entry.put("schemaType", type);
    }
    if (references.length > 0) {
      entry.set("references", Json.MAPPER.valueToTree(references));
    }
    schemas.add(entry);
    return schemas.size();
  }

  /** Its ids can still be read, and its versions with {@code deleted=true}. */
  public void deleteSoftly(String subject) {
    deletedSubjects.add(subject);
  }

  /** Demands this value of the header Authorization, or none if it is null. */
  public void demand(String authorization) {
    this.authorization = authorization;
  }

  /** Fails as the registry does when its store is down, until {@link #up}. */
  public void down() {
    always = error(500, 50_001, "Error in the backend data store");
  }

  /** Gives this answer to everything, as a proxy might, until {@link #up}. */
  public void answerAlways(int status, String body) {
    always = new Answer(status, body);
  }

  public void up() {
    always = null;
  }

  /** The paths that were asked for, with their queries. */
  public List<String> requests() {
    return List.copyOf(requests);
  }

  @Override
  public void close() {
    server.stop(0);
  }

  private void serve(HttpExchange exchange) throws IOException {
    try (exchange) {
      requests.add(exchange.getRequestURI().toString());
      Answer answer = Objects.requireNonNullElseGet(always, () -> answer(exchange));
      byte[] body = answer.body().getBytes(UTF_8);
      exchange.getResponseHeaders().add("Content-Type", "application/vnd.schemaregistry.v1+json");
      exchange.sendResponseHeaders(answer.status(), body.length);
      exchange.getResponseBody().write(body);
    }
  }

  private Answer answer(HttpExchange exchange) {
    if (authorization != null
        && !authorization.equals(exchange.getRequestHeaders().getFirst("Authorization"))) {
      return error(401, 401, "Unauthorized");
    }
    String path = exchange.getRequestURI().getRawPath();
    String[] parts = path.split("/", -1);
    if (path.matches("/schemas/ids/\\d+")) {
      int id = Integer.parseInt(parts[3]);
      return id < 1 || id > schemas.size()
          ? error(404, 40_403, "Schema " + id + " not found")
          : new Answer(
              200,
              schemas
                  .get(id - 1)
                  .deepCopy()
                  .retain("schema", "schemaType", "references")
                  .toString());
    }
    if (path.matches("/subjects/[^/]+/versions/\\d+")) {
      String subject = URLDecoder.decode(parts[2].replace("+", "%2B"), UTF_8);
      List<ObjectNode> versions = versionsOf(subject);
      int version = Integer.parseInt(parts[4]);
      if (versions.isEmpty()
          || (deletedSubjects.contains(subject)
              && !"deleted=true".equals(exchange.getRequestURI().getQuery()))) {
        return error(404, 40_401, "Subject not found");
      }
      return version < 1 || version > versions.size()
          ? error(404, 40_402, "Version not found")
          : new Answer(200, versions.get(version - 1).toString());
    }
    return error(404, 404, "HTTP 404 Not Found");
  }

  private List<ObjectNode> versionsOf(String subject) {
    return schemas.stream().filter(each -> each.get("subject").asText().equals(subject)).toList();
  }

  private static Answer error(int status, int code, String message) {
    return new Answer(
        status, Json.object().put("error_code", code).put("message", message).toString());
  }
}
