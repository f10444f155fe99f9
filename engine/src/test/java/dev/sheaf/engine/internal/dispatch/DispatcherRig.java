package dev.sheaf.engine.internal.dispatch;

import static dev.sheaf.engine.internal.memory.MemoryService.START;
import static dev.sheaf.engine.internal.memory.MemoryService.TOPICS;

import dev.sheaf.engine.internal.memory.MemoryService;
import dev.sheaf.engine.internal.stage.Input;
import dev.sheaf.engine.internal.stage.Layout;
import dev.sheaf.engine.internal.stage.RecordingOutlet;
import java.util.List;
import java.util.Set;

/** A dispatcher of two shards, on a clock that the test moves. */
abstract class DispatcherRig {
  final RecordingOutlet outlet = new RecordingOutlet();
  final Dispatcher dispatcher =
      new Dispatcher(new Layout(TOPICS, 2, Set.of()), outlet, MemoryService.NO_FAILURES, START);
  long now = START;
  long lateMs;

  abstract String describe(Grant grant, int shard);

  void receive(String topic, byte[] value) {
    dispatcher.receive(new Input(topic, 0, 0, now - lateMs, value, null), now);
  }

  /** Ticks every 10 ms, and describes the grants that were sent meanwhile. */
  List<String> run(long millis) {
    int before = outlet.sentTo(TOPICS.grants()).size();
    for (long end = now + millis; now < end; ) {
      now += 10;
      dispatcher.tick(now);
    }
    return outlet.sentTo(TOPICS.grants()).stream()
        .skip(before)
        .map(sent -> describe(Grant.decode(sent.value()), sent.partition()))
        .toList();
  }
}
