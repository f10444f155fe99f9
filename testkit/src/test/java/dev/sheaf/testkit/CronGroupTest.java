package dev.sheaf.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.client.CronEntry;
import dev.sheaf.client.CronGroup;
import dev.sheaf.client.CronStatus;
import dev.sheaf.client.Enqueue;
import dev.sheaf.client.Key;
import dev.sheaf.client.SheafException;
import dev.sheaf.client.UniqueWhile;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class CronGroupTest {
  private static final Enqueue JOB = Enqueue.of("t", 1);

  private final TestSheaf sheaf = TestSheaf.create().handleOthers(job -> {});
  private final CronGroup group = sheaf.client().cron("g");

  @Test
  void everyTickOfALongAdvanceEnqueuesAtItsTime() {
    group.put(CronEntry.of("e", "0 */6 * * *", JOB));
    sheaf.advance(Duration.ofHours(6).minusMillis(1));
    assertThat(sheaf.jobs()).isEmpty();
    sheaf.advance(Duration.ofHours(12).plusMillis(1));
    assertThat(sheaf.runReady())
        .map(job -> job.readyAt().toString())
        .containsExactly("2030-01-01T06:00:00Z", "2030-01-01T12:00:00Z", "2030-01-01T18:00:00Z");
    assertThat(group.entries().get(0).lastEnqueueAt()).contains(sheaf.clock().instant());
  }

  @Test
  void puttingAgainNeitherFiresNorSkips() {
    for (int i = 0; i < 9; i++) {
      group.put(CronEntry.of("e", "* * * * *", JOB));
      sheaf.advance(Duration.ofSeconds(20));
    }
    assertThat(sheaf.jobs()).hasSize(3);
  }

  @Test
  void changedZoneMovesOnlyTheEntriesThatInheritIt() {
    List<CronEntry> entries =
        List.of(
            CronEntry.of("inherits", "0 12 * * *", JOB),
            CronEntry.of("own", "0 12 * * *", JOB).timezone(ZoneOffset.UTC));
    group.put(ZoneId.of("Asia/Tokyo"), entries);
    assertThat(group.put(ZoneId.of("Europe/Berlin"), entries))
        .map(entry -> entry.timezone() + " " + entry.nextEnqueueAt())
        .containsExactly("Europe/Berlin 2030-01-01T11:00:00Z", "UTC 2030-01-01T12:00:00Z");
  }

  @Test
  void ticksGetTheirTypesDefaultsAndMeetOtherEnqueues() {
    sheaf.configure("types: {t: {queue: q, tenant: {path: .of}, batch: {limit: 50, path: .ids}}}");
    for (String tenant : List.of("a", "b", "c", "d", "e")) {
      Enqueue job = Enqueue.of("t", Map.of("of", tenant, "ids", List.of(1)));
      sheaf.client().enqueue(job).join();
      group.putEntry(CronEntry.of(tenant, "@hourly", job));
    }
    sheaf.advance(Duration.ofHours(2));
    assertThat(sheaf.jobs())
        .hasSize(5)
        .allMatch(job -> job.queue().equals("q") && job.items() == 3);

    sheaf.configure("types: {t: {tenant: {path: .gone}}}");
    sheaf.advance(Duration.ofHours(1));
    assertThat(sheaf.rejected()).hasSize(5);
  }

  @Test
  void uniqueKeyKeepsTicksFromPilingUp() {
    group.put(CronEntry.of("e", "@hourly", JOB.unique(Key.of("k"), UniqueWhile.ACTIVE)));
    sheaf.advance(Duration.ofDays(1));
    assertThat(sheaf.jobs()).hasSize(1);
  }

  @Test
  void pausedTicksPassAndAPutEndsNoPause() {
    CronEntry[] entries = {CronEntry.of("a", "@hourly", JOB), CronEntry.of("b", "@hourly", JOB)};
    group.put(entries);
    assertThat(group.pause() && group.pause("a")).isTrue();
    assertThat(group.put(entries)).allMatch(CronStatus::paused);
    sheaf.advance(Duration.ofHours(3));
    group.resume();
    assertThat(sheaf.jobs()).isEmpty();
    sheaf.advance(Duration.ofHours(1));
    assertThat(sheaf.jobs()).hasSize(1);
    group.putEntry(entries[0].paused(false));
    sheaf.advance(Duration.ofHours(1));
    assertThat(sheaf.jobs()).hasSize(3);
    assertThat(group.resume("c")).isFalse();
  }

  @Test
  void droppedAndDeletedEntriesTickNoMore() {
    group.put(CronEntry.of("a", "@hourly", JOB), CronEntry.of("b", "@hourly", JOB));
    group.put(CronEntry.of("b", "@hourly", JOB), CronEntry.of("c", "@hourly", JOB));
    assertThat(group.delete("b")).isTrue();
    sheaf.advance(Duration.ofHours(1));
    assertThat(sheaf.client().crons()).containsExactly("g");
    assertThat(List.of(group.delete(), group.delete())).containsExactly(true, false);
    sheaf.advance(Duration.ofHours(1));
    assertThat(sheaf.jobs()).hasSize(1);
    assertThat(group.entries()).isEmpty();
  }

  @Test
  void resetForgetsSchedules() {
    group.put(CronEntry.of("e", "@hourly", JOB));
    sheaf.reset();
    sheaf.advance(Duration.ofHours(1));
    assertThat(sheaf.jobs()).isEmpty();
    assertThat(group.entries()).isEmpty();
  }

  @Test
  void mistakeInOneEntryChangesNothing() {
    sheaf.configure("types: {listed: {batch: {limit: 5, path: .ids}}}");
    List<CronStatus> before = group.put(CronEntry.of("kept", "@daily", JOB));
    Map.of(
            "job: run_at has no place", JOB.runAt(Instant.EPOCH),
            "job: idempotency_key has no place", JOB.idempotent(),
            "batch is a default of type \"listed\"", Enqueue.of("listed", 1),
            "job: batch.fold",
                Enqueue.fromJson(
                    "{\"type\":\"t\",\"payload\":1,\"batch\":{\"key\":\"k\",\"when\":\"true\",\"fold\":\"(\"}}"))
        .forEach(
            (cause, job) ->
                assertThatThrownBy(
                        () ->
                            group.put(
                                CronEntry.of("good", "@daily", JOB),
                                CronEntry.of("bad", "@daily", job)))
                    .isInstanceOf(SheafException.class)
                    .hasMessageContainingAll("entries[1] (\"bad\")", cause));
    CronEntry twice = CronEntry.of("e", "@daily", JOB);
    assertThatThrownBy(() -> group.put(twice, twice)).hasMessageContaining("an earlier entry");
    assertThatThrownBy(() -> sheaf.client().cron("a\nb").put()).hasMessageContaining("control");
    assertThat(group.entries()).isEqualTo(before);
  }
}
