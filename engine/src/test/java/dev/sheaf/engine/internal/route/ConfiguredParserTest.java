package dev.sheaf.engine.internal.route;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.sheaf.protocol.internal.config.ConfigDocument;
import dev.sheaf.protocol.internal.config.ConfigFault;
import dev.sheaf.protocol.internal.config.Configuration;
import dev.sheaf.protocol.internal.enqueue.EnqueueParser;
import dev.sheaf.protocol.internal.enqueue.Policy;
import dev.sheaf.protocol.internal.enqueue.Refusal;
import dev.sheaf.protocol.internal.enqueue.ValidEnqueue;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Single quotes stand for double ones. */
class ConfiguredParserTest {
  private static final long NOW = 1_800_000_000_000L;
  private static final String PAYLOAD = "'payload':{'ids':[1,2],'account':7}";
  private static final String LARGE =
      "'payload_ref':{'id':'x','partition':0,'offsets':[0],'bytes':9,'written_at':%d,'sha256':'%s'}"
          .formatted(NOW, "0".repeat(64));

  /** With this entry for the type {@code t}, and with the queue {@code direct} direct. */
  static ConfiguredParser parserOf(String entry) {
    byte[] file = ("types: {t: {" + entry + "}}").getBytes(UTF_8);
    return new ConfiguredParser(Configuration.of(ConfigDocument.parse(file)), Set.of("direct"));
  }

  private static byte[] enqueue(String payload, String fields) {
    return ("{'type':'t'," + payload + (fields == null ? "" : "," + fields) + "}")
        .replace('\'', '"')
        .getBytes(UTF_8);
  }

  private static ValidEnqueue parse(String entry, String payload, String fields) {
    byte[] text = enqueue(payload, fields);
    return parserOf(entry).parse(text, 0, text.length, NOW);
  }

  private static String refusal(String entry, String payload, String fields) {
    Refusal refusal = catchThrowableOfType(Refusal.class, () -> parse(entry, payload, fields));
    return parserOf(entry).explain(refusal, enqueue(payload, fields)).getMessage();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      textBlock =
          """
          queue: q, retry_limit: 2, tenant: {path: .account} ; ; 'queue':'q','retry_limit':2,'tenant':'7'
          queue: q, tenant: a               ; 'queue':'own','tenant':null ; 'queue':'own','tenant':'a'
          backoff: {base_ms: 1}             ; 'backoff':{'exponent':2} ; 'backoff':{'exponent':2}
          batch: {limit: 9, path: .ids}     ; ; 'batch':{'limit':9,'path':'.ids'}
          batch: {limit: 9, bisect: true}   ; 'batch':{'limit':3,'path':'.ids'} ; 'batch':{'limit':3,'path':'.ids'}
          batch: {limit: 9, path: .ids}     ; 'batch':false ;
          batch: {limit: 9, path: .ids}     ; 'unique_key':'k' ; 'unique_key':'k'
          unique_key: k, unique_while: active ; 'batch':false ; 'unique_key':'k','unique_while':'active'
          unique_key: k, unique_while: active ; 'order_key':'o' ; 'order_key':'o'
          unique_key: k, unique_while: active ; 'batch':{'limit':3,'path':'.ids'} ; 'batch':{'limit':3,'path':'.ids'}
          unique_key: k                     ; 'unique_while':'exists' ; 'unique_key':'k','unique_while':'exists'
          unique_while: active              ; ;
          unique_while: active              ; 'unique_key':'k' ; 'unique_key':'k','unique_while':'active'
          idempotency_window: 1h            ; ;
          idempotency_window: 1h            ; 'idempotency_key':'k' ; 'idempotency_key':'k','idempotency_window':'1h'
          max_latency: 1s                   ; 'batch':{'limit':3,'path':'.ids','max_delay':'2s'} ; 'batch':{'limit':3,'path':'.ids','max_delay':'2s'}
          batch: {limit: 9, path: .ids, max_delay: 9s, quiet: 1s} ; 'max_latency':'2s' ; 'max_latency':'2s','batch':{'limit':9,'path':'.ids'}
          override: {queue: q, retry_limit: 0, backoff: {base_ms: 1}} ; 'queue':'own','retry_limit':5,'backoff':{'exponent':2} ; 'queue':'q','retry_limit':0,'backoff':{'base_ms':1}
          override: {batch: {limit: 1, max_delay: 1s}} ; ;
          batch: {limit: 9, path: .ids}, override: {batch: {limit: 1, max_bytes: 99}} ; ; 'batch':{'limit':1,'path':'.ids','max_bytes':99}
          override: {batch: {limit: 1, max_bytes: 99}} ; 'batch':{'key':'k','when':'1','fold':'1'} ; 'batch':{'key':'k','when':'1','fold':'1','max_bytes':99}
          override: {batch: {limit: 1}}     ; 'batch':{'key':'k','when':'(($existing|.ids)+($new|.ids))|length<=9','fold':'$existing|.ids+=($new|.ids)'} ; 'batch':{'key':'k','limit':1,'path':'.ids'}
          override: {batch: {max_delay: 1h}} ; 'batch':{'limit':3,'path':'.ids'} ; 'batch':{'limit':3,'path':'.ids','max_delay':'1h'}
          override: {batch: {max_delay: 1h}} ; 'max_latency':'2s','batch':{'limit':3,'path':'.ids'} ; 'max_latency':'2s','batch':{'limit':3,'path':'.ids','max_delay':'2s'}
          override: {max_latency: 1s}       ; 'batch':{'limit':3,'path':'.ids','max_delay':'2s'} ; 'max_latency':'1s','batch':{'limit':3,'path':'.ids','max_delay':'1s'}
          """)
  void enqueueMeansWhatItWouldWithTheseFields(String entry, String own, String meant) {
    byte[] text = enqueue(PAYLOAD, meant);
    ValidEnqueue expected = EnqueueParser.parse(text, 0, text.length, NOW);

    ValidEnqueue actual = parse(entry, PAYLOAD, own);

    assertThat(actual.policy()).isEqualTo(expected.policy());
    assertThat(actual.idempotency()).isEqualTo(expected.idempotency());
  }

