package dev.sheaf.engine.internal.shard.journal;

import static java.util.Objects.requireNonNull;

import dev.sheaf.engine.internal.shard.state.CacheBudget;
import dev.sheaf.engine.internal.shard.state.Overlay;
import dev.sheaf.engine.internal.shard.state.Table;
import dev.sheaf.engine.internal.stage.Store;
import dev.sheaf.protocol.internal.wire.MalformedException;
import dev.sheaf.protocol.internal.wire.Versioned;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/**
 * A store whose recent entries are on the heap, and are durable through a journal of their changes.
 *
 * <p>A job takes a dozen writes, and most jobs are gone within seconds. So the changes of a commit
 * go to the store beneath as one entry, a page. The oldest page is retired when it is old or there
 * are too many: the entries that it began, and that are still there, then get entries of their own.
 */
public final class JournalledStore implements Store {
  private static final long KEPT_SECONDS = 30;

  /** In a backlog a page would only be a second copy, so for this long no entry begins in one. */
  private static final long BACKLOG_SECONDS = 2;

  private static final long MOST_HEAP_BYTES = 16 << 20;
  private static final int MOST_PAGE_BYTES = 128 << 10;

  /**
   * A start reads all pages. They may be this many times the size of what they keep on the heap.
   */
  private static final int PAGES_TO_HEAP = 2;

  /** What a page costs to keep and to read, beside its size. */
  private static final int PAGE_BYTES = 1_000;

  /** Its value is the number of the first page that is in force. */
  private static final byte[] START = Table.JOURNAL.key().toBytes();

  private record Stored(long number, long bytes, long second) {}

  private final Store store;
  private final Overlay recent;
  private final long heapBytes;
  private final int pageBytes;
  private final Deque<Stored> pages = new ArrayDeque<>();
  private final JournalPage page = new JournalPage();
  private long pageNumber;
  private long bytesOfPages;
  private long storedStart;
  private long second;

  /**
   * The last second in which a page had to make room, and nearly all that it had was still there.
   */
  private long backlogAt = Long.MIN_VALUE / 2;

  private boolean hasRetiredPage;

  /** Release 0.1.0 would ignore pages, so there are none until the store is one that it refuses. */
  private boolean journalling;

  /** Reads the journal, and writes nothing. */
  public JournalledStore(Store store, CacheBudget cache, long now) {
    this.store = store;
    recent = new Overlay(store);
    heapBytes = Math.min(MOST_HEAP_BYTES, cache.shareBytes() / 2);
    pageBytes = (int) Math.min(MOST_PAGE_BYTES, heapBytes / 4);
    second = now / 1_000;
    byte[] start = store.get(START);
    storedStart = start == null ? 0 : Table.open(start).number();
    pageNumber = storedStart;
    replay();
    journalling = hasCurrentCounters();
  }

  @Override
  public byte @Nullable [] get(byte[] key) {
    return recent.get(key);
  }

  @Override
  public void put(byte[] key, byte[] value) {
    write(key, value, false);
  }

  @Override
  public void insert(byte[] key, byte[] value) {
    write(key, value, true);
  }

  @Override
  public void delete(byte[] key) {
    Overlay.Write write = recent.find(key);
    if (write == null || !write.isNew) {
      store.delete(key);
    }
    if (write != null) {
      forget(write);
    }
  }

  @Override
  public void scan(
      byte[] low, byte[] high, boolean descending, BiPredicate<byte[], byte[]> visitor) {
    recent.scan(low, high, descending, visitor);
  }

  @Override
  public boolean isKnownStale() {
    return hasRetiredPage;
  }

  /** Retires a slice of the old pages. Returns whether there were any. */
  public boolean tick(long now) {
    second = now / 1_000;
    long retired = 0;
    while (retired < MOST_PAGE_BYTES
        && !pages.isEmpty()
        && Math.abs(second - pages.element().second) > KEPT_SECONDS) {
      retired += pages.element().bytes;
      retire();
    }
    return retired > 0;
  }

