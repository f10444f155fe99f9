package dev.sheaf.client.internal.send;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.client.SheafException;
import dev.sheaf.client.internal.text.EnqueueText;
import dev.sheaf.client.internal.text.Sha256;
import dev.sheaf.protocol.internal.enqueue.EnqueueParser;
import dev.sheaf.protocol.internal.enqueue.Idempotency;
import dev.sheaf.protocol.internal.enqueue.Limits;
import dev.sheaf.protocol.internal.enqueue.Payload;
import dev.sheaf.protocol.internal.enqueue.PayloadRef;
import dev.sheaf.protocol.internal.enqueue.ValidEnqueue;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.wire.Answer;
import java.io.ByteArrayOutputStream;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OutgoingTest {
  private static final long NOW = 1_900_000_000_000L;
  private static final String BIG = "'" + "x".repeat(2_000_000) + "'";

  private final ByteArrayOutputStream stored = new ByteArrayOutputStream();
  private final List<String> keys = new ArrayList<>();
  private int failAt = -1;
  private final ChunkStore store =
      new ChunkStore() {
        @Override
        public int nextPartition() {
          return 3;
        }

        @Override
        public CompletableFuture<Place> put(int partition, byte[] key, byte[] chunk) {
          assertThat(chunk.length).isBetween(1, Limits.CHUNK_BYTES);
          keys.add(new String(key, UTF_8));
          stored.writeBytes(chunk);
          return keys.size() == failAt
              ? CompletableFuture.failedFuture(new SheafException("no room"))
              : CompletableFuture.completedFuture(new Place(10L * keys.size(), NOW + keys.size()));
        }
      };

  private static Outgoing of(String payload, String fields) {
    String json = "{'type':'t','payload':" + payload + "," + fields + "}";
    return Outgoing.of(EnqueueText.tree(json.replace('\'', '"').getBytes(UTF_8)), NOW);
  }

  private List<ValidEnqueue> sent(String payload, String fields) {
    return of(payload, fields).upload(store).join().stream()
        .map(text -> EnqueueParser.parse(text, 0, text.length, NOW))
        .toList();
  }

  private static String list(int items, int bytesEach) {
    return Collections.nCopies(items, "'" + "x".repeat(bytesEach - 3) + "'").toString();
  }

  private static List<Integer> lengths(List<ValidEnqueue> parts) {
    return parts.stream().map(part -> ((Payload.Listed) part.payload()).items().size()).toList();
  }

  @Test
  void referenceDescribesTheChunks() {
    PayloadRef ref = sent(BIG, "'queue':'q'").get(0).policy().large();

    MessageDigest hash = Sha256.start();
    hash.update(stored.toByteArray());
    assertThat(stored.toString(UTF_8)).isEqualTo(BIG.replace('\'', '"'));
    assertThat(keys).containsExactly(ref.id() + "/0", ref.id() + "/1", ref.id() + "/2");
    assertThat(ref)
        .isEqualTo(
            new PayloadRef(
                ref.id(), 3, List.of(10L, 20L, 30L), 2_000_002, Sha256.finish(hash), NOW + 1, 1));
  }

  @Test
  void largeItemGoesAloneBetweenItsNeighboursWithTheirKey() {
    List<ValidEnqueue> parts =
        sent("{'a':1,'ids':[1,2," + BIG + ",3],'z':2}", "'batch':{'limit':9,'path':'.ids'}");

    assertThat(lengths(parts)).containsExactly(2, 1, 1);
    assertThat(parts)
        .map(part -> part.policy().large() != null)
        .containsExactly(false, true, false);
    assertThat(parts)
        .map(part -> part.policy().batch())
        .containsOnly(parts.get(0).policy().batch());
    assertThat(stored.toString(UTF_8))
        .startsWith("{\"a\":1,\"ids\":[\"x")
        .endsWith("x\"],\"z\":2}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "'bisect':true    | [[3,0],[1,0],[3,1],[1,0]]",
        "'sorted':true    | [[1,0],[1,0],[3,0],[3,1]]",
        "'dedup':true     | [[1,0],[3,0],[3,1]]",
        "'dedup_by':'.[0]'| [[3,1],[1,0]]"
      })
  void payloadThatIsLargeOutsideItsListGoesWholeWithTheListInOrder(String rule, String expected) {
    List<ValidEnqueue> parts =
        sent(
            "{'ids':[[3,0],[1,0],[3,1],[1,0]],'pad':" + BIG + "}",
            "'batch':{'limit':9,'path':'.ids'," + rule + "}");

    assertThat(Json.read(stored.toByteArray()).get("ids")).hasToString(expected);
    assertThat(lengths(parts)).containsExactly(Json.read(expected).size());
  }

  @ParameterizedTest
  @ValueSource(ints = {89_990, 200_000})
  void resendIsCutAlikeWhateverItsOtherSettings(int items) {
    String fields = "'batch':{'limit':1000},'idempotency_key':'k','idempotency_window':'1h'";
    List<ValidEnqueue> first = sent(list(items, 10), fields);

    assertThat(lengths(sent(list(items, 10), fields + ",'order_key':'" + "o".repeat(255) + "'")))
        .isEqualTo(lengths(first));
    // Stored keys depend on where the cuts are, so this number is a part of the format.
    assertThat(lengths(first).get(0)).isEqualTo(89_180);
    assertThat(first)
        .map(ValidEnqueue::idempotency)
        .isEqualTo(
            IntStream.range(0, first.size())
                .mapToObj(part -> new Idempotency(Idempotency.partKey("k", part), 3_600_000))
                .toList());
  }

  @Test
  void limitHoldsForAPayloadOrAnItemButNotForAListThatCanBeCut() {
    String most = "x".repeat(Limits.LARGE_PAYLOAD_BYTES - 2);

    assertThat(of("'" + most + "'", "'queue':'q'").size()).isEqualTo(Limits.LARGE_PAYLOAD_BYTES);
    assertThatThrownBy(() -> of("'x" + most + "'", "'queue':'q'"))
        .hasMessage("the payload has 33554433 bytes; the limit is 32 MiB (33554432 bytes)");
    assertThatThrownBy(() -> of("[1,'" + most + "']", "'batch':{'limit':9}"))
        .hasMessageContaining("the limit is 32 MiB");
    assertThat(of(list(43, 800_000), "'batch':{'limit':9}").inlineTexts()).hasSize(43);
  }

  @Test
  void customFoldIsRefusedBeforeTheUpload() {
    assertThatThrownBy(() -> of(BIG, "'batch':{'key':{},'when':'true','fold':'$new'}"))
        .hasMessageContaining("cannot go with a custom fold");
  }

  @Test
  void failedChunkStopsTheUploadAndGivesNoPartToSend() {
    failAt = 2;
    Outgoing enqueue = of("[1," + BIG + "," + BIG + "]", "'batch':{'limit':9}");

    assertThatThrownBy(enqueue.upload(store)::join).hasRootCauseMessage("no room");
    assertThat(keys).hasSize(2);
  }

  @Test
  void receiptIsADuplicateOnlyIfEveryPartWas() {
    assertThat(List.of(List.of(true, true), List.of(false, true), List.of(true, false)))
        .map(
            parts ->
                Channel.receipt(
                        parts.stream()
                            .<Answer>map(duplicate -> new Answer.Accepted(null, false, duplicate))
                            .map(CompletableFuture::completedFuture)
                            .toList())
                    .join()
                    .duplicate())
        .containsExactly(true, false, false);
  }
}
