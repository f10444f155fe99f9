package dev.sheaf.engine.internal.shard.journal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.engine.internal.memory.MemoryStore;
import dev.sheaf.engine.internal.shard.state.CacheBudget;
import dev.sheaf.engine.internal.shard.state.Table;
import dev.sheaf.engine.internal.stage.Input;
import dev.sheaf.engine.internal.stage.Stage;
import dev.sheaf.engine.internal.stage.Store;
import dev.sheaf.protocol.internal.wire.MalformedException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JournalledStoreTest {
  private static final byte[] COUNTERS = Table.COUNTERS.key().toBytes();
  private static final byte[] JOB = Table.JOB.key(1);
  private static final byte[] VALUE = {2, 7};

  private final MemoryStore disk = new MemoryStore();
  private JournalledStore store;
  private long now;

  @BeforeEach
  void start() {
    disk.put(COUNTERS, Table.value().toBytes());
    restart(1 << 20);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 4_000, 40_000, 1 << 20})
  void actsLikeAPlainStoreThroughRestartsAndStaysWithinItsBudget(int cacheBytes) {
    Random random = new Random(cacheBytes);
    MemoryStore plain = new MemoryStore();
    restart(cacheBytes);
    for (int step = 0; step < 30_000; step++) {
      change(plain, random);
      if (random.nextInt(10) == 0) {
        now += random.nextInt(1_000);
        store.tick(now);
        store.beforeCommit(now);
        assertThat(bytesOf(Table.JOURNAL)).isLessThanOrEqualTo(cacheBytes * 5L / 4 + 10);
        if (random.nextInt(60) == 0) {
          restart(cacheBytes);
        }
      }
      if (random.nextInt(200) == 0) {
        boolean descending = random.nextBoolean();
        assertThat(jobs(store, descending)).isEqualTo(jobs(plain, descending));
      }
    }
  }

  @Test
  void entryThatIsGoneInSecondsNeverHasOneOfItsOwnAndLeavesNoTrace() {
    store.insert(JOB, VALUE);
    store.beforeCommit(now);
    assertThat(disk.get(JOB)).isNull();
    store.delete(JOB);
    store.beforeCommit(now);

    age();

    assertThat(disk.entries().keySet()).containsExactly(Table.JOURNAL.key().toBytes(), COUNTERS);
    assertThat(store.tick(now + 100_000)).isFalse();
  }

  @Test
  void entryThatLastsGetsOneOfItsOwn() {
    store.insert(JOB, VALUE);
    store.beforeCommit(now);

    age();

    assertThat(disk.get(JOB)).isEqualTo(VALUE);
    assertThat(disk.get(Table.JOURNAL.key(0))).isNull();
  }

  @Test
  void shardThatKeepsMovingPilesUpNoPages() {
    for (int serial = 0; serial < 100; serial++) {
      restart(1 << 20);
      store.tick(now += 1_000);
      store.insert(Table.JOB.key(serial), VALUE);
      store.beforeCommit(now);
    }

    assertThat(disk.get(Table.JOURNAL.key(98))).isNull();
    assertThat(disk.get(Table.JOB.key(98))).isEqualTo(VALUE);
  }

  @Test
  void shardThatHasNotStartedRetiresNothing() {
    store.insert(JOB, VALUE);
    store.beforeCommit(now);
    restart(1 << 20);
    Stage counting =
        new Stage() {
          @Override
          public void receive(Input input, long now) {}

          @Override
          public boolean tick(long now) {
            return false;
          }

          @Override
          public void beforeCommit(long now) {}

          @Override
          public boolean isStarted() {
            return false;
          }
        };

    assertThat(new JournalledStage(counting, store).tick(now + 60_000)).isFalse();
    assertThat(disk.get(JOB)).isNull();
  }

  @Test
  void backlogIsNotWrittenTwiceAndTheJournalResumesAfterIt() {
    for (int serial = 2; serial < 1_000; serial++) {
      store.insert(Table.JOB.key(serial), new byte[1_000]);
    }
    assertThat(disk.get(Table.JOB.key(999))).isNotNull();

    store.beforeCommit(now += 2_000);
    store.insert(JOB, VALUE);
    assertThat(disk.get(JOB)).isNull();
  }

  @Test
  void pageWhoseDeletionWasMissedBringsNothingBackAndCondemnsTheCopy() {
    store.insert(JOB, VALUE);
    store.beforeCommit(now);
    byte[] page = disk.get(Table.JOURNAL.key(0));
    age();
    store.delete(JOB);
    store.beforeCommit(now);

    restart(1 << 20);
    assertThat(store.isKnownStale()).isFalse();
    disk.put(Table.JOURNAL.key(0), page);
    restart(1 << 20);

    assertThat(store.get(JOB)).isNull();
    assertThat(store.isKnownStale()).isTrue();
  }

  /** No count can show this one, since the new entry hides it. */
  @Test
  void entryWhoseDeletionWasMissedGoesWithItsSuccessor() {
    store.insert(JOB, VALUE);
    store.beforeCommit(now);
    disk.put(JOB, new byte[] {2, 1});
    restart(1 << 20);

    store.delete(JOB);

    assertThat(store.get(JOB)).isNull();
  }

  @Test
  void missingPageStopsTheShard() {
    for (int serial = 1; serial <= 3; serial++) {
      store.insert(Table.JOB.key(serial), VALUE);
      store.beforeCommit(now);
    }
    disk.delete(Table.JOURNAL.key(1));

    assertThatThrownBy(() -> restart(1 << 20))
        .isInstanceOf(MalformedException.class)
        .hasMessageContaining("page 1 of the journal is missing");
  }

  @Test
  void storeThatRelease010WouldOpenGetsNoPages() {
    disk.put(COUNTERS, new byte[] {1});
    restart(1 << 20);

    store.insert(JOB, VALUE);
    store.put(COUNTERS, Table.value().toBytes());
    store.beforeCommit(now);

    assertThat(disk.entries().keySet()).containsExactly(JOB, COUNTERS);
    assertThat(disk.get(COUNTERS)).isEqualTo(Table.value().toBytes());
  }

  private void change(MemoryStore plain, Random random) {
    byte[] key = Table.JOB.key(random.nextInt(60));
    byte[] earlier = plain.get(key);
    assertThat(store.get(key)).isEqualTo(earlier);
    if (earlier != null && random.nextInt(4) == 0) {
      store.delete(key);
      plain.delete(key);
      return;
    }
    byte[] value = Arrays.copyOf(earlier == null ? VALUE : earlier, 1 + random.nextInt(700));
    value[random.nextInt(value.length)] = (byte) random.nextInt();
    if (earlier == null) {
      store.insert(key, value);
    } else {
      store.put(key, value);
    }
    plain.put(key, value);
  }

  private void restart(long cacheBytes) {
    store = new JournalledStore(disk, new CacheBudget(cacheBytes, 1), now);
  }

  private void age() {
    now += 31_000;
    assertThat(store.tick(now)).isTrue();
    store.beforeCommit(now);
  }

  private long bytesOf(Table table) {
    byte[] start = table.key().toBytes();
    return disk.entries().subMap(start, Table.after(start)).values().stream()
        .mapToLong(value -> value.length)
        .sum();
  }

  private static List<String> jobs(Store store, boolean descending) {
    List<String> found = new ArrayList<>();
    HexFormat hex = HexFormat.of();
    store.scan(
        Table.JOB.key(5),
        Table.JOB.key(50),
        descending,
        (key, value) -> found.add(hex.formatHex(key) + hex.formatHex(value)));
    return found;
  }
}
