package dev.sheaf.engine.internal.shard;

import static dev.sheaf.engine.internal.memory.MemoryService.START;
import static dev.sheaf.engine.internal.memory.MemoryService.TOPICS;
import static dev.sheaf.engine.internal.memory.MemoryService.items;
import static dev.sheaf.engine.internal.memory.MemoryService.range;
import static dev.sheaf.engine.internal.memory.MemoryService.utf8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.engine.internal.memory.MemoryService;
import dev.sheaf.engine.internal.stage.BreakableEvents;
import dev.sheaf.engine.internal.stage.InfrastructureException;
import dev.sheaf.protocol.internal.wire.Answer;
import dev.sheaf.protocol.internal.wire.AsideView;
import dev.sheaf.protocol.internal.wire.Command;
import dev.sheaf.protocol.internal.wire.Frame;
import dev.sheaf.protocol.internal.wire.Outcome;
import dev.sheaf.protocol.internal.wire.Status;
import dev.sheaf.protocol.internal.wire.Versioned;
import java.util.List;
import org.junit.jupiter.api.Test;

class SetAsideTest {
  private final BreakableEvents events = new BreakableEvents();
  private final MemoryService service = new MemoryService(1, START, events);

  @Test
  void enqueueThatThrowsIsSetAsideAloneAndFoldedOnceByItsReplay() {
    events.broken.add("enqueue bad");
    String item = "{\"type\":\"t\",\"queue\":\"%s\",\"payload\":[%d],\"batch\":{\"limit\":100}}";
    List<String> enqueues =
        range(0, 1_000).stream().map(i -> item.formatted(i == 613 ? "bad" : "good", i)).toList();
    service.cluster.produce(TOPICS.enqueue(), 0, utf8(enqueues.toString()), null);

    assertThat(service.queues()).map(queue -> queue.items(Status.READY)).containsExactly(999L);
    AsideView kept = setAside().get(0);
    assertThat(kept.error()).contains("a bug");
    assertThat(replay(kept)).isInstanceOf(Answer.Conflict.class);

    events.broken.clear();
    service.cluster.restart();
    assertThat(replay(kept)).isEqualTo(new Answer.Done());
    assertThat(replay(kept)).isEqualTo(new Answer.NotFound());
    assertThat(items(service.lease("bad").job())).containsExactly(613);
    assertThat(setAside()).isEmpty();
  }

  @Test
  void resultThatThrowsIsKeptAndCompletesItsJobWhenReplayed() {
    service.enqueue("[1]", "'batch':{'limit':100}");
    events.broken.add("end default");
    service.cluster.report(service.lease(), Outcome.done());
    assertThat(service.jobs()).hasSize(1);

    events.broken.clear();
    setAside().forEach(this::replay);
    assertThat(service.jobs()).isEmpty();
  }

  @Test
  void messageWithAWrongBodyIsKeptAndGarbageIsNot() {
    service.cluster.produce(TOPICS.routed(), 0, utf8("garbage of some length"), null);
    assertThat(setAside()).isEmpty();

    service.cluster.produce(
        TOPICS.routed(),
        0,
        Frame.end(Frame.ROUTED.begin(Versioned.SERVICE.current()).number(1)),
        null);
    assertThat(setAside()).hasSize(1);
  }

  @Test
  void failingDiskStopsTheShardAndSetsNothingAside() {
    events.failure = new InfrastructureException(new IllegalStateException("no space"));
    events.broken.add("enqueue default");
    assertThatThrownBy(() -> service.enqueue(1)).isSameAs(events.failure);

    service.cluster.restart();
    assertThat(setAside()).isEmpty();
  }

  private List<AsideView> setAside() {
    return ((Answer.AsideRecords) service.ask(0, new Command.Aside(Command.Aside.Verb.LIST, 0)))
        .records();
  }

  private Answer replay(AsideView kept) {
    return service.ask(kept.id(), serial -> new Command.Aside(Command.Aside.Verb.REPLAY, serial));
  }
}
