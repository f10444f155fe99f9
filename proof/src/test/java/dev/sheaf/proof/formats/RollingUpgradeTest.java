package dev.sheaf.proof.formats;

import static dev.sheaf.proof.formats.LaterRelease.NEEDED;
import static dev.sheaf.proof.formats.LaterRelease.SKIPPABLE;
import static dev.sheaf.proof.input.OneShard.START;
import static dev.sheaf.proof.input.OneShard.TOPICS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.client.internal.query.AsideQueries;
import dev.sheaf.engine.internal.shard.state.Table;
import dev.sheaf.engine.internal.stage.Events;
import dev.sheaf.proof.input.OneShard;
import dev.sheaf.protocol.internal.wire.AsideView;
import dev.sheaf.protocol.internal.wire.Frame;
import dev.sheaf.protocol.internal.wire.Mail;
import dev.sheaf.protocol.internal.wire.NewerFormatException;
import dev.sheaf.testkit.internal.memory.MemoryChannel;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** This release beside a later one, as during an upgrade, and after one, as in a rollback. */
class RollingUpgradeTest {
  private static final String TAGGED_TABLES = "MJEQOANWY";
  private static final String UNKNOWN =
      "a record needs \"!tenant\", which this build of Sheaf does not know; run the newer release that wrote it";

  static Stream<String> messages() {
    return Messages.all().keySet().stream();
  }

  @ParameterizedTest
  @MethodSource("messages")
  void skippableTagChangesNoMessage(String name) {
    Messages.Sample sample = Messages.all().get(name);
    byte[] later = LaterRelease.withTag(SKIPPABLE, sample.kind(), sample.bytes());
    assertThat(later.length).isGreaterThan(sample.bytes().length);
    assertThat(Messages.decode(sample.kind(), later))
        .usingRecursiveComparison()
        .isEqualTo(sample.value());
  }

  @ParameterizedTest
  @MethodSource("messages")
  void neededTagIsNeverSkippedInAMessage(String name) {
    Messages.Sample sample = Messages.all().get(name);
    byte[] later = LaterRelease.withTag(NEEDED, sample.kind(), sample.bytes());
    assertThatThrownBy(() -> Messages.decode(sample.kind(), later))
        .isInstanceOf(NewerFormatException.class)
        .hasMessage(UNKNOWN);
  }

  @Test
  void rollbackRunsEveryJobWhileOnlySkippableTagsWereWritten() {
    OneShard service = leftByALaterRelease(SKIPPABLE, TAGGED_TABLES);
    service.cluster.restart();
    new EarlierFormatsTest(FormatFiles.LATEST).assertJobsRunToTheirEnd(service);
  }

  @ParameterizedTest
  @ValueSource(strings = {"M", "J", "E", "Q", "O", "A", "W", "Y"})
  void rollbackAfterANeededTagWasStoredStopsAndChangesNothing(String table) {
    OneShard service = leftByALaterRelease(NEEDED, table);
    assertThatThrownBy(
            () -> {
              ThisFormatTest.restartAndReadAll(service);
              service.accept(StoredJobs.ENQUEUES.get(3));
            })
        .isInstanceOf(NewerFormatException.class)
        .hasMessage(UNKNOWN);
    assertThat(service.store().values())
        .containsExactlyElementsOf(leftByALaterRelease(NEEDED, table).store().values());
  }

  @Test
  void enqueueThatNeedsALaterReleaseIsKeptWholeAndStopsNoOther() {
    OneShard service = new OneShard(START, Events.IGNORED);
    service.cluster.produce(TOPICS.routed(), 0, routed(NEEDED, "routed-list"), null);
    service.cluster.produce(TOPICS.routed(), 0, routed(SKIPPABLE, "routed-failed"), null);
    assertThat(service.cluster.drain(TOPICS.replies())).as("receipts").hasSize(1);
    assertThat(service.lease("list")).isNull();
    assertThat(service.lease("failed")).isNotNull();
    assertThat(new AsideQueries(new MemoryChannel(service.cluster)).all())
        .map(AsideView::error)
        .containsExactly(UNKNOWN);
    assertThat(service.store().entrySet())
        .filteredOn(entry -> entry.getKey()[0] == 'V')
        .map(entry -> Table.open(entry.getValue()).bytes())
        .containsExactly(routed(NEEDED, "routed-list"));
  }

  @Test
  void mailThatAnotherWorkerNeedsALaterReleaseForStillNamesItsLeases() {
    Messages.Sample sample = Messages.all().get("delivery");
    Mail.Leased sent = ((Mail.Delivery) sample.value()).jobs().get(0);
    Mail mail =
        Mail.decode(LaterRelease.withTag(NEEDED, Frame.DELIVERY, sample.bytes()), process -> false);
    assertThat(((Mail.Delivery) mail).jobs())
        .map(leased -> List.of(leased.job().id(), leased.token()))
        .containsExactly(List.of(sent.job().id(), sent.token()));
  }

  private static byte[] routed(String tag, String name) {
    return LaterRelease.withTag(tag, Frame.ROUTED, Messages.all().get(name).bytes());
  }

  private static OneShard leftByALaterRelease(String tag, String tables) {
    OneShard service = new OneShard(START + 1);
    FormatFiles.LATEST
        .store()
        .forEach(
            (hex, value) -> {
              byte[] key = FormatFiles.HEX.parseHex(hex);
              service
                  .store()
                  .put(key, tables.indexOf(key[0]) < 0 ? value : LaterRelease.withTag(tag, value));
            });
    return service;
  }
}
