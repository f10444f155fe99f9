package dev.sheaf.engine.internal.shard.state;

import static dev.sheaf.engine.internal.memory.MemoryService.NO_FAILURES;
import static dev.sheaf.engine.internal.memory.MemoryService.START;
import static dev.sheaf.engine.internal.memory.MemoryService.payloads;
import static dev.sheaf.engine.internal.memory.MemoryService.utf8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.engine.internal.memory.MemoryService;
import dev.sheaf.protocol.internal.config.Configuration;
import dev.sheaf.protocol.internal.config.Limit;
import dev.sheaf.protocol.internal.config.QueueLimits;
import dev.sheaf.protocol.internal.config.Rate;
import dev.sheaf.protocol.internal.wire.Answer;
import dev.sheaf.protocol.internal.wire.Command;
import dev.sheaf.protocol.internal.wire.JobView;
import dev.sheaf.protocol.internal.wire.Outcome;
import dev.sheaf.protocol.internal.wire.TenantView;
import dev.sheaf.protocol.internal.wire.WaitReason;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TenantsTest {
  private final MemoryService service = new MemoryService(1, START, NO_FAILURES);

  @Test
  void tenantsShareNoBatchOrderKeyUniqueKeyOrResend() {
    for (String tenant : List.of("'tenant':'a'", "'tenant':'b'", "'tenant':null")) {
      assertThat(service.enqueue("[1]", tenant, "'batch':{'limit':9}").folded()).isFalse();
      assertThat(service.enqueue(1, tenant, "'unique_key':'u'").duplicate()).isFalse();
      assertThat(service.enqueue(1, tenant, "'idempotency_key':'k'").duplicate()).isFalse();
      assertThat(service.enqueue(1, tenant, "'order_key':'o'").job().waitingFor())
          .isEqualTo(WaitReason.WORKER);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"7", "7.0", "0.7e1", "'7'"})
  void numberAtThePathEqualsItsText(String account) {
    assertThat(
            service
                .enqueue("{'account':" + account + "}", "'tenant':{'path':'.account'}")
                .job()
                .policy()
                .tenant())
        .isEqualTo("7");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      {}           | tenant.path ".a" matches nothing in the payload
      {"a":null}   | tenant.path ".a" must hold text or a number, not null
      {"a":""}     | tenant.path ".a" holds empty text
      """)
  void pathWithNoNameRefuses(String payload, String message) {
    Answer answer =
        service
            .produce(
                utf8("{\"type\":\"t\",\"tenant\":{\"path\":\".a\"},\"payload\":" + payload + "}"))
            .get(0);

    assertThat(((Answer.Refused) answer).refusal().getMessage()).isEqualTo(message);
  }

  @Test
  void earliestDeadlineGoesFirstOfThoseNotAheadOfTheirShare() {
    enqueue("a", 3, "1m");
    enqueue("b", 3, "3m");
    enqueue("c", 2, "2m");

    assertThat(ran()).isEqualTo("acbacbab");
  }

  @Test
  void havingBeenAloneCostsNothingAndIdlingEarnsNothing() {
    enqueue("b", 1, "1m");
    enqueue("a", 104, "2m");
    IntStream.range(0, 101).forEach(i -> service.cluster.report(service.lease(), Outcome.done()));
    enqueue("b", 4, "1m");

    assertThat(ran()).isEqualTo("babababa");
  }

  @Test
  void limitsApplyAtOnceToTheJobsThatWaitAndOutlastARestart() {
    enqueue("a", 3, "1m");
    enqueue("b", 1, "2m");
    configure(new Limit(0, Rate.of(1, 60_000, false)));
    assertThat(ran()).isEqualTo("ab");
    service.cluster.restart();
    enqueue("b", 1, "2m");
    service.cluster.advance(59_000);
    assertThat(service.jobs()).map(JobView::waitingFor).containsOnly(WaitReason.RATE);
    assertThat(service.queues().get(0).held()).isEqualTo(WaitReason.RATE);
    assertThat(ran()).isEmpty();

    configure(new Limit(1, null));
    assertThat(Stream.generate(service::lease).limit(3).filter(Objects::nonNull)).hasSize(2);
    assertThat(((Answer.Tenants) service.ask(0, new Command.Tenants("default"))).tenants())
        .containsExactly(
            new TenantView("a", 1, 1, 1, START + 60_000, 1, WaitReason.CONCURRENCY),
            new TenantView("b", 0, 0, 1, 0, 1, null));
  }

  @ParameterizedTest
  @ValueSource(strings = {"'a'", "null"})
  void throttledTenantHoldsUpNoOtherAndResumeLiftsIt(String tenant) {
    service.enqueue(1, "'tenant':" + tenant);
    service.enqueue(2, "'tenant':" + tenant);
    service.cluster.report(service.lease(), Outcome.throttled(60_000, true));
    service.enqueue(3, "'tenant':'b'");
    service.cluster.restart();

    assertThat(payloads(service.runReady())).containsExactly("3");
    assertThat(service.jobs()).map(JobView::waitingFor).containsOnly(WaitReason.THROTTLE);
    service.cluster.restart(); // So that the resume comes before the tenant is read.
    service.setPaused("default", false);
    assertThat(service.runReady()).map(JobView::attempts).containsExactly(0, 0);
  }

  private void configure(Limit perTenant) {
    service.cluster.configure(
        Configuration.ofQueues(
            Map.of("default", new QueueLimits(Limit.NONE, perTenant, Map.of()))));
  }

  private void enqueue(String tenant, int jobs, String latency) {
    IntStream.range(0, jobs)
        .forEach(
            i -> service.enqueue(i, "'tenant':'" + tenant + "','max_latency':'" + latency + "'"));
  }

  private String ran() {
    return service.runReady().stream()
        .map(job -> job.policy().tenant())
        .collect(Collectors.joining());
  }
}
