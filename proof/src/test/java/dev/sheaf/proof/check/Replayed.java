package dev.sheaf.proof.check;

import dev.sheaf.engine.internal.memory.MemoryStore;
import dev.sheaf.engine.internal.shard.journal.JournalledStore;
import dev.sheaf.engine.internal.shard.state.CacheBudget;
import dev.sheaf.engine.internal.shard.state.Table;
import dev.sheaf.engine.internal.stage.Store;
import java.util.Arrays;
import java.util.Map;
import java.util.NavigableMap;

/** What a shard would find if it started on a changelog. */
public final class Replayed {
  private Replayed() {}

  /** Throws a {@link Violation} unless the changelog gives back just what was written. */
  public static void check(Map<byte[], byte[]> changelog, NavigableMap<byte[], byte[]> written) {
    NavigableMap<byte[], byte[]> found = from(changelog);
    Check.JOURNAL.require(
        found.size() == written.size()
            && written.entrySet().stream()
                .allMatch(entry -> Arrays.equals(entry.getValue(), found.get(entry.getKey()))),
        "the %d entries that a start would find are not the %d that were written",
        found.size(),
        written.size());
  }

  /** The entries with the journal applied to them, and without its pages. */
  public static NavigableMap<byte[], byte[]> from(Map<byte[], byte[]> changelog) {
    MemoryStore copy = new MemoryStore();
    copy.entries().putAll(changelog);
    Store store = new JournalledStore(copy, new CacheBudget(1 << 20, 1), 0);
    MemoryStore found = new MemoryStore();
    for (Table table : Table.values()) {
      byte[] start = table.key().toBytes();
      if (table != Table.JOURNAL) {
        store.scan(
            start,
            Table.after(start),
            false,
            (key, value) -> found.entries().put(key, value) == null);
      }
    }
    return found.entries();
  }
}