  /** Until this is called, the latest writes may be on the heap alone. */
  public void beforeCommit(long now) {
    second = now / 1_000;
    makeRoom();
    turnPage();
    long start = pages.isEmpty() ? pageNumber : pages.element().number;
    if (start != storedStart) {
      storedStart = start;
      store.put(START, Table.value().number(start).toBytes());
    }
    journalling = journalling || hasCurrentCounters();
  }

  private void replay() {
    JournalPage.Replay replay = new JournalPage.Replay(recent);
    store.scan(
        Table.JOURNAL.key(0),
        Table.after(START),
        false,
        (key, value) -> {
          long number = Table.numberFromEnd(key, 0);
          if (number < storedStart) {
            hasRetiredPage = true;
            return true;
          }
          if (number != pageNumber) {
            throw new MalformedException("page " + pageNumber + " of the journal is missing");
          }
          replay.read(number, value);
          // Its age is unknown. Were it taken as new, a shard that keeps moving would retire none.
          noteStored(value, second - KEPT_SECONDS - 1);
          return true;
        });
    replay.end();
  }

  private void write(byte[] key, byte[] value, boolean absent) {
    Overlay.Write write = recent.find(key);
    boolean lasts =
        Table.isLasting(key) || (write == null && Math.abs(second - backlogAt) < BACKLOG_SECONDS);
    if (!journalling || value.length > pageBytes || lasts) {
      store.put(key, value);
      if (write != null) {
        forget(write);
      }
      return;
    }
    if (write == null) {
      write = recent.add(key, value, absent);
      write.firstPage = pageNumber;
      page.whole(key, value);
    } else if (Arrays.equals(write.value(), value)) {
      return;
    } else {
      page.patched(key, requireNonNull(write.value()), value);
      recent.set(write, value);
    }
    write.lastPage = pageNumber;
    changed();
  }

  private void forget(Overlay.Write write) {
    recent.remove(write);
    page.settled(write.key);
    changed();
  }

  private void changed() {
    if (page.size() > pageBytes) {
      turnPage();
      makeRoom();
    }
  }

  private void makeRoom() {
    while (!pages.isEmpty()
        && (recent.heapBytes() > heapBytes || bytesOfPages > PAGES_TO_HEAP * heapBytes)) {
      long text = pages.element().bytes - PAGE_BYTES;
      if (4 * retire() > 3 * text) {
        backlogAt = second;
      }
    }
  }

  /** Returns the size of the entries that have outlasted the page. */
  private long retire() {
    Stored oldest = pages.remove();
    bytesOfPages -= oldest.bytes;
    store.delete(Table.JOURNAL.key(oldest.number));
    long outlasting = 0;
    while (!recent.all().isEmpty()) {
      Overlay.Write write = recent.all().iterator().next();
      if (write.firstPage > oldest.number) {
        break;
      }
      byte[] value = requireNonNull(write.value());
      store.put(write.key, value);
      outlasting += (long) write.key.length + value.length;
      recent.remove(write);
      if (write.lastPage > oldest.number) {
        page.settled(write.key);
      }
    }
    if (page.size() > pageBytes) {
      turnPage();
    }
    return outlasting;
  }

  private void turnPage() {
    if (page.size() > 0) {
      byte[] text = page.turn();
      store.put(Table.JOURNAL.key(pageNumber), text);
      noteStored(text, second);
    }
  }

  private void noteStored(byte[] text, long at) {
    Stored stored = new Stored(pageNumber++, (long) PAGE_BYTES + text.length, at);
    pages.add(stored);
    bytesOfPages += stored.bytes;
  }

  private boolean hasCurrentCounters() {
    byte[] counters = store.get(Table.COUNTERS.key().toBytes());
    return counters != null && counters.length > 0 && counters[0] == Versioned.STORE.current();
  }
}
