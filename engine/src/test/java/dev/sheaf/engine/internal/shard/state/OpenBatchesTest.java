package dev.sheaf.engine.internal.shard.state;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.engine.internal.memory.MemoryStore;
import org.junit.jupiter.api.Test;

class OpenBatchesTest {
  private final BufferedStore store = new BufferedStore(new MemoryStore());
  private final OpenBatches batches = new OpenBatches(store);

  @Test
  void batchFromBeforeAStartIsFoundAfterAnyNumberOfMisses() {
    new OpenBatches(store).set(key("old"), 7);
    batches.set(key("new"), 8);
    missOften();

    assertThat(batches.find(key("old"))).isEqualTo(7);
  }

  @Test
  void storeIsNotAskedWhileAllAreKnownAndIsAgainAfterAnEviction() {
    batches.set(key("known"), 7);
    missOften();
    new OpenBatches(store).set(key("behind its back"), 8);
    assertThat(batches.find(key("behind its back"))).isEqualTo(StoredJob.NONE);

    batches.evict(key("known"));

    assertThat(batches.find(key("known"))).isEqualTo(7);
  }

  private void missOften() {
    for (int i = 0; i < 5_000; i++) {
      assertThat(batches.find(key("absent " + i))).isEqualTo(StoredJob.NONE);
    }
  }

  private static BatchKey key(String name) {
    return new BatchKey("q", null, "t", null, name);
  }
}
