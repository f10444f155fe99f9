package dev.sheaf.engine.internal.fold;

import static dev.sheaf.engine.internal.memory.MemoryService.payloads;
import static dev.sheaf.engine.internal.memory.MemoryService.utf8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.engine.internal.memory.MemoryService;
import dev.sheaf.protocol.internal.enqueue.BatchRule;
import dev.sheaf.protocol.internal.wire.Answer;
import dev.sheaf.protocol.internal.wire.JobView;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LatestFoldTest {
  private static final String BY_ID = "'batch':{'limit':3,'dedup_by':'.id'}";

  private final MemoryService service =
      new MemoryService(1, MemoryService.START, MemoryService.NO_FAILURES);

  @Test
  void laterItemReplacesTheEarlierAndGoesLast() {
    service.enqueue("[{'id':1,'v':'a'},{'id':'1','v':'b'}]", BY_ID);
    service.cluster.restart();

    assertThat(service.enqueue("[{'id':1.0,'v':'c'},{'id':1,'v':'d'}]", BY_ID).job().items())
        .isEqualTo(2);
    assertThat(payloads(service.runReady()))
        .containsExactly("[{'id':'1','v':'b'},{'id':1,'v':'d'}]");
  }

  @Test
  void otherPathOrNoneOpensTheNextBatch() {
    service.enqueue("[{'id':1}]", BY_ID);

    assertThat(service.enqueue("[{'id':1,'k':1}]", BY_ID.replace(".id", ".k")).folded()).isFalse();
    assertThat(service.enqueue("[2]", "'batch':{'limit':3}").folded()).isFalse();
    assertThat(service.enqueue("[{'id':1}]", BY_ID).folded()).isFalse();
  }

  @ParameterizedTest
  @ValueSource(strings = {"{}", "{\"id\":null}", "7"})
  void itemWithoutThePathRefusesItsEnqueue(String item) {
    String enqueue =
        "{\"type\":\"t\",\"batch\":{\"limit\":3,\"dedup_by\":\".id\"},\"payload\":[{\"id\":1},%s]}";

    Answer answer = service.produce(utf8(enqueue.formatted(item))).get(0);

    assertThat(((Answer.Refused) answer).refusal().getMessage())
        .isEqualTo("batch.dedup_by \".id\" matches nothing in item 1 of the list, " + item);
    assertThat(service.jobs()).isEmpty();
  }

  @Test
  void oneIdUpdatedForEverTakesConstantSpace() {
    long most = 0;
    for (int i = 0; i < 2_000; i++) {
      service.enqueue("[{'id':1,'v':'" + "x".repeat(3_000) + i + "'}]", BY_ID);
      if (i % 7 == 0) {
        service.cluster.restart();
      }
      most =
          Math.max(
              most,
              service.cluster.stores().get(0).entries().values().stream()
                  .mapToLong(value -> value.length)
                  .sum());
    }

    assertThat(most).isLessThan(7_000);
    assertThat(payloads(service.runReady())).singleElement().asString().endsWith("x1999'}]");
  }

  /** Against a model in which limit and bytes count only the items that remain. */
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void batchesAreThoseOfAPlainModel(int seed) {
    Random random = new Random(seed);
    List<String> expected = new ArrayList<>();
    Map<Integer, String> open = new LinkedHashMap<>();
    for (int round = 0; round < 400; round++) {
      Map<Integer, String> added = new LinkedHashMap<>();
      List<String> sent = new ArrayList<>();
      for (int i = random.nextInt(3); i >= 0; i--) {
        int id = random.nextInt(7);
        sent.add("{'id':%d,'v':'%s'}".formatted(id, "x".repeat(random.nextInt(900))));
        putLast(added, id, sent.get(sent.size() - 1));
      }
      Map<Integer, String> joined = new LinkedHashMap<>(open);
      added.forEach((id, item) -> putLast(joined, id, item));
      boolean fits = joined.size() <= 6 && list(joined.values()).length() <= 3_000;
      if (!fits) {
        expected.add(list(open.values()));
      }
      open = fits ? joined : added;
      if (open.size() == 6 || list(open.values()).length() == 3_000) {
        expected.add(list(open.values()));
        open = Map.of();
      }
      service.enqueue(list(sent), "'batch':{'limit':6,'max_bytes':3000,'dedup_by':'.id'}");
      if (random.nextInt(5) == 0) {
        service.cluster.restart();
      }
    }
    if (!open.isEmpty()) {
      expected.add(list(open.values()));
    }

    assertThat(payloads(service.runReady())).isEqualTo(expected);
  }

  @Test
  void jqThatAJobShowsDoesTheSame() {
    BatchRule.Form form = service.enqueue("[{'id':1}]", BY_ID).job().policy().batch().form();
    String custom =
        "'queue':'jq','batch':{'key':'k','when':'%s','fold':'%s'}"
            .formatted(form.when(), form.fold());
    service.runReady();
    for (String list : List.of("[{'id':2},{'id':1}]", "[{'id':2,'v':1}]", "[{'id':3},{'id':4}]")) {
      service.enqueue(list, BY_ID);
      service.enqueue(list, custom);
    }

    Map<String, List<JobView>> ran =
        service.runReady().stream().collect(Collectors.groupingBy(job -> job.policy().queue()));
    assertThat(payloads(ran.get("jq"))).hasSize(2).isEqualTo(payloads(ran.get("default")));
  }

  private static void putLast(Map<Integer, String> items, int id, String item) {
    items.remove(id);
    items.put(id, item);
  }

  private static String list(Collection<String> items) {
    return "[" + String.join(",", items) + "]";
  }
}
