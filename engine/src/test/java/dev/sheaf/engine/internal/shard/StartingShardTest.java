package dev.sheaf.engine.internal.shard;

import static dev.sheaf.engine.internal.memory.MemoryService.START;
import static dev.sheaf.engine.internal.memory.MemoryService.TOPICS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.engine.internal.memory.MemoryService;
import dev.sheaf.engine.internal.shard.state.CacheBudget;
import dev.sheaf.engine.internal.stage.Layout;
import dev.sheaf.engine.internal.stage.RecordingOutlet;
import dev.sheaf.protocol.internal.wire.QueueView;
import java.util.Set;
import org.junit.jupiter.api.Test;

class StartingShardTest {
  private static final StartingShard.Mark UNMARKED =
      new StartingShard.Mark() {
        @Override
        public boolean isSet() {
          return false;
        }

        @Override
        public void set() {
          throw new AssertionError("a sound copy was condemned");
        }
      };

  @Test
  void firstFiguresHaveTheDeadlinesOfTenants() {
    MemoryService earlier = new MemoryService(1, START, MemoryService.NO_FAILURES);
    earlier.enqueue(1, "'tenant':'a','max_latency':'1m'");
    ShardSetting setting =
        new ShardSetting(
            0,
            new Layout(TOPICS, 1, Set.of()),
            earlier.cluster.stores().get(0),
            new RecordingOutlet(),
            MemoryService.NO_FAILURES,
            new CacheBudget(1 << 20, 1));
    StartingShard starting = new StartingShard(setting, new StartingShard.Discards(), UNMARKED);

    starting.tick(START);

    assertThat(starting.shard().figures(START).overview().queues())
        .map(QueueView::earliestDeadline)
        .containsExactly(START + 60_000);
  }
}
