package dev.sheaf.proof.formats;

import static dev.sheaf.proof.formats.FormatFiles.HEX;
import static dev.sheaf.proof.input.OneShard.START;
import static dev.sheaf.proof.input.OneShard.TOPICS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.client.internal.query.AsideQueries;
import dev.sheaf.client.internal.query.CronQueries;
import dev.sheaf.engine.internal.shard.state.Table;
import dev.sheaf.proof.input.OneShard;
import dev.sheaf.protocol.internal.cron.CronJson;
import dev.sheaf.protocol.internal.cron.GroupView;
import dev.sheaf.protocol.internal.enqueue.Backoff;
import dev.sheaf.protocol.internal.wire.AsideView;
import dev.sheaf.protocol.internal.wire.ErrorView;
import dev.sheaf.protocol.internal.wire.Frame;
import dev.sheaf.protocol.internal.wire.JobFilter;
import dev.sheaf.protocol.internal.wire.JobView;
import dev.sheaf.protocol.internal.wire.Mail;
import dev.sheaf.protocol.internal.wire.Outcome;
import dev.sheaf.protocol.internal.wire.Status;
import dev.sheaf.protocol.internal.wire.Versioned;
import dev.sheaf.protocol.internal.wire.WorkerId;
import dev.sheaf.testkit.internal.memory.MemoryChannel;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** This build reads what every version of the formats has written. */
@ParameterizedClass
@MethodSource("dev.sheaf.proof.formats.FormatFiles#everyVersion")
record EarlierFormatsTest(FormatFiles files) {
  /** No client of this release reads a reply of version 1. The next test has those. */
  @Test
  void messagesHaveTheirValues() {
    Map<String, Messages.Sample> samples = Messages.of(files.protocol());
    Map<String, byte[]> messages = files.messages();
    messages
        .values()
        .removeIf(bytes -> files.equals(FormatFiles.FIRST) && Frame.REPLY.labels(bytes));
    assertThat(messages)
        .isNotEmpty()
        .allSatisfy(
            (name, bytes) ->
                assertThat(Messages.decode(samples.get(name).kind(), bytes))
                    .as(name)
                    .usingRecursiveComparison()
                    .isEqualTo(samples.get(name).value()));
  }

  @Test
  void workersAndClientsAreAnsweredInTheirOwnVersion() {
    Map<String, Messages.Sample> samples = Messages.of(files.protocol());
    Map<String, byte[]> answers = files.messages();
    answers
        .values()
        .removeIf(
            bytes ->
                Stream.of(Frame.DELIVERY, Frame.LEASE_ENDED, Frame.REPLY)
                    .noneMatch(kind -> kind.labels(bytes)));
    assertThat(answers)
        .hasSizeGreaterThanOrEqualTo(12)
        .allSatisfy(
            (name, bytes) -> assertThat(samples.get(name).bytes()).as(name).isEqualTo(bytes));
  }

  @Test
  void enqueuesKeepTheirKeysAndShards() {
    assertThat(files.keys())
        .isNotEmpty()
        .allSatisfy(line -> assertThat(Placement.of(line.get("enqueue").asText())).isEqualTo(line));
    assertThat(files.keys().get(0).get("key").asText()).matches("push:f085fe3c.*47dd9786");
  }

  @Test
  void storedJobsShowTheirValues() {
    OneShard service = open(START + 1);
    Map<String, List<JobView>> jobs =
        service.queries.list(JobFilter.ALL, null, false, 50, true).join().jobs().stream()
            .collect(Collectors.groupingBy(job -> job.policy().queue()));

    JobView failed = jobs.get("failed").get(0);
    assertThat(failed.attempts()).isEqualTo(1);
    assertThat(failed.policy().backoff()).isEqualTo(new Backoff(60_000, 1.5, 0));
    assertThat(failed.times())
        .isEqualTo(
            new JobView.Timeline(START, START + 61_000, START + 661_000, START, START, 0, 0));
    assertThat(service.queries.errors(failed.id()).join().orElseThrow())
        .containsExactly(new ErrorView(1, StoredJobs.FAILURE, START, START));
    List<JobView> judged = jobs.get("judged");
    assertThat(judged).map(JobView::status).containsExactly(Status.COMPLETED, Status.DEAD);
    assertThat(judged).map(EarlierFormatsTest::payload).containsExactly("[1]", "[2]");
    assertThat(judged.get(1).parent()).isEqualTo(judged.get(0).id());
    assertThat(judged.get(1).reasons()).containsExactly("even");
    assertThat(service.queries.count(JobFilter.ALL).join()).isEqualTo(isFirst() ? 11 : 14);
  }

