package dev.sheaf.client.internal.query;

import dev.sheaf.client.SheafException;
import dev.sheaf.client.internal.send.Channel;
import dev.sheaf.protocol.internal.wire.Answer;
import dev.sheaf.protocol.internal.wire.Command;
import dev.sheaf.protocol.internal.wire.Scanned;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;

/**
 * One count or bulk change: asks each shard for slice after slice, and adds up their counts. It
 * sends no more once it has failed, so that no jobs go on changing after the caller has had its
 * error.
 */
final class Sweep {
  private final Channel channel;
  private final ScanWatcher watcher;
  private final BiFunction<Long, Long, Command> slices;
  private final SliceTurns turns = new SliceTurns();
  private final CompletableFuture<Long> total = new CompletableFuture<>();

  /** {@code slices} gives the command for the serials from one to another. */
  Sweep(Channel channel, ScanWatcher watcher, BiFunction<Long, Long, Command> slices) {
    this.channel = channel;
    this.watcher = watcher;
    this.slices = slices;
  }

  CompletableFuture<Long> over(List<Integer> shards) {
    Command first = slices.apply(0L, Long.MAX_VALUE);
    List<CompletableFuture<Long>> counts =
        shards.stream().map(shard -> goOn(shard, channel.call(shard, first), 0)).toList();
    // Fail as soon as one shard does: the others could take far longer to finish.
    counts.forEach(this::failWith);
    failWith(
        CompletableFuture.allOf(counts.toArray(CompletableFuture<?>[]::new))
            .thenRun(
                () -> total.complete(counts.stream().mapToLong(CompletableFuture::join).sum())));
    return total;
  }

  private CompletableFuture<Long> goOn(int shard, CompletableFuture<Answer> slice, long before) {
    return slice.thenCompose(
        answer -> {
          Answer.Tally tally = JobQueries.expect(Answer.Tally.class, answer);
          long count = before + tally.count();
          watcher.scanned(Scanned.NOTHING.plus(tally.scanned()));
          return tally.next() == Answer.FINISHED
              ? CompletableFuture.completedFuture(count)
              : goOn(shard, turns.inTurn(() -> sendNext(shard, tally)), count);
        });
  }

  private CompletableFuture<Answer> sendNext(int shard, Answer.Tally last) {
    if (total.isDone()) {
      throw new SheafException("another shard has failed");
    }
    watcher.checkWanted();
    return channel.call(shard, slices.apply(last.next(), last.to()));
  }

  private void failWith(CompletableFuture<?> part) {
    part.exceptionally(
        failure -> {
          total.completeExceptionally(failure);
          return null;
        });
  }
}
