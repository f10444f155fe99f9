package dev.sheaf.engine.internal.shard.journal;

import dev.sheaf.engine.internal.stage.Input;
import dev.sheaf.engine.internal.stage.Stage;

/** A stage that runs on this store, which therefore needs its ticks and its commits too. */
public record JournalledStage(Stage stage, JournalledStore store) implements Stage {
  @Override
  public void receive(Input input, long now) {
    stage.receive(input, now);
  }

  @Override
  public boolean isStarted() {
    return stage.isStarted();
  }

  @Override
  public boolean wantsCommitAfterInput() {
    return stage.wantsCommitAfterInput();
  }

  @Override
  public boolean tick(long now) {
    boolean changed = stage.tick(now);
    return (stage.isStarted() && store.tick(now)) || changed;
  }

  @Override
  public void beforeCommit(long now) {
    stage.beforeCommit(now);
    store.beforeCommit(now);
  }

  @Override
  public void close() {
    stage.close();
  }
}
