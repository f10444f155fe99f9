package dev.sheaf.streamapp.internal.source.registry;

import com.fasterxml.jackson.databind.JsonNode;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Expiry;
import dev.sheaf.client.Connection;
import dev.sheaf.streamapp.internal.source.map.PlainDecoding;
import dev.sheaf.streamapp.internal.source.map.RegistryDecoder;
import dev.sheaf.streamapp.internal.source.map.RegistryFailure;
import dev.sheaf.streamapp.internal.source.map.UndecodableBytes;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;

/** Reads Confluent's framing: a zero, a schema's id in four bytes, and then Avro or JSON. */
public final class SchemaRegistry implements RegistryDecoder {
  /** The client property that names the registry, which {@code --schema-registry} sets. */
  public static final String URL = "schema.registry.url";

  private static final int FRAME_BYTES = 5;
  private static final Duration TIMEOUT = Duration.ofSeconds(5);

  /** In characters of schemas. The least weight bounds the number of entries too. */
  private static final int CACHE_WEIGHT = 16 << 20;

  private static final int LEAST_WEIGHT = 2_048;

  /** An id never changes its schema, but one that is missing may be about to come. */
  private static final Duration UNUSABLE_FOR = Duration.ofSeconds(1);

  private static final Duration FOR_EVER = Duration.ofNanos(Long.MAX_VALUE);

  private final RegistryApi api;
  private final Cache<Integer, WriterSchema> schemas =
      Caffeine.newBuilder()
          .maximumWeight(CACHE_WEIGHT)
          .<Integer, WriterSchema>weigher(
              (id, schema) ->
                  LEAST_WEIGHT + (schema instanceof WriterSchema.Avro avro ? avro.characters() : 0))
          .expireAfter(
              Expiry.<Integer, WriterSchema>writing(
                  (id, schema) ->
                      schema instanceof WriterSchema.Unusable ? UNUSABLE_FOR : FOR_EVER))
          .executor(Runnable::run)
          .build();

  SchemaRegistry(RegistrySettings settings, Duration timeout) {
    api = new RegistryApi(settings, timeout);
  }

  /**
   * The registry that the connection's properties name, or {@link RegistryDecoder#NONE}. It calls
   * nothing yet, and needs no closing.
   *
   * @throws IllegalArgumentException with the cause, if the properties are wrong
   */
  public static RegistryDecoder of(Connection connection) {
    String urls = connection.properties().getOrDefault(URL, "").toString();
    return urls.isBlank()
        ? NONE
        : new SchemaRegistry(RegistrySettings.of(urls, connection.properties()), TIMEOUT);
  }

  @Override
  public JsonNode decode(byte[] framed) throws UndecodableBytes, RegistryFailure {
    if (framed.length < FRAME_BYTES || framed[0] != 0) {
      throw new UndecodableBytes(
          "does not start with a zero byte and a schema's id, as the format registry needs;"
              + " plain JSON needs the format json");
    }
    int id = ByteBuffer.wrap(framed).getInt(1);
    WriterSchema schema = schemas.getIfPresent(id);
    if (schema == null) {
      // Not inside the cache's lock, where a slow registry would hold up other sources.
      schema = SchemaFetch.of(api, id);
      schemas.put(id, schema);
    }
    if (schema instanceof WriterSchema.Unusable unusable) {
      throw new UndecodableBytes("names schema " + id + ", which " + unusable.cause());
    }
    if (schema instanceof WriterSchema.Avro avro) {
      try {
        return AvroReader.read(avro.schema(), framed, FRAME_BYTES);
      } catch (IOException e) {
        throw new UndecodableBytes(
            "cannot be read as Avro of schema " + id + ": " + e.getMessage());
      }
    }
    return PlainDecoding.json(framed, FRAME_BYTES);
  }
}