  @Test
  void overrideGivesWayToAListThatItWouldSplitTooOften() {
    String payload = "'payload':" + Collections.nCopies(2_500, 1);
    String own = "'batch':{'limit':100}";

    assertThat(parse("override: {batch: {limit: 1}}", payload, own).policy().listForm().limit())
        .isEqualTo(3);
    assertThat(parse("override: {batch: {limit: 2, max_bytes: 1}}", payload, own).batches())
        .isBetween(500, 1_000);
    String wide =
        "'payload':{'pad':'%s','ids':%s}"
            .formatted("x".repeat(400_000), Collections.nCopies(100, 1));
    assertThat(
            parse("override: {batch: {limit: 1}}", wide, "'batch':{'limit':100,'path':'.ids'}")
                .batches())
        .isEqualTo(34);
  }

  @Test
  void largePayloadMustStateWhatADefaultWouldSupply() {
    assertThat(refusal("batch: {limit: 2, key: k}", LARGE, null)).contains("its own batch");
    assertThat(refusal("unique_key: {}", LARGE, null)).contains("its own unique_key");
    assertThat(refusal("tenant: {path: .a}", LARGE, null))
        .contains("its own tenant", "tenant is a default of type \"t\"");

    Policy policy =
        parse("batch: {limit: 2}, tenant: a, queue: q", LARGE, "'batch':false,'tenant':'b'")
            .policy();
    assertThat(List.of(policy.queue(), policy.tenant())).containsExactly("q", "b");
  }

  @Test
  void largePayloadIsNotOverriddenIntoADirectQueue() {
    assertThat(parse("override: {queue: direct}", LARGE, "'queue':'q'").policy().queue())
        .isEqualTo("q");
    assertThat(parse("override: {queue: direct}", PAYLOAD, null).policy().queue())
        .isEqualTo("direct");
  }

  @Test
  void refusalBlamesADefaultOnlyIfOneCausedIt() {
    String entry = "batch: {limit: 1, path: .ids}";
    String blame = "(batch is a default of type \"t\" in the configuration)";

    assertThat(refusal(entry, "'payload':{}", null)).startsWith("batch.path").endsWith(blame);
    assertThat(refusal(entry, "'payload':{'ids':" + Collections.nCopies(1_001, 1) + "}", null))
        .endsWith(blame);
    assertThat(refusal(entry, PAYLOAD, "'batch':{'limit':1}")).doesNotContain("default");
    assertThat(refusal(entry, PAYLOAD, "'max_latency':5")).doesNotContain("default");
    assertThat(refusal(entry, PAYLOAD, "'")).startsWith("not valid JSON");
  }

  @Test
  void jqOfADefaultIsCompiledWhenTheFileIsRead() {
    assertThatThrownBy(() -> parserOf("batch: {key: k, when: true,\n fold: $nwe}"))
        .isInstanceOf(ConfigFault.class)
        .hasMessageStartingWith("line 2, in types.t: batch.fold is not valid jq");
  }
}
