package dev.sheaf.proof.check;

import dev.sheaf.engine.internal.shard.state.Schedules;
import dev.sheaf.protocol.internal.wire.Out;
import dev.sheaf.protocol.internal.wire.Tagged;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.NavigableMap;

/** Works out from a shard's entries of schedules what its groups and its index of ticks must be. */
final class StoredSchedules {
  private StoredSchedules() {}

  /** Returns the keys that the three tables must have. Throws a {@link Violation}. */
  static List<byte[]> keys(NavigableMap<byte[], byte[]> store) {
    List<byte[]> keys = new ArrayList<>();
    for (byte[] value : store.subMap(new byte[] {'W'}, new byte[] {'X'}).values()) {
      Schedules.Group group = Tagged.read(StoredShard.open(value), Schedules.Group.class);
      keys.add(Indexes.key('W').text(group.name()).toBytes());
      byte[] start = Indexes.key('Y').text(group.name()).toBytes();
      Collection<byte[]> entries =
          store.subMap(start, new Out().raw(start).fixed(-1).toBytes()).values();
      long bytes = 0;
      for (byte[] stored : entries) {
        Schedules.Entry entry = Tagged.read(StoredShard.open(stored), Schedules.Entry.class);
        bytes += entry.view().definition().bytes();
        keys.add(new Out().raw(start).text(entry.name()).toBytes());
        Out tick = Indexes.key('Z').fixed(entry.view().nextAt());
        keys.add(tick.text(group.name()).text(entry.name()).toBytes());
      }
      Check.INDEXES.require(
          group.entries() == entries.size() && group.bytes() == bytes,
          "%s has %d entries of %d bytes",
          group,
          entries.size(),
          bytes);
    }
    return keys;
  }
}