  @Test
  void storedJobsFoldOnAndRunToTheirEnd() {
    assertJobsRunToTheirEnd(open(START + 1));
  }

  @Test
  void countersAreRewrittenAtOnceSoThatRelease010CannotMisreadTheStore() {
    assertThat(open(START + 1).store().get(Table.COUNTERS.key().toBytes())[0])
        .isEqualTo((byte) Versioned.STORE.current());
  }

  void assertJobsRunToTheirEnd(OneShard service) {
    CronQueries crons = new CronQueries(new MemoryChannel(service.cluster));
    assertThat(crons.names().join()).hasSize(isFirst() ? 0 : 1);
    for (GroupView group : crons.all().join()) {
      assertThat(CronJson.of(group))
          .hasToString(
              """
              {"name":"yearly","timezone":"Europe/Berlin","paused":true,"paused_at":1800000000000,"entries":[\
              {"name":"new year","expression":"0 0 1 JAN *","timezone":"Asia/Tokyo","paused":false,\
              "job":{"type":"t","payload":1.10,"order_key":"o"},"next_enqueue_at":1830265200000}]}""");
      assertThat(crons.delete(group.name(), null).join()).isTrue();
    }
    assertThat(service.accept(StoredJobs.ENQUEUES.get(0).replace("[\"b\"", "[\"a\"")).folded())
        .isTrue();
    assertThat(service.accept(StoredJobs.ENQUEUES.get(1)).folded()).isTrue();
    assertThat(service.accept(StoredJobs.ENQUEUES.get(2)).duplicate()).isTrue();

    if (!isFirst()) {
      assertThat(service.accept(StoredJobs.SINCE_SECOND.get(0)).duplicate()).isTrue();
      service.cluster.report(service.lease("large"), Outcome.done());
      assertThat(service.cluster.drain(TOPICS.chunks()))
          .map(String::new)
          .containsExactly("p/0", "p/1");
      service.cluster.report(service.lease("digest"), Outcome.done());
    }

    // The first of the line competes with the deadline of the second.
    assertThat(runAll(service))
        .containsExactly(
            "\"first\"",
            "\"second\"",
            "{\"ids\":[\"a\",\"b\",\"" + "z".repeat(3_000) + "\"],\"to\":\"é\"}",
            "{\"n\":2.2}",
            "9007199254740993");
    service.cluster.advance(50_000);
    assertThat(service.cluster.drain(TOPICS.batches("web")))
        .map(record -> Mail.decode(record).worker())
        .containsExactly(new WorkerId(StoredJobs.LISTENER.process(), 3, files.protocol()));
    assertThat(runAll(service))
        .isEqualTo(isFirst() ? List.of("\"flight\"") : List.of("\"flight\"", "[{\"id\":4}]"));
    service.cluster.advance(3_600_000);
    assertThat(runAll(service)).containsExactly("\"failed\"", "\"later\"");
    service.queries.setPaused("paused", false).join();
    assertThat(runAll(service)).containsExactly("\"paused\"");
    service.cluster.advance(86_400_000);
    AsideQueries aside = new AsideQueries(new MemoryChannel(service.cluster));
    List<AsideView> kept = aside.all().toList();
    assertThat(kept)
        .map(AsideView::topic)
        .isEqualTo(isFirst() ? List.of() : List.of(TOPICS.results()));
    kept.forEach(record -> aside.delete(record.id()));

    assertThat(service.store().keySet()).containsExactly(Table.COUNTERS.key().toBytes());
  }

  @Test
  void storedPositionTellsAReplay() {
    OneShard service = open(START);

    assertThat(service.produce(OneShard.utf8(StoredJobs.ENQUEUES.get(7)))).isEmpty();
    assertThat(service.queries.count(JobFilter.ALL).join()).isEqualTo(isFirst() ? 11 : 14);
  }

  private boolean isFirst() {
    return files.equals(FormatFiles.FIRST);
  }

  private OneShard open(long now) {
    OneShard service = new OneShard(now);
    files.store().forEach((key, value) -> service.store().put(HEX.parseHex(key), value));
    service.cluster.restart();
    return service;
  }

  private static List<String> runAll(OneShard service) {
    List<String> payloads = new ArrayList<>();
    for (Mail.Leased leased = service.cluster.lease(List.of());
        leased != null;
        leased = service.cluster.lease(List.of())) {
      payloads.add(payload(leased.job()));
      service.cluster.report(leased, Outcome.done());
    }
    return payloads;
  }

  private static String payload(JobView job) {
    return new String(job.payload(), StandardCharsets.UTF_8);
  }
}
