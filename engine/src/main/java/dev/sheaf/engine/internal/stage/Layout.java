package dev.sheaf.engine.internal.stage;

import dev.sheaf.protocol.internal.wire.Answer;
import dev.sheaf.protocol.internal.wire.Caller;
import dev.sheaf.protocol.internal.wire.JobId;
import dev.sheaf.protocol.internal.wire.Reply;
import dev.sheaf.protocol.internal.wire.Topics;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What all stages of a namespace must agree on. */
public record Layout(Topics topics, int shards, Set<String> directQueues) {
  public Layout {
    check(shards, directQueues);
  }

  /** Throws {@link IllegalArgumentException} with the cause. */
  public static void check(int shards, Set<String> directQueues) {
    if (shards < 1 || shards > JobId.MAX_SHARDS) {
      throw new IllegalArgumentException(
          "shards must be from 1 to " + JobId.MAX_SHARDS + ", not " + shards);
    }
    directQueues.forEach(Topics::checkDirectQueue);
  }

  /** Sends a notice to every client that waits for answers. */
  public void announce(Outlet outlet, Answer notice) {
    byte[] record = new Reply(Caller.EVERYONE, notice).encode();
    for (int partition = 0; partition < shards; partition++) {
      outlet.send(topics.replies(), partition, Caller.key(Caller.EVERYONE.client()), record);
    }
  }

  /** Sends an answer, if anyone waits for it. */
  public void reply(Outlet outlet, @Nullable Caller caller, Answer answer) {
    if (caller != null) {
      outlet.send(
          topics.replies(),
          Caller.partition(caller.client(), shards),
          Caller.key(caller.client()),
          new Reply(caller, answer).encode());
    }
  }
}
