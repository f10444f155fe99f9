package dev.sheaf.client.internal.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.protocol.internal.enqueue.EnqueueParser;
import dev.sheaf.protocol.internal.enqueue.Refusal;
import dev.sheaf.protocol.internal.json.Json;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** A payload that is held as text must get the key, or the refusal, that the service would give. */
class EnqueueTextTest {
  private static final List<String> PAYLOADS =
      List.of(
          "null",
          "'é😀'",
          "[3,[1,[]],{'b':1,'a':2}]",
          "{'z':[-0,-0.0,1e-06,0.000001,1.50,1E5,0,12,true],'ids':[{'id':1},{'id':2,'a':{}}],"
              + "'😀':1,'\uffee':2,'a':{'y':[0,{'k':1},2],'x':'\\n'}}",
          "{'ids':[{'id':1},{'di':2}]}",
          "{'ids':7,'other':[]}");
  private static final List<String> KEYS =
      List.of(
          "'given'",
          "{}",
          "{'only':[]}",
          "{'only':['.']}",
          "{'only':['.nothing']}",
          "{'only':['.a.y[1].k','.z','.ids[1]','.[2].a','.nothing']}",
          "{'only':['.a','.a.x']}",
          "{'except':['.']}",
          "{'except':['.a.y[1]','.z','.[0]']}",
          "{'only':7}");
  private static final List<String> SETTINGS =
      List.of(
          "'unique_key':%s",
          "'batch':{'limit':5,'key':%s}",
          "'batch':{'limit':5,'path':'.ids','key':%s}",
          "'batch':{'limit':5,'path':'.[1][1]','key':%s}",
          "'batch':{'limit':5,'path':'.ids','dedup_by':'.id'}",
          "'batch':{'key':%s,'when':'true','fold':'$new'}");

  @Test
  void keysAndRefusalsAreThoseOfTheParser() {
    int derived = 0;
    for (String payload : PAYLOADS) {
      for (String settings : SETTINGS) {
        for (String key : KEYS) {
          String text = "{'type':'t','payload':" + payload + "," + settings.formatted(key) + "}";
          JsonNode json = Json.read(text.replace('\'', '"'));
          String expected = fate(() -> EnqueueText.keyOf(EnqueueParser.parse(json, 0).policy()));

          assertThat(fate(() -> EnqueueText.of(json, 0).key())).as(text).isEqualTo(expected);
          derived += expected.startsWith("t:") ? 1 : 0;
        }
      }
    }
    assertThat(derived).isGreaterThan(100);
  }

  @Test
  void enqueueThatIsLargeOnlyAsItWasWrittenIsAnOrdinaryTree() {
    String text = "{\"type\":\"t\",\"payload\":\"" + "\\u00e9".repeat(200_000) + "\"}";

    assertThat(EnqueueText.tree(text.getBytes(UTF_8)).get("payload").textValue())
        .isEqualTo("é".repeat(200_000));
  }

  @Test
  void onlyThePayloadMayBeLarge() {
    byte[] text = ("{\"type\":\"" + "x".repeat(900_000) + "\",\"payload\":1}").getBytes(UTF_8);

    assertThatThrownBy(() -> EnqueueText.tree(text))
        .hasMessageContainingAll("without its payload", "the limit is 900000");
  }

  private static String fate(Supplier<String> key) {
    try {
      return key.get();
    } catch (Refusal refusal) {
      return refusal.getMessage();
    }
  }
}
