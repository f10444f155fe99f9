package dev.sheaf.proof.formats;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sheaf.proof.input.OneShard;
import dev.sheaf.protocol.internal.enqueue.EnqueueParser;
import dev.sheaf.protocol.internal.enqueue.Policy;
import dev.sheaf.protocol.internal.json.Json;
import java.util.List;
import java.util.stream.Stream;

/** The key that an enqueue gets and the shards that it goes to, as in {@code keys.jsonl}. */
final class Placement {
  static final List<String> ENQUEUES =
      Stream.of(
              "'payload':{'platform':'apple','ids':[1]},'batch':{'limit':1,'path':'.ids'}",
              "'payload':[1],'batch':{'limit':1}",
              "'payload':{'b':[1.10,1e2,-0],'😀':'\\u0001é','\\uffff':null,'a':true},'unique_key':{}",
              "'payload':{'a':[1,{'b':2,'c':3}],'d':4},'unique_key':{'only':['.a[1].b','.x']}",
              "'payload':{'a':[1,2],'d':4},'unique_key':{'except':['.a[0]']}",
              "'payload':1,'unique_key':'user:42'",
              "'payload':[1],'batch':{'limit':1,'key':'digest:daily'}",
              "'payload':[1],'batch':{'limit':1,'key':'digest:daily'},'order_key':'é😀'",
              "'payload':{'a':7.0},'tenant':{'path':'.a'},'order_key':'o'",
              "'payload':1,'idempotency_key':'order-7'",
              "'payload_ref':{'id':'p','partition':0,'offsets':[0],'bytes':1,'written_at':1800000000000,'sha256':'"
                  + "0".repeat(64)
                  + "'}",
              "'payload':1")
          .map(fields -> ("{'type':'push'," + fields + "}").replace('\'', '"'))
          .toList();

  private Placement() {}

  static JsonNode of(String enqueue) {
    ObjectNode json = Json.object().put("enqueue", enqueue);
    Policy policy = EnqueueParser.parse(Json.read(enqueue), OneShard.START).policy();
    if (policy.batch() != null || policy.unique() != null) {
      json.put("key", policy.batch() != null ? policy.batch().key() : policy.unique().key());
    }
    ObjectNode shards = json.putObject("shard_among");
    for (int count : new int[] {3, 8, 1_024}) {
      shards.put(String.valueOf(count), Messages.route(enqueue, count, 2, 300).partition());
    }
    return json;
  }
}
