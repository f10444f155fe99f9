package dev.sheaf.proof.formats;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sheaf.engine.internal.shard.state.Table;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.wire.Frame;
import dev.sheaf.protocol.internal.wire.In;
import dev.sheaf.protocol.internal.wire.Out;
import dev.sheaf.protocol.internal.wire.Reply;
import dev.sheaf.protocol.internal.wire.Tagged;
import dev.sheaf.protocol.internal.wire.Versioned;
import dev.sheaf.protocol.internal.wire.v1.V1Clients;
import dev.sheaf.protocol.internal.wire.v1.V1Workers;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Set;
import java.util.stream.IntStream;

/** Writes what a release after this one might. */
public final class LaterRelease {
  static final String SKIPPABLE = "hint";
  static final String NEEDED = Tagged.NEEDED + "tenant";

  /** Their keys are data, not tags. */
  private static final Set<String> MAPS = Set.of("seenGrants", "earlierTopic");

  private LaterRelease() {}

  /** A message whose version is one too high for this release. */
  public static byte[] ofNextVersion(Frame kind) {
    return Frame.end(kind.begin(kind.format().current() + 1).text("a body of another shape"));
  }

  /** The message with one more field in each of its records. A routed one holds one enqueue. */
  static byte[] withTag(String tag, Frame kind, byte[] message) {
    if (kind == Frame.REPLY) {
      return V1Clients.cover(
          Reply.decode(message).caller(), inBody(tag, kind, V1Clients.uncover(message)));
    } else if (kind == Frame.DELIVERY || kind == Frame.LEASE_ENDED) {
      In in = kind.open(message).in();
      return V1Workers.cover(V1Workers.readMail(kind, in), new In(inBody(tag, kind, in.bytes())));
    }
    return kind == Frame.ROUTED ? inPolicy(tag, message) : inBody(tag, kind, message);
  }

  /** The stored value with one more field in each of its records. */
  static byte[] withTag(String tag, byte[] value) {
    return Table.value().raw(add(tag, Table.open(value))).toBytes();
  }

  private static byte[] inBody(String tag, Frame kind, byte[] message) {
    return Frame.end(kind.begin(kind.format().current()).raw(add(tag, kind.open(message).in())));
  }

  private static byte[] inPolicy(String tag, byte[] message) {
    In in = Frame.ROUTED.open(message).in();
    Out out = Frame.ROUTED.begin(Versioned.SERVICE.current());
    // The source and the age; the caller; the two places of the policy.
    IntStream.range(0, 5).forEach(unused -> out.number(in.number()));
    out.flag(in.flag()).fixed(in.fixed()).number(in.number()).number(in.number());
    out.number(in.number()).number(in.number()).bytes(add(tag, new In(in.bytes())));
    ByteBuffer rest = in.rest();
    return Frame.end(out.raw(Arrays.copyOfRange(rest.array(), rest.position(), rest.limit())));
  }

  private static byte[] add(String tag, In fields) {
    JsonNode tree = Tagged.read(fields, JsonNode.class);
    add(tag, tree);
    return Tagged.write(tree);
  }

  private static void add(String tag, JsonNode node) {
    if (!(node instanceof ObjectNode record)) {
      node.forEach(element -> add(tag, element));
      return;
    }
    record.properties().stream()
        .filter(field -> !MAPS.contains(field.getKey()))
        .forEach(field -> add(tag, field.getValue()));
    boolean namesAnAlternative =
        record.size() == 1 && Character.isUpperCase(record.fieldNames().next().charAt(0));
    if (!namesAnAlternative) {
      // First, so that the known fields are read after it.
      ObjectNode known = record.deepCopy();
      record.removeAll().set(tag, Json.read("{\"of\":[\"any\",{\"shape\":1.5}]}"));
      record.setAll(known);
    }
  }
}
