package dev.sheaf.engine.internal.shard.state;

import static java.util.Objects.requireNonNull;

import dev.sheaf.protocol.internal.wire.AsideView;
import dev.sheaf.protocol.internal.wire.In;
import dev.sheaf.protocol.internal.wire.Out;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The records that the shard could not apply. They are in its own store, so that setting one aside
 * and replaying it each take effect once, in the transaction that does so.
 */
public final class AsideRecords {
  /** A record may be larger than a stored value can be. */
  private static final int PART_BYTES = 500_000;

  private static final int PAGE = 200;

  /** A kept record, whole. */
  public record Kept(AsideView view, byte[] value) {}

  private final BufferedStore store;
  private long count;

  public AsideRecords(BufferedStore store) {
    this.store = store;
    store.forEach(Table.ASIDE.key().toBytes(), (key, value) -> count++);
  }

  public long count() {
    return count;
  }

  public void add(AsideView view, byte[] value) {
    long serial = view.id().serial();
    int parts = 0;
    for (int from = 0; from < value.length; from += PART_BYTES) {
      byte[] part = Arrays.copyOfRange(value, from, Math.min(value.length, from + PART_BYTES));
      store.insert(partKey(serial, parts++), Table.value().bytes(part).toBytes());
    }
    Out entry = Table.value();
    AsideView.write(entry, view);
    store.insert(Table.ASIDE.key(serial), entry.number(parts).toBytes());
    count++;
  }

  /** The next few from this serial on. */
  public List<AsideView> list(long from) {
    List<AsideView> page = new ArrayList<>();
    store.scan(
        Table.ASIDE.key(Math.max(0, from)),
        Table.ASIDE.key(Long.MAX_VALUE),
        false,
        (key, value) -> page.add(AsideView.read(Table.open(value))) && page.size() < PAGE);
    return page;
  }

  /** Null if there is no such record. */
  public @Nullable Kept remove(long serial) {
    byte[] entry = store.get(Table.ASIDE.key(serial));
    if (entry == null) {
      return null;
    }
    In in = Table.open(entry);
    AsideView view = AsideView.read(in);
    Out value = new Out();
    int parts = in.count();
    for (int part = 0; part < parts; part++) {
      value.raw(Table.open(requireNonNull(store.get(partKey(serial, part)))).bytes());
      store.delete(partKey(serial, part));
    }
    store.delete(Table.ASIDE.key(serial));
    count--;
    return new Kept(view, value.toBytes());
  }

  private static byte[] partKey(long serial, int number) {
    return Table.ASIDE_PART.key().fixed(serial).fixed(number).toBytes();
  }
}
