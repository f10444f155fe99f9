package dev.sheaf.engine.internal.shard.journal;

import static java.util.Objects.requireNonNull;

import dev.sheaf.engine.internal.shard.state.Overlay;
import dev.sheaf.engine.internal.shard.state.Table;
import dev.sheaf.protocol.internal.wire.In;
import dev.sheaf.protocol.internal.wire.MalformedException;
import dev.sheaf.protocol.internal.wire.Out;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.Set;

/** The format of the journal's pages. A page is a row of changes: a kind, a key and any value. */
final class JournalPage {
  /** The ordinals are part of the format. */
  private enum Change {
    /** The key has this value. */
    WHOLE,
    /** The key has the value that this patch makes of its last one. */
    PATCHED,
    /** The store is right about the key: it has its value, or the key is gone. */
    SETTLED
  }

  private static final Change[] CHANGES = Change.values();

  private final Out text = Table.value();
  private final int emptySize = text.size();

  void whole(byte[] key, byte[] value) {
    text.choice(Change.WHOLE).bytes(key).bytes(value);
  }

  void patched(byte[] key, byte[] before, byte[] after) {
    Patch.write(before, after, text.choice(Change.PATCHED).bytes(key));
  }

  void settled(byte[] key) {
    text.choice(Change.SETTLED).bytes(key);
  }

  int size() {
    return text.size() - emptySize;
  }

  /** Returns the page as it is stored, and begins the next. */
  byte[] turn() {
    byte[] page = text.toBytes();
    text.cutTo(emptySize);
    return page;
  }

  /** Reads stored pages, from the first that is in force to the last. */
  static final class Replay {
    private final Overlay recent;

    /** Keys whose first page is gone. That put them in the store, as a later page must say. */
    private final Set<ByteBuffer> unsettled = new HashSet<>();

    Replay(Overlay recent) {
      this.recent = recent;
    }

    void read(long number, byte[] page) {
      for (In in = Table.open(page); in.hasMore(); ) {
        Change change = in.choice(CHANGES);
        byte[] key = in.bytes();
        if (key.length == 0 || key[0] < 0) {
          throw new MalformedException("a page of the journal has a key of no table");
        }
        Overlay.Write write = recent.find(key);
        if (change == Change.SETTLED) {
          unsettled.remove(ByteBuffer.wrap(key));
          if (write != null) {
            recent.remove(write);
          }
        } else if (write != null) {
          byte[] before = requireNonNull(write.value());
          recent.set(write, change == Change.WHOLE ? in.bytes() : Patch.apply(before, in));
          write.lastPage = number;
        } else if (change == Change.WHOLE) {
          // Not as new, even if it was: a copy that missed a deletion may have the key.
          write = recent.add(key, in.bytes(), false);
          write.firstPage = number;
          write.lastPage = number;
        } else {
          Patch.skip(in);
          unsettled.add(ByteBuffer.wrap(key));
        }
      }
    }

    void end() {
      if (!unsettled.isEmpty()) {
        throw new MalformedException("the journal patches a value that it does not have");
      }
    }
  }
}
