package dev.sheaf.proof.sim;

import dev.sheaf.engine.internal.route.Router;
import dev.sheaf.engine.internal.stage.Events;
import dev.sheaf.engine.internal.stage.Outlet;
import dev.sheaf.proof.check.Check;
import dev.sheaf.protocol.internal.config.Configuration;
import dev.sheaf.protocol.internal.enqueue.ValidEnqueue;

/**
 * Makes the stages throw. They report events in the middle of their work, with their state half
 * changed, so that is where it strikes. It also finds any failure that it did not cause.
 */
final class Throwing implements Events {
  /** While a spell lasts, whatever a shard does with a job of this queue throws. */
  static final String FRAGILE_QUEUE = "fragile";

  /** An enqueue of this type makes the router throw. */
  static final String CURSED_TYPE = "cursed";

  int failures;

  private final Timeline time;
  private long spellUntil;

  /** Counts down to the one event that throws; 0 for none. */
  private int fuse;

  private long excusedAt;
  private boolean newerMessages;

  Throwing(Timeline time) {
    this.time = time;
  }

  /** Begins a spell, or has one step fail that succeeds when it is redone. */
  void strike(long until) {
    if (time.chance(0.5)) {
      spellUntil = Math.max(spellUntil, until);
    } else {
      fuse = time.between(1, 10);
    }
  }

  void expectNewerMessages() {
    newerMessages = true;
  }

  Router.Parser around(Router.Parser parser) {
    return (text, offset, length, acceptedAt) -> {
      ValidEnqueue enqueue = parser.parse(text, offset, length, acceptedAt);
      if (enqueue.policy().type().equals(CURSED_TYPE)) {
        fail();
      }
      return enqueue;
    };
  }

  /** The dispatcher reports no events. */
  Outlet around(Outlet outlet) {
    return new Outlet() {
      @Override
      public void send(String topic, int partition, byte[] key, byte[] value) {
        step("");
        outlet.send(topic, partition, key, value);
      }

      @Override
      public boolean exists(String topic, int partition) {
        return outlet.exists(topic, partition);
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
      public void needMailboxes(String pool, int members) {
        outlet.needMailboxes(pool, members);
      }
    };
  }

  @Override
  public void failed(StageKind stage) {
    if (excusedAt != time.now() && !newerMessages) {
      // Thrown from here, it would be caught as one more failure of the stage.
      time.after(0, () -> Check.NO_FAILURE.require(false, "the %s threw; see the log", stage));
    }
  }

  @Override
  public void enqueued(String queue, Intake intake) {
    step(queue);
  }

  @Override
  public void ticked(boolean late) {
    step("");
  }

  @Override
  public void sealed(String queue, Seal reason, int items) {
    step(queue);
  }

  @Override
  public void leased(String queue, long waitedMs, boolean late) {
    step(queue);
  }

  @Override
  public void ended(String queue, Ending ending) {
    step(queue);
  }

  private void step(String queue) {
    if (time.now() < spellUntil ? queue.equals(FRAGILE_QUEUE) : fuse > 0 && --fuse == 0) {
      fail();
    }
  }

  private void fail() {
    failures++;
    excusedAt = time.now();
    throw new IllegalStateException("a fault of the simulation");
  }
}
