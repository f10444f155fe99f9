package dev.sheaf.engine.internal.shard.state;

import static java.util.Objects.requireNonNull;

import dev.sheaf.protocol.internal.wire.AsideView;
import dev.sheaf.protocol.internal.wire.Out;
import dev.sheaf.protocol.internal.wire.Tagged;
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

  record Stored(AsideView view, int parts) {}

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

    store.insert(Table.ASIDE.key(serial), Table.encode(new Stored(view, parts)));
    count++;
  }

  /** The next few from this serial on. */
  public List<AsideView> list(long from) {
    List<AsideView> page = new ArrayList<>();
    store.scan(
        Table.ASIDE.key(Math.max(0, from)),
        Table.ASIDE.key(Long.MAX_VALUE),
        false,
        (key, value) -> page.add(decode(value).view) && page.size() < PAGE);
    return page;
  }

  /** Null if there is no such record. */
  public @Nullable Kept remove(long serial) {
    byte[] entry = store.get(Table.ASIDE.key(serial));
    if (entry == null) {
      return null;
    }
    Stored stored = decode(entry);
    Out value = new Out();

    for (int part = 0; part < stored.parts; part++) {
      value.raw(Table.open(requireNonNull(store.get(partKey(serial, part)))).bytes());
      store.delete(partKey(serial, part));
    }
    store.delete(Table.ASIDE.key(serial));
    count--;
    return new Kept(stored.view, value.toBytes());
  }

  private static Stored decode(byte[] value) {
    return Tagged.read(Table.open(value), Stored.class);
  }

  private static byte[] partKey(long serial, int number) {
    return Table.ASIDE_PART.key().fixed(serial).fixed(number).toBytes();
  }
}
