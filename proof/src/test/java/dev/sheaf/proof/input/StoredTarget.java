package dev.sheaf.proof.input;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.engine.internal.memory.MemoryStore;
import dev.sheaf.engine.internal.shard.state.BufferedStore;
import dev.sheaf.engine.internal.shard.state.Errors;
import dev.sheaf.engine.internal.shard.state.Queues;
import dev.sheaf.engine.internal.shard.state.ShardCountException;
import dev.sheaf.engine.internal.shard.state.ShardCounters;
import dev.sheaf.engine.internal.shard.state.StoredJob;
import dev.sheaf.engine.internal.shard.state.Table;
import dev.sheaf.proof.check.Replayed;
import dev.sheaf.proof.formats.StoredJobs;
import dev.sheaf.protocol.internal.config.QueueLimits;
import dev.sheaf.protocol.internal.wire.MalformedException;
import dev.sheaf.protocol.internal.wire.NewerFormatException;
import dev.sheaf.protocol.internal.wire.Out;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Any stored value is read, malformed, or of a newer format. The first byte picks the table. */
public final class StoredTarget {
  private static final byte[] JOB = Table.JOB.key(1);

  private StoredTarget() {}

  public static void fuzzerTestOneInput(byte[] input) {
    if (input.length == 0) {
      return;
    }
    byte[] value = Arrays.copyOfRange(input, 1, input.length);
    BufferedStore store = new BufferedStore(new MemoryStore());
    try {
      switch (input[0]) {
        case 'E' -> Errors.decode(value);
        case 'I' -> Replayed.from(Map.of(Table.JOURNAL.key(0), value));
        case 'M' -> {
          store.put(Table.COUNTERS.key().toBytes(), value);
          new ShardCounters(store, 1);
        }
        case 'Q', 'H' -> {
          store.put(Table.QUEUE.key().text("q").toBytes(), value);
          store.put(Table.DEADLINE_COUNT.key().text("q").fixed(1).toBytes(), value);
          new Queues(store, queue -> QueueLimits.NONE, 1 << 20);
        }
        default -> StoredJob.decode(JOB, value);
      }
    } catch (MalformedException | NewerFormatException refused) {
      assertThat(refused.getMessage()).isNotBlank();
    } catch (ShardCountException refused) {
      assertThat(refused.getMessage()).contains("the shard count cannot change");
    }
  }

  static List<byte[]> seeds() {
    return Stream.of(StoredJobs.build().store(), StoredJobs.journalled())
        .flatMap(store -> store.entrySet().stream())
        .filter(entry -> "EMQJI".indexOf(entry.getKey()[0]) >= 0)
        .map(entry -> new Out().number(entry.getKey()[0]).raw(entry.getValue()).toBytes())
        .toList();
  }
}
