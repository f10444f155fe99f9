package dev.sheaf.proof.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.client.Enqueue;
import dev.sheaf.protocol.internal.config.ConfigDocument;
import dev.sheaf.protocol.internal.config.Configuration;
import dev.sheaf.protocol.internal.config.SourceEntry;
import dev.sheaf.streamapp.internal.source.map.RecordMapper;
import dev.sheaf.streamapp.internal.source.map.RegistryDecoder;
import dev.sheaf.testkit.TestSheaf;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs the recipes of the manual's page on records, as far as the jobs that handlers get. */
class RecipesTest {
  private static final String CHANGE =
      "{'before':%s,'after':%s,'source':{'connector':'postgresql','table':'t','lsn':24023128},'op':'%s','ts_ms':1767225600000,'transaction':null}";

  private static final List<String> INDEXED =
      List.of("index [{'id':1,'doc':{'id':1,'owes':10.50}},{'id':2,'doc':null}]");

  @Test
  void everyRecipeIsRunHere() throws IOException {
    assertThat(recipes(UnaryOperator.identity()).keySet())
        .containsExactlyInAnyOrder("customers", "shipped", "prices", "orders", "errors");
  }

  @ParameterizedTest
  @ValueSource(strings = {"%s", "{'schema':{'type':'struct','optional':false},'payload':%s}"})
  void changeEventsGiveTheLatestVersionOfEachRow(String envelope) throws Exception {
    String one = envelope.formatted("{'id':1}");
    String two = envelope.formatted("{'id':2}");

    assertThat(
            jobs(
                "customers",
                record(one, envelope.formatted(CHANGE.formatted(null, "{'id':1,'owes':0}", "r"))),
                record(two, envelope.formatted(CHANGE.formatted(null, "{'id':2,'owes':5}", "c"))),
                record(
                    one, envelope.formatted(CHANGE.formatted(null, "{'id':1,'owes':10.50}", "u"))),
                record(two, envelope.formatted(CHANGE.formatted("{'id':2}", null, "d"))),
                record(two, null),
                record(two, "{'schema':null,'payload':null}"),
                record(null, envelope.formatted(CHANGE.formatted(null, null, "t")))))
        .isEqualTo(INDEXED);
  }

  @Test
  void changeEventsInAvroNeedNoOtherExpression() throws Exception {
    String key = "{'type':'record','name':'Key','fields':[{'name':'id','type':'int'}]}";
    String event =
        """
        {'type':'record','name':'Envelope','fields':[
          {'name':'before','type':['null',{'type':'record','name':'Value','fields':[{'name':'id','type':'int'},
            {'name':'owes','type':['null',{'type':'bytes','logicalType':'decimal','precision':9,'scale':2}]}]}]},
          {'name':'after','type':['null','Value']},{'name':'op','type':'string'}]}""";
    try (MockRegistry registry = new MockRegistry()) {
      int keys = registry.register("t-key", "AVRO", json(key));
      int values = registry.register("t-value", "AVRO", json(event));
      String update =
          "{'before':null,'after':{'Value':{'id':1,'owes':{'bytes':'\\u0004\\u001a'}}},'op':'u'}";
      String delete = "{'before':{'Value':{'id':2,'owes':null}},'after':null,'op':'d'}";
      byte[] one = MockRegistry.avro(keys, json(key), json("{'id':1}"));
      byte[] two = MockRegistry.avro(keys, json(key), json("{'id':2}"));
      RecordMapper mapper =
          new RecordMapper(
              recipes(
                      yaml ->
                          yaml.replace(
                              "key_format: json", "key_format: registry\n    format: registry"))
                  .get("customers"),
              registry.decoder(Map.of()));

      assertThat(
              jobs(
                  mapper,
                  new ConsumerRecord<>(
                      "t", 0, 0, one, MockRegistry.avro(values, json(event), json(update))),
                  new ConsumerRecord<>(
                      "t", 0, 1, two, MockRegistry.avro(values, json(event), json(delete))),
                  new ConsumerRecord<>("t", 0, 2, two, null)))
          .isEqualTo(INDEXED);
    }
  }

