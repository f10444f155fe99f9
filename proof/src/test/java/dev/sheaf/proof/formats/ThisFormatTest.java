package dev.sheaf.proof.formats;

import static dev.sheaf.proof.formats.FormatFiles.HEX;
import static dev.sheaf.proof.input.OneShard.TOPICS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.client.internal.query.AsideQueries;
import dev.sheaf.client.internal.query.CronQueries;
import dev.sheaf.engine.internal.dispatch.Dispatcher;
import dev.sheaf.engine.internal.memory.MemoryCluster;
import dev.sheaf.engine.internal.shard.state.Table;
import dev.sheaf.engine.internal.stage.Events;
import dev.sheaf.engine.internal.stage.Input;
import dev.sheaf.proof.check.Replayed;
import dev.sheaf.proof.input.OneShard;
import dev.sheaf.protocol.internal.cron.CronCommand;
import dev.sheaf.protocol.internal.wire.Answer;
import dev.sheaf.protocol.internal.wire.Command;
import dev.sheaf.protocol.internal.wire.Frame;
import dev.sheaf.protocol.internal.wire.JobFilter;
import dev.sheaf.protocol.internal.wire.NewerFormatException;
import dev.sheaf.protocol.internal.wire.Versioned;
import dev.sheaf.testkit.internal.memory.MemoryChannel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The latest files are complete, and nothing of a later version is skipped in silence. */
class ThisFormatTest {

  private final FormatFiles files = FormatFiles.LATEST;

  @Test
  void filesHoldEveryTableFrameCommandAndAnswer() {
    assertThat(
            Stream.of(files.store(), files.journalledStore())
                .flatMap(store -> store.keySet().stream())
                .map(key -> key.substring(0, 2))
                .distinct())
        .containsExactlyInAnyOrderElementsOf(
            Stream.of(Table.values()).map(table -> HEX.formatHex(table.key().toBytes())).toList());
    assertThat(Frame.values())
        .allMatch(kind -> files.messages().values().stream().anyMatch(kind::labels));
    assertThat(files.messages().keySet())
        .filteredOn(name -> name.startsWith("request-") || name.startsWith("reply-"))
        .hasSize(
            Command.class.getPermittedSubclasses().length
                + Answer.class.getPermittedSubclasses().length);
  }

  @Test
  void noTagIsRenamedRetypedOrRemoved() throws ClassNotFoundException {
    assertThat(Tags.all()).containsAll(files.tags());
  }

  /** A group that moved would tick on in its old shard, where no command finds it. */
  @Test
  void groupsOfSchedulesKeepTheirShards() {
    assertThat(
            Stream.of("reports", "default", "a/b é").map(name -> CronCommand.shardOf(name, 1_000)))
        .containsExactly(176, 243, 903);
  }

  /** A type is written by other code once it has been written often. */
  @Test
  void bytesAreTheSameHoweverOftenTheyAreWritten() {
    for (int round = 0; round < 1_010; round++) {
      StoredJobs.build();
      Messages.all();
    }

    storeIsWrittenAsItsVersionSays();
    messagesAreWrittenAsTheirVersionSays();
  }

  @Test
  void storeIsWrittenAsItsVersionSays() {
    Map<String, byte[]> written = new LinkedHashMap<>();
    StoredJobs.build().store().forEach((key, value) -> written.put(HEX.formatHex(key), value));
    assertThat(written).usingRecursiveComparison().isEqualTo(files.store());
  }

  @Test
  void messagesAreWrittenAsTheirVersionSays() {
    Map<String, byte[]> stored = files.messages();

    Messages.all()
        .forEach((name, sample) -> assertThat(sample.bytes()).as(name).isEqualTo(stored.get(name)));
  }

  @ParameterizedTest
  @EnumSource(names = {"DELIVERY", "LEASE_ENDED", "REPLY"})
  void newerMessageFromTheServiceIsNotTakenForGarbage(Frame kind) {
    assertStops(
        () -> Messages.decode(kind, LaterRelease.ofNextVersion(kind)), "a message", kind.format());
  }

