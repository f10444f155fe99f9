package dev.sheaf.protocol.internal.enqueue;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EnqueueParserTest {
  private static final long NOW = 1_800_000_000_000L;

  /** Single quotes stand for double ones. */
  private static ValidEnqueue parse(String json) {
    byte[] bytes = json.replace('\'', '"').getBytes(StandardCharsets.UTF_8);
    return EnqueueParser.parse(bytes, 0, bytes.length, NOW);
  }

  private static ValidEnqueue with(String fields) {
    return parse("{'type':'t','payload':{'ids':[1],'platform':'apple'}," + fields + "}");
  }

  private static String keyOf(String payload, String batch) {
    return parse("{'type':'t','payload':" + payload + ",'batch':{'limit':5," + batch + "}}")
        .policy()
        .batch()
        .key();
  }

  private static String hashOf(String text) throws Exception {
    return "t:"
        + HexFormat.of()
            .formatHex(
                MessageDigest.getInstance("SHA-256")
                    .digest(text.replace('\'', '"').getBytes(StandardCharsets.UTF_8)));
  }

  @Test
  void absentAndNullFieldsTakeTheirDefaults() {
    ValidEnqueue enqueue =
        parse("{'type':'t','payload':null,'queue':null,'batch':null,'run_at':null}");
    assertThat(enqueue.policy())
        .isEqualTo(
            Policy.ofFirstRelease("default", "t", 600_000, null, null, null, null, null, null));
    assertThat(enqueue.runAt()).isEqualTo(NOW);
    assertThat(enqueue.payload().json()).asString().isEqualTo("null");
  }

  @Test
  void quotedNumbersAndPartialObjectsAreRead() {
    Policy policy =
        with("'retry_limit':'3','backoff':{'base_ms':'5'},'retention':{'dead_ms':7},'batch':{'limit':'100','path':'.ids','max_delay':'1m'}")
            .policy();
    assertThat(policy.retryLimit()).isEqualTo(3);
    assertThat(policy.backoff()).isEqualTo(new Backoff(5, 4, 30_000));
    assertThat(policy.retention()).isEqualTo(new Retention(0, 7));
    assertThat(policy.listForm().limit()).isEqualTo(100);
    assertThat(policy.maxLatencyMs()).isEqualTo(660_000);
  }

  @ParameterizedTest
  @CsvSource(
      quoteCharacter = '`',
      value = {
        "0,0",
        "'0',0",
        "'250ms',250",
        "'1h30m',5400000",
        "'2d',172800000",
        "'PT15S',15000",
        "'1.5s',1500"
      })
  void durationsHaveUnits(String json, long millis) {
    assertThat(with("'max_latency':" + json).policy().maxLatencyMs()).isEqualTo(millis);
  }

  @Test
  void timesAreRfc3339OrEpochMilliseconds() {
    assertThat(with("'run_at':'2030-01-01T01:00:00+01:00'").runAt()).isEqualTo(1_893_456_000_000L);
    assertThat(with("'ready_at':1893456000000").runAt()).isEqualTo(1_893_456_000_000L);
  }

  @Test
  void aSecondAheadCountsAsNowOnlyWithABatchOrAnOrderKey() {
    assertThat(with("'run_at':" + (NOW + 1_000) + ",'order_key':'k'").future()).isFalse();
    assertThat(with("'run_at':" + (NOW + 1_001) + ",'batch':{'limit':5,'path':'.ids'}").future())
        .isTrue();
    assertThat(with("'run_at':" + (NOW + 1)).future()).isTrue();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          'max_latency':30 | max_latency | a number and a unit
          'max_latency':'30' | max_latency | a number and a unit
          'max_latency':'-PT1S' | max_latency | a number and a unit
          'run_at':'2030-01-01T09:00:00' | run_at | no offset
          'run_at':1893456000 | run_at | epoch seconds
          'run_at':1893456000000,'ready_at':1893456000000 | ready_at | only one
          'qeueu':'a' | qeueu | did you mean "queue"
          'metadata':{} | metadata | "metadata"; the fields are "type", "payload", "queue",
          'backoff':{'kind':1} | backoff.kind | the fields are "backoff.base_ms", "backoff.exponent"
          'queue':'a','queue':'b' | queue | is repeated
          'queue':'a,b' | queue | may not hold
          'queue':'' | queue | is empty
          'queue':5 | queue | must be a string
          'priority':1 | priority | max_latency
          'retry_limit':1.5 | retry_limit | whole number
          'backoff':{'base':1} | backoff.base | did you mean "backoff.base_ms"
          'batch':{'path':'.ids'} | batch.limit | is required
          'batch':{'limit':0,'path':'.ids'} | batch.limit | from 1 to 100000
          'batch':{'limit':5,'path':'.ids[]'} | batch.path | no wildcards
          'batch':{'limit':5,'path':'.ids[-1]'} | batch.path | negative
          'batch':{'limit':5,'path':'.platform'} | batch.path | not a list; it has a list at ".ids"
          'batch':{'limit':5} | batch.path | it has a list at ".ids"
          'batch':{'limit':5,'key':'k','when':'true','fold':'.'} | batch.limit | list form
          'batch':{'when':'true','fold':'.'} | batch.key | key, when and fold
          'batch':{'key':'k','when':'true','fold':'.','bisect':true} | batch.bisect | list form
          'max_latency':'1s','batch':{'limit':5,'path':'.ids','max_delay':'2s'} | batch.max_delay | above max_latency
          'unique_key':'k','batch':{'limit':5,'path':'.ids'} | unique_key | batch
          'unique_key':'k','order_key':'k' | unique_key | order_key
          'unique_key':'k','unique_while':'ever' | unique_while | queued, active or exists
          'unique_while':'active' | unique_while | needs a unique_key
          'order_key':'k','run_at':1893456000000 | order_key | future
          """)
  void aRefusalNamesTheFieldAndTheCause(String fields, String field, String cause) {
    assertThatThrownBy(() -> with(fields))
        .hasMessageContaining(cause)
        .isInstanceOfSatisfying(
            Refusal.class, refusal -> assertThat(refusal.field()).isEqualTo(field));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "``|empty",
        "{'type':'t'}|payload is required",
        "{'payload':1}|type is required",
        "7|must be a JSON object",
        "{'type':|not valid JSON",
        "{} {}|more follows"
      })
  void whatIsNoEnqueueIsRefused(String text, String cause) {
    assertThatThrownBy(() -> parse(text)).isInstanceOf(Refusal.class).hasMessageContaining(cause);
  }

  @Test
  void aPayloadKeepsItsValues() {
    String payload =
        "{'a':[1541815603606036481,123456789012345678901234567890,1.10,'é😀','\\uD83Dx','\\uDE00'],'z':{}}";
    assertThat(
            parse("{'type':'t','payload':" + payload + ",'batch':{'limit':9,'path':'.a'}}")
                .payload()
                .json())
        .asString(StandardCharsets.UTF_8)
        .isEqualTo(payload.replace('\'', '"'));
  }

  @Test
  void derivedKeysHashSortedMembersWithTrailingCommas() throws Exception {
    assertThat(keyOf("{'platform':'apple','ids':[1]}", "'path':'.ids'"))
        .startsWith("t:f085fe3c")
        .endsWith("47dd9786");
    assertThat(keyOf("[1]", "'path':'.'")).isEqualTo(hashOf("null"));
    String payload = "{'z':[1,'x'],'a':{'c':2,'b':1},'ids':[]}";
    assertThat(keyOf(payload, "'path':'.ids'"))
        .isEqualTo(hashOf("{'a':{'b':1,'c':2,},'z':[1,'x',],}"));
    assertThat(keyOf(payload, "'path':'.ids','key':{'only':['.a.b','.nothing']}"))
        .isEqualTo(hashOf("{'a':{'b':1,},}"));
    assertThat(keyOf(payload, "'path':'.ids','key':{'except':['.a','.z[0]']}"))
        .isEqualTo(hashOf("{'z':['x',],}"));
    assertThat(keyOf(payload, "'path':'.ids','key':'given'")).isEqualTo("given");
  }

  /** Each pair is a number and what release 0.1.0 hashed for it. */
  @ParameterizedTest
  @CsvSource({
    "-0.0,0.0",
    "-0,0",
    "-0e0,0",
    "1e-06,0.000001",
    "1E+2,1E+2",
    "1e2,1E+2",
    "1.0,1.0",
    "1.10,1.10",
    "0.0000001,1E-7",
    "1.0E10,1.0E+10",
    "1.5e1,15"
  })
  void aDerivedKeyDoesNotFollowANumbersSpelling(String written, String hashed) throws Exception {
    String payload = "{'ids':[],'n':" + written + "}";
    String expected = hashOf("{'n':" + hashed + ",}");
    assertThat(keyOf(payload, "'path':'.ids'")).isEqualTo(expected);
    assertThat(keyOf(payload, "'path':'.ids','key':{'only':['.n']}")).isEqualTo(expected);
    assertThat(
            parse("{'type':'t','payload':" + written + ",'unique_key':{}}").policy().unique().key())
        .isEqualTo(hashOf(hashed));
  }

  @Test
  void aPayloadAtTheLimitDoesNotGrowPastIt() {
    String payload = "[" + "1e-06,".repeat(149_000) + "1]";
    assertThat(parse("{'type':'t','payload':" + payload + "}").payload().size())
        .isEqualTo(payload.length());
  }

  @Test
  void jqThatSpellsTheTemplatesIsTheListFormAndIsEchoedAsSent() {
    String when = "(($existing|.ids) + ($new|.ids))|length<=7";
    String fold = "$existing | .ids = ((.ids) + ($new | .ids) | unique)";
    BatchRule.ListForm form =
        with("'batch':{'key':'k','when':'" + when + "','fold':'" + fold + "'}").policy().listForm();
    assertThat(form)
        .isEqualTo(
            new BatchRule.ListForm(
                7, ".ids", true, false, false, new BatchRule.Jq(when, fold), null));
    assertThat(form.fold()).isEqualTo(fold);
    assertThat(
            with("'batch':{'key':'k','when':'"
                    + when
                    + "','fold':'$existing | .other += ($new | .ids)'}")
                .policy()
                .listForm())
        .isNull();
  }

  @Test
  void theListFormShowsTheContractsTemplates() {
    assertThat(Templates.when(".a", 5)).isEqualTo("(($existing | .a) + ($new | .a)) | length <= 5");
    assertThat(Templates.fold(".a", false, false)).isEqualTo("$existing | .a += ($new | .a)");
    assertThat(Templates.fold(".a", true, true))
        .isEqualTo("$existing | .a = ((.a) + ($new | .a) | unique)");
    assertThat(Templates.fold(".a", false, true))
        .isEqualTo("$existing | .a = ((.a) + ($new | .a) | sort)");
  }

  @Test
  void aRecordsElementsAreFoundExactly() {
    byte[] record =
        "\uFEFF [ {\"a\":1,\"a\":\"é]\"} ,7,\"x\", null,[1]]\n".getBytes(StandardCharsets.UTF_8);
    assertThat(RecordSplitter.split(record))
        .map(span -> new String(record, span.offset(), span.length(), StandardCharsets.UTF_8))
        .containsExactly("{\"a\":1,\"a\":\"é]\"}", "7", "\"x\"", "null", "[1]");
  }
}