  @Test
  void onlyTheChangeOfAColumnMakesAJob() throws Exception {
    String paid = "{'id':7,'status':'paid','shipped_at':null}";
    String shipped = "{'id':7,'status':'shipped','shipped_at':1767225600123456}";

    assertThat(
            jobs(
                "shipped",
                record(null, CHANGE.formatted(null, paid, "c")),
                record(
                    null, "{'schema':{},'payload':" + CHANGE.formatted(paid, shipped, "u") + "}"),
                record(null, CHANGE.formatted(shipped, shipped, "u")),
                record(null, CHANGE.formatted(shipped, null, "d"))))
        .containsExactly("mail {'order':7,'at':'2026-01-01T00:00:00Z'}");
  }

  @Test
  void tombstoneOfACompactedTopicIsADelete() throws Exception {
    assertThat(jobs("prices", record("a", "1.10"), record("b", "2"), record("b", null)))
        .containsExactly("price [{'id':'a','doc':1.10},{'id':'b','doc':null}]");
  }

  @Test
  void cloudEventsOfBothModesMakeOneJobEach() throws Exception {
    String structured =
        "{'specversion':'1.0','id':'%s','source':'/shop','type':'com.shop.%s','subject':'o7','time':'2026-01-01T00:00:00Z','data':{'n':1}}";

    assertThat(
            jobs(
                "orders",
                record(null, structured.formatted("1", "order.placed")),
                record(null, structured.formatted("2", "user.joined")),
                binary("1", "order.placed", "{'n':1}"),
                binary("3", "order.paid", "{'n':2}"),
                binary("4", "order.closed", null)))
        .containsExactly(
            "order.placed {'order':'o7','time':'2026-01-01T00:00:00Z','data':{'n':1}}",
            "order.paid {'order':'o7','time':null,'data':{'n':2}}",
            "order.closed {'order':'o7','time':null,'data':null}");
  }

  @Test
  void linesOfALogAreTakenApart() throws Exception {
    String line = "10.0.0.1 - - [01/Jan/2026:02:30:00 +0200] 'GET /cart?x=1 HTTP/1.1' %s 512";

    assertThat(jobs("errors", record(null, line.formatted(200)), record(null, line.formatted(503))))
        .containsExactly("alert [{'at':'2026-01-01T00:30:00Z','path':'/cart?x=1','status':'503'}]");
  }

  private static Map<String, SourceEntry> recipes(UnaryOperator<String> edit) throws IOException {
    return Configuration.of(
            Pattern.compile("(?s)```yaml\n(.*?)```")
                .matcher(Files.readString(Path.of("../docs/source-records.md")))
                .results()
                .flatMap(
                    block ->
                        ConfigDocument.parse(edit.apply(block.group(1)).getBytes(UTF_8)).stream())
                .toList())
        .sources();
  }

  @SafeVarargs
  private static List<String> jobs(String recipe, ConsumerRecord<byte[], byte[]>... records)
      throws Exception {
    return jobs(
        new RecordMapper(recipes(UnaryOperator.identity()).get(recipe), RegistryDecoder.NONE),
        records);
  }

  @SafeVarargs
  private static List<String> jobs(RecordMapper mapper, ConsumerRecord<byte[], byte[]>... records)
      throws Exception {
    List<String> handled = new ArrayList<>();
    TestSheaf sheaf = TestSheaf.create();
    sheaf.handleOthers(
        job -> handled.add((job.job().type() + " " + job.payload()).replace('"', '\'')));
    for (ConsumerRecord<byte[], byte[]> record : records) {
      for (byte[] enqueue : mapper.map(record)) {
        sheaf.client().submit(Enqueue.fromJson(new String(enqueue, UTF_8))).join();
      }
    }
    sheaf.runReady();
    return handled;
  }

  private static ConsumerRecord<byte[], byte[]> binary(String id, String type, String data) {
    ConsumerRecord<byte[], byte[]> record = record(null, data);
    Map.of(
            "ce_specversion", "1.0",
            "ce_id", id,
            "ce_source", "/shop",
            "ce_type", "com.shop." + type,
            "ce_subject", "o7",
            "content-type", "application/json")
        .forEach((name, value) -> record.headers().add(name, value.getBytes(UTF_8)));
    return record;
  }

  private static ConsumerRecord<byte[], byte[]> record(String key, String value) {
    return new ConsumerRecord<>(
        "t",
        0,
        0,
        key == null ? null : json(key).getBytes(UTF_8),
        value == null ? null : json(value).getBytes(UTF_8));
  }

  private static String json(String singlyQuoted) {
    return singlyQuoted.replace('\'', '"');
  }
}
