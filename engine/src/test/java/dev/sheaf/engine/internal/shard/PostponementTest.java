package dev.sheaf.engine.internal.shard;

import static dev.sheaf.engine.internal.memory.MemoryService.START;
import static dev.sheaf.engine.internal.memory.MemoryService.TOPICS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.engine.internal.dispatch.Grant;
import dev.sheaf.engine.internal.dispatch.Lane;
import dev.sheaf.engine.internal.memory.MemoryService;
import dev.sheaf.engine.internal.stage.BreakableEvents;
import dev.sheaf.protocol.internal.wire.JobId;
import dev.sheaf.protocol.internal.wire.Status;
import dev.sheaf.protocol.internal.wire.WorkerId;
import org.junit.jupiter.api.Test;

class PostponementTest {
  private final BreakableEvents events = new BreakableEvents();
  private final MemoryService service = new MemoryService(1, START, events);

  @Test
  void jobThatMakesAGrantThrowIsPutOffAtNoCost() {
    JobId id = service.enqueue("[1]", "'queue':'bad','batch':{'limit':100}").job().id();
    events.broken.add("lease bad");
    Grant grant =
        new Grant(
            1, new WorkerId(1, 0), "default", 0, false, "bad", 1, 0, Lane.PLAIN, null, null, 0);
    service.cluster.produce(TOPICS.grants(), 0, grant.encode(), null);
    service.cluster.drain(TOPICS.batches("default"));

    assertThat(service.job(id).status()).isEqualTo(Status.SCHEDULED);
    events.broken.clear();
    service.cluster.advance(60_000);
    assertThat(service.lease("bad").job().attempts()).isZero();
  }
}
