package dev.sheaf.engine.internal.shard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.engine.internal.memory.MemoryService;
import dev.sheaf.protocol.internal.enqueue.PayloadRef;
import dev.sheaf.protocol.internal.wire.Answer;
import dev.sheaf.protocol.internal.wire.Command;
import dev.sheaf.protocol.internal.wire.Criteria;
import dev.sheaf.protocol.internal.wire.Failure;
import dev.sheaf.protocol.internal.wire.JobFilter;
import dev.sheaf.protocol.internal.wire.JobId;
import dev.sheaf.protocol.internal.wire.JobView;
import dev.sheaf.protocol.internal.wire.Outcome;
import dev.sheaf.protocol.internal.wire.Scanned;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JobScanTest {
  private final MemoryService service =
      new MemoryService(1, MemoryService.START, MemoryService.NO_FAILURES);

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {"a":[{"b":"d123"}]}   | d123                 | true
          "d123"                 | d123                 | true
          ["d1234","xd123"]      | d123                 | false
          {"d123":1}             | d123                 | false
          ["D123"]               | d123                 | false
          [7]                    | 7                    | true
          ["7"]                  | 7                    | true
          [77,7.0,-7,"7 "]       | 7                    | false
          [1.10]                 | 1.10                 | true
          [18446744073709551617] | 18446744073709551617 | true
          [true,null]            | true                 | false
          ["é😀"]                | é😀                  | true
          ["\\u00e9\\u0061"]     | éa                   | true
          ["a\\"b\\\\"]          | a"b\\                | true
          ["a\\/b"]              | a/b                  | true
          ["x\\"d123\\""]        | d123                 | false
          """)
  void containsMatchesAWholeStringOrNumber(String payload, String text, boolean matches) {
    service.accept("{\"type\":\"t\",\"payload\":" + payload + "}");
    for (int i = 0; i < 3; i++) {
      service.accept("{\"type\":\"l\",\"payload\":[" + payload + "],\"batch\":{\"limit\":1}}");
    }

    assertThat(find("contains", text)).hasSize(matches ? 4 : 0);
  }

  @Test
  void itemIsFoundInAnySegmentOfAnOpenBatch() {
    JobId batch = service.enqueue("['d0']", "'batch':{'limit':5000}").job().id();
    for (int i = 1; i < 1_000; i++) {
      service.enqueue("['d" + i + "']", "'batch':{'limit':5000}");
    }

    for (String item : List.of("d0", "d500", "d999")) {
      assertThat(find("contains", item)).containsExactly(batch);
    }
    assertThat(find("contains", "d1000")).isEmpty();
    assertThat(service.job(batch).sealed()).isFalse();
  }

  @Test
  void replacedItemIsNotFound() {
    String latest = "'batch':{'limit':9,'dedup_by':'.id'}";
    service.enqueue("[{'id':1,'v':'old'},{'id':2,'v':'other'}]", latest);
    JobId batch = service.enqueue("[{'id':1,'v':'new'}]", latest).job().id();

    assertThat(find("contains", "old")).isEmpty();
    assertThat(find("contains", "new")).containsExactly(batch);
  }

  @Test
  void largeCustomBatchIsSearchedAsItIsNow() {
    String custom = "'batch':{'key':'k','when':'true','fold':'$existing + $new'}";
    service.enqueue("['" + "x".repeat(40_000) + "']", custom);
    JobId batch = service.enqueue("['late']", custom).job().id();

    assertThat(find("contains", "late")).containsExactly(batch);
  }

  @Test
  void largePayloadsAreCountedAndNotSearched() {
    PayloadRef ref = new PayloadRef("p", 0, List.of(0L), 9, "0".repeat(64), MemoryService.START, 2);
    JobId large =
        service
            .accept(
                "{\"type\":\"t\",\"batch\":{\"limit\":9,\"key\":\"k\"},\"payload_ref\":%s}"
                    .formatted(ref.toJson()))
            .job()
            .id();

    assertThat(page("contains", "0").scanned()).isEqualTo(new Scanned(1, 0, 1, 0));
    assertThat(find("filter", "true")).isEmpty();
    assertThat(find("search", "k")).containsExactly(large);
  }

  @Test
  void jqMatchesOnAnyTrueOutputAndAnErrorIsNoMatch() {
    JobId wanted = service.enqueue("{'n':[1,5]}").job().id();
    service.enqueue("{'n':[1,2]}");
    service.enqueue("'text'");

    assertThat(find("filter", ".n[] > 4")).containsExactly(wanted);
    assertThat(find("filter", ".n | index(5)")).containsExactly(wanted);
    assertThat(page("filter", ".n[] > 4").scanned()).isEqualTo(new Scanned(3, 1, 0, 1));
    assertThat(find("filter", "empty")).isEmpty();
  }

  @Test
  void jqThatDoesNotCompileIsRefusedAndDeletesNothing() {
    service.enqueue(1);

    assertThat(
            service.ask(
                0,
                new Command.Sweep(
                    Command.Sweep.Action.DELETE, filter("filter", ".a =="), 0, Long.MAX_VALUE)))
        .isInstanceOfSatisfying(
            Answer.Refused.class,
            refused -> assertThat(refused.message()).startsWith("filter is not valid jq"));
    assertThat(service.jobs()).hasSize(1);
  }

  @Test
  void oneTermFindsAnIdAKeyATenantAndAnItem() {
    List<JobId> ids =
        Stream.of(
                service.enqueue(1, "'tenant':'x'"),
                service.enqueue("[1]", "'batch':{'limit':9,'key':'x'}"),
                service.enqueue(1, "'order_key':'x'"),
                service.enqueue(1, "'unique_key':'x'"),
                service.enqueue("['x']"))
            .map(receipt -> receipt.job().id())
            .toList();
    JobId other = service.enqueue("['xx']", "'queue':'x'").job().id();

    assertThat(find("search", "x")).isEqualTo(ids);
    assertThat(find("search", other.toString())).containsExactly(other);
    List<String> each = List.of("tenant", "batch_key", "order_key", "unique_key", "contains");
    for (int i = 0; i < each.size(); i++) {
      assertThat(find(each.get(i), "x")).containsExactly(ids.get(i));
    }
  }

  @Test
  void rangesIncludeBothEnds() {
    long at = MemoryService.START + 60_000;
    JobId later = service.enqueue(1, "'run_at':" + at).job().id();
    JobId failed = service.enqueue(2, MemoryService.BACKOFF).job().id();
    service.runReady(job -> Outcome.failed(Failure.of("no"), 0));

    for (String range : List.of("" + at, at + "..", at + ".." + at)) {
      assertThat(find("ready_at", range)).containsExactly(later);
    }
    assertThat(find("ready_at", ".." + (at - 1))).containsExactly(failed);
    assertThat(find("attempts", "1..")).containsExactly(failed);
    assertThat(find("attempts", "..0")).containsExactly(later);
  }

  @ParameterizedTest
  @CsvSource({
    "attempts, 3..1, ends before it starts",
    "attempts, .., 'N, A..B'",
    "attempts, -1, 'N, A..B'",
    "ready_at, 1...2, 'N, A..B'",
    "ready_at, 99999999999999999999, 'N, A..B'",
    "contains, '', is empty",
    "tenant, '', is empty"
  })
  void malformedCriterionIsRefusedByName(String name, String text, String cause) {
    assertThatThrownBy(() -> filter(name, text))
        .hasMessageStartingWith(name)
        .hasMessageContaining(cause);
  }

  @Test
  void sliceEndsOnBytesReadAndOnJqSteps() {
    for (int i = 0; i < 20; i++) {
      service.enqueue("['" + "x".repeat(800_000) + "']");
    }

    assertThat(page("attempts", "9").next()).isEqualTo(Answer.FINISHED);
    assertThat(page("contains", "y").scanned().jobs()).isBetween(2L, 15L);
    assertThat(page("filter", "false").scanned().jobs()).isOne();

    service.ask(
        0, new Command.Sweep(Command.Sweep.Action.DELETE, JobFilter.ALL, 0, Long.MAX_VALUE));
    service.runReady();
    IntStream.range(0, 20).forEach(service::enqueue);
    assertThat(page("filter", "false").scanned().jobs()).isEqualTo(20);
    assertThat(page("filter", "any(range(infinite); false)").scanned())
        .isEqualTo(new Scanned(1, 0, 0, 1));
  }

  private static JobFilter filter(String name, String text) {
    return JobFilter.ALL.with(Criteria.parse(Map.of(name, text)::get));
  }

  private Answer.Page page(String name, String text) {
    return (Answer.Page)
        service.ask(0, new Command.ListJobs(filter(name, text), 0, false, 100, false));
  }

  private List<JobId> find(String name, String text) {
    Answer.Page page = page(name, text);
    assertThat(page.next()).isEqualTo(Answer.FINISHED);
    return page.jobs().stream().map(JobView::id).toList();
  }
}