  /** Enqueues and results are kept. The others expire within seconds. */
  @ParameterizedTest
  @EnumSource(
      mode = EnumSource.Mode.EXCLUDE,
      names = {"DELIVERY", "LEASE_ENDED", "REPLY"})
  void newerMessageToTheServiceIsCountedAndStopsNothing(Frame kind) {
    List<Events.StageKind> failures = new ArrayList<>();
    Events events =
        new Events() {
          @Override
          public void failed(StageKind stage) {
            failures.add(stage);
          }
        };
    OneShard service = new OneShard(OneShard.START, events);

    read(kind, LaterRelease.ofNextVersion(kind), service.cluster, events);

    assertThat(failures).hasSize(1);
    assertThat(new AsideQueries(new MemoryChannel(service.cluster)).all())
        .hasSize(Set.of(Frame.ROUTED, Frame.RESULTS, Frame.CLOCK_MARK).contains(kind) ? 1 : 0)
        .allSatisfy(
            kept ->
                assertThat(kept.error())
                    .contains("format version " + (kind.format().current() + 1)));
    service.accept(StoredJobs.ENQUEUES.get(7));
    assertThat(service.lease("flight")).isNotNull();
  }

  @Test
  void journalGivesTheStoreThatItWasWrittenFrom() {
    Replayed.check(bytesOf(files.journalledStore()), bytesOf(files.store()));
  }

  @Test
  void newerJournalIsNeverSkipped() {
    NavigableMap<byte[], byte[]> store = bytesOf(files.journalledStore());
    store.lowerEntry(new byte[] {'J'}).getValue()[0]++;

    assertStops(() -> Replayed.from(store), "the stored state", Versioned.STORE);
  }

  /** Of the other tables left out, one has keys only, and one is reached only through another. */
  @ParameterizedTest
  @EnumSource(
      mode = EnumSource.Mode.EXCLUDE,
      names = {"ORDER_KEY_DEADLINE", "ASIDE_PART", "JOURNAL"})
  void newerStoredValueIsNeverSkipped(Table table) {
    OneShard service = StoredJobs.build();
    service.store().entrySet().stream()
        .filter(entry -> entry.getKey()[0] == table.key().toBytes()[0])
        .forEach(entry -> entry.getValue()[0]++);

    assertStops(
        () -> {
          restartAndReadAll(service);
          StoredJobs.ENQUEUES.forEach(service::accept);
          StoredJobs.SINCE_SECOND.forEach(service::accept);
          service.accept(StoredJobs.SINCE_SECOND.get(0).replace("once", "twice"));
        },
        "the stored state",
        Versioned.STORE);
  }

  static void restartAndReadAll(OneShard service) {
    service.cluster.restart();
    new AsideQueries(new MemoryChannel(service.cluster)).all().toList();
    new CronQueries(new MemoryChannel(service.cluster)).all().join();
    service
        .queries
        .list(JobFilter.ALL, null, false, 50, true)
        .join()
        .jobs()
        .forEach(job -> service.queries.errors(job.id()).join());
  }

  static void read(Frame kind, byte[] message, MemoryCluster cluster, Events events) {
    switch (kind) {
      case ROUTED -> cluster.produce(TOPICS.routed(), 0, message, null);
      case GRANT -> cluster.produce(TOPICS.grants(), 0, message, null);
      case REQUEST -> cluster.produce(TOPICS.commands(), 0, message, null);
      case RESULTS, CLOCK_MARK -> cluster.produce(TOPICS.results(), 0, message, null);
      case WORK_REQUEST, OFFER ->
          new Dispatcher(cluster.layout(), cluster, events, 0)
              .receive(
                  new Input(
                      kind == Frame.WORK_REQUEST ? TOPICS.leases() : TOPICS.offers(),
                      0,
                      0,
                      0,
                      message,
                      null),
                  0);
      default -> throw new IllegalArgumentException("no stage reads " + kind);
    }
  }

  private static NavigableMap<byte[], byte[]> bytesOf(Map<String, byte[]> store) {
    NavigableMap<byte[], byte[]> entries = new TreeMap<>(Arrays::compareUnsigned);
    store.forEach((key, value) -> entries.put(HEX.parseHex(key), value));
    return entries;
  }

  private static void assertStops(Runnable reading, String what, Versioned format) {
    assertThatThrownBy(reading::run)
        .isInstanceOf(NewerFormatException.class)
        .hasMessage(
            "%s has format version %d, and this build of Sheaf reads up to version %d; run the newer release that wrote it",
            what, format.current() + 1, format.current());
  }
}
