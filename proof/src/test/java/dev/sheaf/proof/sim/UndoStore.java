package dev.sheaf.proof.sim;

import dev.sheaf.engine.internal.memory.MemoryStore;
import dev.sheaf.engine.internal.shard.StartingShard;
import dev.sheaf.engine.internal.stage.Store;
import dev.sheaf.proof.check.Check;
import java.util.Arrays;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiPredicate;
import java.util.function.Predicate;

/**
 * A shard's local copy of its store, and its changelog. They differ only by ghosts: entries whose
 * deletion the copy has missed. Writes since the last commit can be taken back.
 */
final class UndoStore implements Store, StartingShard.Mark {
  private final MemoryStore store = new MemoryStore();

  /** What each written key held at the last commit; null if it was absent. */
  private final Map<byte[], byte[]> before = new TreeMap<>(Arrays::compareUnsigned);

  private final Set<byte[]> ghosts = new TreeSet<>(Arrays::compareUnsigned);

  /** The copy that was left behind on another instance's disk, if any. */
  private NavigableMap<byte[], byte[]> leftBehind;

  private boolean marked;

  /** Its keys whose tombstones the changelog has lost since. */
  private final Set<byte[]> compacted = new TreeSet<>(Arrays::compareUnsigned);

  @Override
  public byte[] get(byte[] key) {
    return store.get(key);
  }

  @Override
  public void put(byte[] key, byte[] value) {
    Check.recordSize("the changelog", key.length + value.length);
    remember(key);
    store.put(key, value);
  }

  @Override
  public void delete(byte[] key) {
    remember(key);
    store.delete(key);
  }

  @Override
  public void scan(
      byte[] low, byte[] high, boolean descending, BiPredicate<byte[], byte[]> visitor) {
    store.scan(low, high, descending, visitor);
  }

  /** Returns whether anything was written. */
  boolean commit() {
    boolean changed = !before.isEmpty();
    before.keySet().forEach(ghosts::remove);
    before.keySet().forEach(compacted::remove);
    before.clear();
    return changed;
  }

  void rollBack() {
    undo(store.entries());
    before.clear();
  }

  boolean hasCopyLeftBehind() {
    return leftBehind != null;
  }

  void leaveCopyBehind() {
    leftBehind = committed();
    compacted.clear();
  }

  /** The changelog forgets those of its tombstones that {@code forgets} picks. */
  void compact(Predicate<byte[]> forgets) {
    if (leftBehind != null) {
      Map<byte[], byte[]> live = committed();
      leftBehind.keySet().stream()
          .filter(key -> !live.containsKey(key))
          .filter(forgets)
          .forEach(compacted::add);
    }
  }

  /** Goes on with the copy that was left behind, brought up to date from the changelog. */
  void returnToOldCopy() {
    restoreFromNothing();
    compacted.forEach(key -> store.put(key, leftBehind.get(key)));
    ghosts.addAll(compacted);
    compacted.clear();
    leftBehind = null;
  }

  @Override
  public boolean isSet() {
    return marked;
  }

  @Override
  public void set() {
    marked = true;
  }

  void restoreFromNothing() {
    marked = false;
    rollBack();
    ghosts.forEach(store::delete);
    ghosts.clear();
  }

  /** What the changelog holds, as of the last commit. */
  NavigableMap<byte[], byte[]> committed() {
    NavigableMap<byte[], byte[]> copy = new TreeMap<>(store.entries());
    undo(copy);
    ghosts.forEach(copy::remove);
    return copy;
  }

  /** Like {@link #committed}, but good only until the next write. It mostly needs no copy. */
  NavigableMap<byte[], byte[]> committedView() {
    return before.isEmpty() && ghosts.isEmpty() ? store.entries() : committed();
  }

  private void undo(Map<byte[], byte[]> entries) {
    before.forEach((key, value) -> entries.compute(key, (unused, written) -> value));
  }

  private void remember(byte[] key) {
    if (!before.containsKey(key)) {
      before.put(key, store.get(key));
    }
  }
}
