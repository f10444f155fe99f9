package dev.sheaf.proof.input;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.client.internal.query.JobQueries;
import dev.sheaf.engine.internal.memory.MemoryService;
import dev.sheaf.engine.internal.stage.Events;
import dev.sheaf.protocol.internal.wire.Frame;
import dev.sheaf.testkit.internal.memory.MemoryChannel;
import java.util.Map;

/** A service of one shard in memory, with the client's queries. */
public final class OneShard extends MemoryService {
  public final JobQueries queries;

  public OneShard() {
    this(START);
  }

  public OneShard(long now) {
    this(now, NO_FAILURES);
  }

  public OneShard(long now, Events events) {
    super(1, now, events);
    queries = new JobQueries(new MemoryChannel(cluster));
  }

  public Map<byte[], byte[]> store() {
    return cluster.stores().get(0).entries();
  }

  /** Each entry of the store is a record of the changelog. */
  public void assertStoreFitsRecords() {
    store()
        .forEach(
            (key, value) ->
                assertThat(key.length + value.length).isLessThanOrEqualTo(Frame.MAX_RECORD_BYTES));
  }
}
