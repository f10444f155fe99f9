package dev.sheaf.client.internal.chunk;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sheaf.client.UnavailableException;
import dev.sheaf.client.internal.chunk.PayloadAssembly.Stored;
import dev.sheaf.protocol.internal.enqueue.EnqueueParser;
import dev.sheaf.protocol.internal.enqueue.PayloadRef;
import dev.sheaf.protocol.internal.enqueue.Policy;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.wire.JobId;
import dev.sheaf.protocol.internal.wire.JobView;
import dev.sheaf.protocol.internal.wire.Status;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PayloadAssemblyTest {
  private static final String LIST =
      "{\"x\":[9],\"a\":[0,{\"l\":[ \"é,\" ,\n{\"l\":[]},\t3 ]}],\"z\":1}";

  private final Map<Long, Stored> log = new HashMap<>();

  @Test
  void joinsChunksThatCutThroughCharactersAndKeepsEveryByte() throws Exception {
    String json = "{\"Aa\":\"ééééé😀\\n\",\"BB\":[1e-06,-0,1.50],\"c\":{\"Aa\":1}}";
    JobView whole = fetch(write(json));

    assertThat(new String(whole.payload(), UTF_8)).isEqualTo(json);
    assertThat(whole.policy().large()).isNull();
  }

  @Test
  void payloadOfManyLinesComesAsOne() throws Exception {
    assertThat(fetch(write("[\r\n1\n]\n")).payload()).asString(UTF_8).isEqualTo("[  1 ] ");
    assertThat(fetch(write("[123,\n45678,9012]")).payload())
        .asString()
        .isEqualTo("[123, 45678,9012]");
  }

  @Test
  void batchKeepsOnlyTheItemsThatItsStandInNames() throws Exception {
    Map<String, String> kept =
        Map.of(
            "[0,1,2]", "[\"é,\",{\"l\":[]},3]",
            "[0,2]", "[\"é,\",3]",
            "[1]", "[{\"l\":[]}]",
            "[]", "[]");
    for (Map.Entry<String, String> each : kept.entrySet()) {
      JobView job = write(LIST.getBytes(UTF_8), ".a[1].l", 3, each.getKey());
      assertThat(Json.text(Json.read(fetch(job).payload())))
          .isEqualTo("{\"x\":[9],\"a\":[0,{\"l\":" + each.getValue() + "}],\"z\":1}");
    }
  }

  @Test
  void listThatIsNotAsTheEnqueueStatesIsDamage() throws Exception {
    byte[] json = LIST.getBytes(UTF_8);
    assertBroken(write(json, ".a[1].l", 1, "[0]"), "has 3 items, and its enqueue states 1");
    assertBroken(write(json, ".a[1].l", 4, "[3]"), "has 3 items, and its enqueue states 4");
    assertBroken(write(json, ".z", 1, "[0]"), "no list at batch.path \".z\"");
    assertBroken(write(json, ".", 1, "[0]"), "no list at batch.path \".\"");
  }

  @Test
  void whatTheRouterWouldRefuseIsDamage() throws Exception {
    assertBroken(write("{\"a\":[1,"), "not valid JSON, near byte 8");
    assertBroken(write("[\"a\nb\"]"), "not valid JSON");
    assertBroken(write("[\"\\q\"]"), "not valid JSON");
    assertBroken(write("\"unclosed"), "not valid JSON");
    assertBroken(write("  "), "no JSON value");
    assertBroken(write("{} {}"), "more follows");
    assertBroken(write("[{\"a\":1,\"b\":{\"c\":1},\"\\u0061\":2}]"), "field \"a\" is repeated");
    assertBroken(write("[".repeat(101) + "]".repeat(101)), "nested too deeply");
    assertBroken(write("1".repeat(1_001)), "too long");
    assertBroken(write("[1e99999999999]"), "too long");
    assertBroken(
        write("\"\u00c0\u0080\"".getBytes(ISO_8859_1), null, 1, "null"), "not valid UTF-8");
    assertThat(fetch(write("[".repeat(100) + "]".repeat(100))).payload()).hasSize(200);
  }

  @Test
  void eachWayToLoseAChunkIsNamed() throws Exception {
    JobView job = write("\"0123456789ab\"");
    byte[] key = PayloadRef.chunkKey("p", 1);

    log.remove(2L);
    assertBroken(job, "p is missing: chunk 1 should be at offset 2 of partition 0, which holds no");
    log.put(2L, new Stored(key, null));
    assertBroken(job, "a tombstone");
    log.put(2L, new Stored(PayloadRef.chunkKey("q", 1), new byte[7]));
    assertBroken(job, "key is not p/1");
    log.put(2L, new Stored(key, new byte[6]));
    assertBroken(job, "hold 13 bytes, and its enqueue states 14");
    log.put(2L, new Stored(key, new byte[8]));
    assertBroken(job, "more than the 14 bytes");
    log.put(2L, new Stored(key, "6789aB\"".getBytes(UTF_8)));
    assertBroken(job, "p is damaged: its SHA-256 is");
  }

  @Test
  void sourceThatFailsProvesNothing() throws Exception {
    JobView job = write("1");
    UnavailableException down = new UnavailableException("down", null);

    assertThatThrownBy(
            () ->
                PayloadAssembly.withPayload(
                    job,
                    offset -> {
                      throw down;
                    }))
        .isSameAs(down);
  }

  private void assertBroken(JobView job, String cause) {
    assertThatThrownBy(() -> fetch(job))
        .isInstanceOf(BrokenPayloadException.class)
        .hasMessageContaining(cause);
  }

  private JobView fetch(JobView job) {
    return PayloadAssembly.withPayload(job, log::get);
  }

  private JobView write(String json) throws Exception {
    return write(json.getBytes(UTF_8), null, 1, "null");
  }

  /** In chunks of 7 bytes, at even offsets. */
  private JobView write(byte[] json, String path, int items, String standIn) throws Exception {
    List<Long> offsets = new ArrayList<>();
    for (int at = 0; at < json.length; at += 7) {
      byte[] chunk = Arrays.copyOfRange(json, at, Math.min(json.length, at + 7));
      log.put(2L * offsets.size(), new Stored(PayloadRef.chunkKey("p", offsets.size()), chunk));
      offsets.add(2L * offsets.size());
    }
    String hash = HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(json));
    long now = 1_800_000_000_000L;
    ObjectNode enqueue = Json.object().put("type", "t");
    enqueue.set(
        PayloadRef.FIELD, new PayloadRef("p", 0, offsets, json.length, hash, now, items).toJson());
    if (path != null) {
      enqueue.putObject("batch").put("key", "k").put("limit", 10).put("path", path);
    }
    Policy policy = EnqueueParser.parse(enqueue, now).policy();
    return new JobView(
        new JobId(1, 0),
        policy,
        Status.IN_FLIGHT,
        0,
        0,
        items,
        true,
        new JobView.Timeline(0, 0, 0, 0, 0, 0, 0),
        null,
        List.of(),
        standIn.getBytes(UTF_8),
        null);
  }
}
