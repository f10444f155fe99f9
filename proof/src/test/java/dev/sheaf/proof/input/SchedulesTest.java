package dev.sheaf.proof.input;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.client.internal.query.CronQueries;
import dev.sheaf.client.internal.query.JobQueries;
import dev.sheaf.engine.internal.memory.MemoryCluster;
import dev.sheaf.engine.internal.memory.MemoryService;
import dev.sheaf.engine.internal.shard.state.BufferedStore;
import dev.sheaf.engine.internal.shard.state.Schedules;
import dev.sheaf.engine.internal.stage.Events;
import dev.sheaf.proof.check.StoredShard;
import dev.sheaf.protocol.internal.config.ConfigDocument;
import dev.sheaf.protocol.internal.cron.CronJson;
import dev.sheaf.protocol.internal.cron.CronLimits;
import dev.sheaf.protocol.internal.cron.EntryDefinition;
import dev.sheaf.protocol.internal.cron.GroupDefinition;
import dev.sheaf.protocol.internal.cron.GroupView;
import dev.sheaf.protocol.internal.enqueue.Limits;
import dev.sheaf.protocol.internal.wire.JobFilter;
import dev.sheaf.testkit.internal.memory.MemoryChannel;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** A shard's schedules through the client's queries: outages, changes, and every limit. */
class SchedulesTest {
  private static final String JOB = "{\"type\":\"t\",\"payload\":1}";

  private final OneShard service = new OneShard();
  private final MemoryCluster cluster = service.cluster;
  private final CronQueries crons = new CronQueries(new MemoryChannel(cluster));

  @AfterEach
  void storeAgreesWithItself() {
    new StoredShard(0, cluster.stores().get(0).entries()).check();
  }

  @Test
  void shortDelayIsMadeUpAndAnOutageFiresOnce() {
    put("g", entry("e", "* * * * * *", JOB));
    cluster.skip(4_000);
    assertThat(jobs()).isEqualTo(4);
    cluster.skip(3_600_500);
    assertThat(jobs()).isEqualTo(5);
    cluster.skip(500);
    assertThat(jobs()).isEqualTo(6);
    cluster.restart();
    cluster.advance(2_000);
    assertThat(jobs()).isEqualTo(8);
  }

  @Test
  void ticksBeforeAShardStartsFireOnceHoweverShortTheOutage() {
    put("g", entry("e", "* * * * * *", JOB));
    MemoryCluster later = copyAt(cluster.now() + 3_000);
    later.advance(0);
    assertThat(new JobQueries(new MemoryChannel(later)).count(JobFilter.ALL).join()).isEqualTo(1);
  }

  @Test
  void putThatComesBeforeAnOwedTickKeepsIt() {
    put("g", entry("same", "* * * * *", JOB), entry("changed", "* * * * *", JOB));
    MemoryChannel later = new MemoryChannel(copyAt(cluster.now() + 600_000));
    List<EntryDefinition> entries =
        List.of(entry("same", "* * * * *", JOB), entry("changed", "@yearly", JOB));
    new CronQueries(later).put("g", new GroupDefinition(null, null, entries)).join();
    assertThat(new JobQueries(later).count(JobFilter.ALL).join()).isEqualTo(2);
  }

  @Test
  void resumeAfterAnOutageFiresNoTickOfThePause() {
    put("g", entry("e", "* * * * *", JOB));
    crons.setPaused("g", null, true).join();
    MemoryCluster later = copyAt(cluster.now() + 630_000);
    new CronQueries(new MemoryChannel(later)).setPaused("g", null, false).join();
    JobQueries queries = new JobQueries(new MemoryChannel(later));
    assertThat(queries.count(JobFilter.ALL).join()).isZero();
    later.advance(30_000);
    assertThat(queries.count(JobFilter.ALL).join()).isEqualTo(1);
  }

  @Test
  void entryWhoseZoneThisJavaLacksHoldsUpNoOther() {
    put(
        "g",
        new EntryDefinition("a", "* * * * *", "Asia/Tokyo", null, JOB),
        entry("b", "* * * * *", JOB));
    List<Events.StageKind> failures = new ArrayList<>();
    Events events =
        new Events() {
          @Override
          public void failed(StageKind stage) {
            failures.add(stage);
          }
        };
    OneShard other = new OneShard(cluster.now(), events);
    service
        .store()
        .forEach(
            (key, value) ->
                other
                    .store()
                    .put(
                        key,
                        new String(value, StandardCharsets.ISO_8859_1)
                            .replace("Asia/Tokyo", "Moon/Tycho")
                            .getBytes(StandardCharsets.ISO_8859_1)));
    other.cluster.restart();
    other.cluster.advance(120_000);
    assertThat(other.jobs()).hasSize(2);
    assertThat(failures).hasSize(2);
  }

