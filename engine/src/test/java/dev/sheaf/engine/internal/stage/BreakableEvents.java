package dev.sheaf.engine.internal.stage;

import java.util.HashSet;
import java.util.Set;

/** Makes a shard's step throw, since the step reports its event while it runs. */
public final class BreakableEvents implements Events {
  /** The steps that throw: {@code enqueue}, {@code lease} or {@code end}, a space and a queue. */
  public final Set<String> broken = new HashSet<>();

  public RuntimeException failure = new IllegalStateException("a bug");

  @Override
  public void enqueued(String queue, Intake intake) {
    throwIfBroken("enqueue " + queue);
  }

  @Override
  public void leased(String queue, long waitedMs, boolean late) {
    throwIfBroken("lease " + queue);
  }

  @Override
  public void ended(String queue, Ending ending) {
    throwIfBroken("end " + queue);
  }

  private void throwIfBroken(String step) {
    if (broken.contains(step)) {
      throw failure;
    }
  }
}
