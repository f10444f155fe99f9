package dev.sheaf.engine.internal.shard;

import dev.sheaf.engine.internal.stage.Outlet;
import dev.sheaf.protocol.internal.config.Configuration;
import dev.sheaf.protocol.internal.wire.Frame;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Holds back what a shard sends, so that a step that fails has sent nothing. */
final class HeldOutlet implements Outlet {
  private record Held(
      String topic, int partition, byte @Nullable [] key, byte @Nullable [] value) {}

  private final Outlet outlet;
  private final List<Held> held = new ArrayList<>();
  private long bytes;

  HeldOutlet(Outlet outlet) {
    this.outlet = outlet;
  }

  @Override
  public void send(String topic, int partition, byte @Nullable [] key, byte @Nullable [] value) {
    int size = value == null ? 0 : value.length;
    Frame.checkSize("a message", size);
    held.add(new Held(topic, partition, key, value));
    bytes += 100 + size;
  }

  @Override
  public Configuration configuration() {
    return outlet.configuration();
  }

  @Override
  public long foldedUpTo() {
    return outlet.foldedUpTo();
  }

  @Override
  public boolean exists(String topic, int partition) {
    return outlet.exists(topic, partition);
  }

  @Override
  public void needMailboxes(String pool, int members) {
    outlet.needMailboxes(pool, members);
  }

  long heapBytes() {
    return bytes;
  }

  void release() {
    held.forEach(record -> outlet.send(record.topic, record.partition, record.key, record.value));
    held.clear();
    bytes = 0;
  }
}