  @Test
  void tenThousandEntriesTickInOneSecondAndAreListedAndDeleted() {
    for (int group = 0; group < 10; group++) {
      put("g" + group, entries(CronLimits.ENTRIES_IN_GROUP, JOB));
    }
    cluster.advance(60_000);
    assertThat(jobs()).isEqualTo(10_000);
    assertThat(crons.all().join()).flatMap(GroupView::entries).hasSize(10_000);
    assertThat(crons.deleteAll().join()).isEqualTo(10);
    assertThat(crons.names().join()).isEmpty();
  }

  @Test
  void namesArePaged() {
    List<String> names = IntStream.range(0, 1_001).mapToObj(n -> "g" + n).sorted().toList();
    names.forEach(name -> put(name));
    assertThat(crons.names().join()).isEqualTo(names);
    assertThat(crons.deleteAll().join()).isEqualTo(1_001);
  }

  /** Every optional field is set, so that the answer is as large as it can be. */
  @Test
  void largestGroupFitsItsRecordsAndNothingMoreIsTaken() {
    String job = JOB.replace("1", "\"" + "x".repeat(707) + "\"");
    EntryDefinition[] entries = entries(CronLimits.ENTRIES_IN_GROUP, job);
    assertThat(Stream.of(entries).mapToInt(EntryDefinition::bytes).sum())
        .isEqualTo(CronLimits.BYTES_IN_GROUP);
    String name = "n".repeat(Limits.NAME_BYTES);
    for (boolean paused : List.of(true, false, true)) {
      put(
          name,
          Stream.of(entries)
              .map(e -> new EntryDefinition(e.name(), e.expression(), e.timezone(), paused, job))
              .toArray(EntryDefinition[]::new));
      cluster.advance(60_000);
    }
    GroupView whole = crons.all().join().get(0);
    assertThat(whole.entries()).hasSize(1_000).allMatch(entry -> entry.lastAt() > 0);
    assertThatThrownBy(() -> crons.put(name, entry("more", "@daily", JOB), false).join())
        .hasMessageContaining("1001 entries; the limit is 1000");
    assertThatThrownBy(
            () -> crons.put(name, entry("e0000", "* * * * *", job + "     "), false).join())
        .hasMessageContaining("the limit is 750000");
    assertThat(crons.get(name, null).join()).contains(whole);
  }

  @Test
  void fullShardTakesOnlyPutsThatDoNotGrow() {
    OneShard full = new OneShard();
    BufferedStore store = new BufferedStore(full.cluster.stores().get(0));
    int others = CronLimits.ENTRIES_IN_SHARD - 1;
    new Schedules(store).replace("big", null, Schedules.Group.empty("big").resized(others, 0));
    store.flush();
    full.cluster.restart();
    CronQueries queries = new CronQueries(new MemoryChannel(full.cluster));
    queries.put("g", entry("a", "@daily", JOB), false).join();
    queries.put("g", entry("a", "@hourly", JOB), false).join();
    assertThatThrownBy(() -> queries.put("g", entry("b", "@daily", JOB), false).join())
        .hasMessageContaining("limit of 50000 entries");
    queries.delete("big", null).join();
    assertThat(queries.put("g", entry("b", "@daily", JOB), false).join().lastAt()).isZero();
  }

  @Test
  void fileKeepsItsPayloadAsWritten() {
    String yaml =
        """
        entries:
          - name: no
            expression: 0 6 * * *
            job: {type: t, payload: {key: 5, to: {queue: 7}}, queue: 2024}
        """;
    assertThat(read(yaml).entries())
        .containsExactly(
            entry(
                "no",
                "0 6 * * *",
                "{\"type\":\"t\",\"payload\":{\"key\":5,\"to\":{\"queue\":7}},\"queue\":\"2024\"}"));
    for (String start : List.of("*/5 * * * *", "* * * * *", "@daily")) {
      assertThatThrownBy(() -> read(yaml.replace("0 6 * * *", start)))
          .hasMessageContainingAll("line 3", "quote");
    }
    assertThatThrownBy(() -> read("# nothing")).hasMessage("the schedule is empty");
  }

  private static GroupDefinition read(String text) {
    return CronJson.readGroup("g", ConfigDocument.tree(MemoryService.utf8(text), "the schedule"));
  }

  /** The same store, in a shard that has not run since. */
  private MemoryCluster copyAt(long time) {
    OneShard later = new OneShard(time);
    later.store().putAll(service.store());
    later.cluster.restart();
    return later.cluster;
  }

  private long jobs() {
    return service.queries.count(JobFilter.ALL).join();
  }

  private void put(String group, EntryDefinition... entries) {
    crons.put(group, new GroupDefinition(null, null, List.of(entries))).join();
  }

  private static EntryDefinition[] entries(int count, String job) {
    return IntStream.range(0, count)
        .mapToObj(n -> new EntryDefinition("e%04d".formatted(n), "* * * * *", "Zulu", null, job))
        .toArray(EntryDefinition[]::new);
  }

  private static EntryDefinition entry(String name, String expression, String job) {
    return new EntryDefinition(name, expression, null, null, job);
  }
}
