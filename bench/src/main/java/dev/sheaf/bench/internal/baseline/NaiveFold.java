package dev.sheaf.bench.internal.baseline;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import dev.sheaf.protocol.internal.json.Json;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import net.thisptr.jackson.jq.BuiltinFunctionLoader;
import net.thisptr.jackson.jq.JsonQuery;
import net.thisptr.jackson.jq.Scope;
import net.thisptr.jackson.jq.Versions;
import net.thisptr.jackson.jq.exception.JsonQueryException;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.kstream.KStream;
import org.apache.kafka.streams.processor.api.ContextualProcessor;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.state.KeyValueStore;

/**
 * The usual aggregate: repartition by key, keep each batch as JSON in a cached RocksDB store, and
 * run jq on every enqueue. It emits a batch as soon as it is full, and has no timers, checks or
 * workers to pay for.
 */
@SuppressWarnings("JavaLangClash") // Streams' own name for a record.
final class NaiveFold extends ContextualProcessor<byte[], byte[], byte[], byte[]> {

  private final Scope builtins = Scope.newEmptyScope();
  private final JsonQuery fold = compile("$existing | .deviceIds += ($new | .deviceIds)");
  private final JsonQuery when;
  private final int limit;

  private NaiveFold(int limit) {
    this.limit = limit;
    when = compile("(($existing | .deviceIds) + ($new | .deviceIds)) | length <= " + limit);
    BuiltinFunctionLoader.getInstance().loadFunctions(Versions.JQ_1_6, builtins);
  }

  static KStream<byte[], byte[]> apply(KStream<byte[], byte[]> enqueues, int limit) {
    return enqueues
        .selectKey(
            (none, text) ->
                Json.read(text)
                    .path("payload")
                    .path("app")
                    .asText()
                    .getBytes(StandardCharsets.UTF_8))
        .repartition()
        .process(new WithStore(() -> new NaiveFold(limit)));
  }

  @Override
  public void process(Record<byte[], byte[]> record) {
    KeyValueStore<Bytes, byte[]> batches = WithStore.of(context());
    Bytes key = Bytes.wrap(record.key());
    JsonNode batch = Json.read(record.value()).path("payload");
    byte[] stored = batches.get(key);
    if (stored != null) {
      Scope scope = Scope.newChildScope(builtins);
      scope.setValue("existing", Json.read(stored));
      scope.setValue("new", batch);
      if (run(when, scope).asBoolean()) {
        batch = run(fold, scope);
      } else {
        context().forward(record.withValue(stored));
      }
    }
    if (batch.path("deviceIds").size() >= limit) {
      context().forward(record.withValue(Json.bytes(batch)));
      batches.put(key, null);
    } else {
      batches.put(key, Json.bytes(batch));
    }
  }

  private static JsonNode run(JsonQuery query, Scope scope) {
    List<JsonNode> outputs = new ArrayList<>(1);
    try {
      query.apply(scope, NullNode.instance, outputs::add);
    } catch (JsonQueryException e) {
      throw new UncheckedIOException(e);
    }
    return outputs.get(0);
  }

  private static JsonQuery compile(String source) {
    try {
      return JsonQuery.compile(source, Versions.JQ_1_6);
    } catch (JsonQueryException e) {
      throw new UncheckedIOException(e);
    }
  }
}
