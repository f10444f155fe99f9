package dev.sheaf.proof.input;

import static dev.sheaf.proof.input.OneShard.START;
import static dev.sheaf.proof.input.OneShard.TOPICS;
import static dev.sheaf.proof.input.OneShard.utf8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.client.internal.query.AsideQueries;
import dev.sheaf.client.internal.query.ConflictException;
import dev.sheaf.engine.internal.stage.BreakableEvents;
import dev.sheaf.proof.check.StoredShard;
import dev.sheaf.protocol.internal.wire.AsideView;
import dev.sheaf.protocol.internal.wire.Status;
import dev.sheaf.testkit.internal.memory.MemoryChannel;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** An operator's replay through the client, with the store's indexes checked on the way. */
class AsideQueriesTest {
  private final BreakableEvents events = new BreakableEvents();
  private final OneShard service = new OneShard(START, events);
  private final AsideQueries aside = new AsideQueries(new MemoryChannel(service.cluster));

  @Test
  void replaySaysWhetherItFailedWorkedOrFoundNothing() {
    events.broken.add("enqueue bad");
    service.cluster.produce(
        TOPICS.enqueue(),
        0,
        utf8(
            IntStream.range(0, 1_000)
                .mapToObj(i -> item(i == 613 ? "bad" : "good", i))
                .collect(Collectors.joining(",", "[", "]"))),
        null);

    assertThat(service.queries.queues().join())
        .singleElement()
        .satisfies(queue -> assertThat(queue.items(Status.READY)).isEqualTo(999));
    AsideView kept = aside.all().findAny().orElseThrow();
    assertThat(kept.error()).contains("a bug");
    assertThatThrownBy(() -> aside.replay(kept.id())).isInstanceOf(ConflictException.class);
    new StoredShard(0, service.cluster.stores().get(0).entries()).check();

    events.broken.clear();
    service.cluster.restart();
    assertThat(aside.replay(kept.id())).isTrue();
    assertThat(aside.replay(kept.id())).isFalse();
    assertThat(service.lease("bad").job().payload()).asString().isEqualTo("[613]");
    assertThat(aside.all()).isEmpty();
  }

  private static String item(String queue, int item) {
    return "{\"type\":\"t\",\"queue\":\"%s\",\"payload\":[%d],\"batch\":{\"limit\":100}}"
        .formatted(queue, item);
  }
}
