package dev.sheaf.client.internal.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.client.UnavailableException;
import dev.sheaf.client.internal.send.Channel;
import dev.sheaf.client.internal.send.Outgoing;
import dev.sheaf.protocol.internal.enqueue.Policy;
import dev.sheaf.protocol.internal.wire.Answer;
import dev.sheaf.protocol.internal.wire.Command;
import dev.sheaf.protocol.internal.wire.JobFilter;
import dev.sheaf.protocol.internal.wire.JobId;
import dev.sheaf.protocol.internal.wire.JobView;
import dev.sheaf.protocol.internal.wire.QueueView;
import dev.sheaf.protocol.internal.wire.Status;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JobQueriesTest {
  private static final Policy POLICY =
      Policy.ofFirstRelease("q", "t", 0, null, null, null, null, null, null);

  /** Shards that answer in short slices of random length, some of them empty. */
  private static final class Shards implements Channel {
    final TreeMap<JobId, JobView> jobs = new TreeMap<>();
    final Random random = new Random(7);
    int silent = -1;
    Executor executor = ForkJoinPool.commonPool();

    void add(long serial, int shard, int bytes) {
      JobId id = new JobId(serial, shard);
      JobView.Timeline times = new JobView.Timeline(1, 1, 1, 0, 0, 0, 0);
      jobs.put(
          id,
          new JobView(
              id,
              POLICY,
              Status.READY,
              0,
              0,
              1,
              false,
              times,
              null,
              List.of(),
              new byte[bytes],
              null));
    }

    @Override
    public CompletableFuture<Answer> call(int shard, Command command) {
      return shard == silent
          ? CompletableFuture.failedFuture(new UnavailableException("silent", null))
          : CompletableFuture.supplyAsync(() -> answer(shard, command), executor);
    }

    private Answer answer(int shard, Command command) {
      if (command instanceof Command.ListJobs list) {
        List<JobView> rest = from(shard, list.from(), list.descending());
        int size = Math.min(rest.size(), Math.min(list.limit(), random.nextInt(6)));
        return new Answer.Page(rest.subList(0, size), serialAt(rest, size));
      }
      if (command instanceof Command.Sweep sweep) {
        List<JobView> rest = from(shard, sweep.from(), false);
        int size = Math.min(rest.size(), random.nextInt(6));
        return new Answer.Tally(size, serialAt(rest, size), sweep.to());
      }
      if (command instanceof Command.Pause) {
        return shard == 1 ? new Answer.Conflict("too many") : new Answer.Done();
      }
      long[] counts = {0, shard, 0, 0, 1};
      QueueView.Flow flow = new QueueView.Flow(1, 2, 3, 4);
      return new Answer.Queues(
          List.of(
              new QueueView(
                  "q",
                  shard == 2,
                  counts,
                  counts,
                  100L * shard,
                  500 - 100L * shard,
                  flow,
                  null,
                  0)),
          0);
    }

    private List<JobView> from(int shard, long serial, boolean descending) {
      JobId start = new JobId(serial, shard);
      return (descending ? jobs.descendingMap() : jobs)
          .tailMap(start, true).values().stream().filter(job -> job.id().shard() == shard).toList();
    }

    private static long serialAt(List<JobView> jobs, int index) {
      return index == jobs.size() ? Answer.FINISHED : jobs.get(index).id().serial();
    }

    @Override
    public int shards() {
      return 4;
    }

    @Override
    public long now() {
      return 0;
    }

    @Override
    public CompletableFuture<Void> enqueue(Outgoing enqueue) {
      throw new UnsupportedOperationException();
    }

    @Override
    public CompletableFuture<Answer.Accepted> submit(Outgoing enqueue) {
      throw new UnsupportedOperationException();
    }

    @Override
    public void flush() {}

    @Override
    public void close() {}
  }

  private final Shards shards = new Shards();
  private final JobQueries queries = new JobQueries(shards);

  @ParameterizedTest
  @CsvSource({"false,1", "false,7", "false,2000", "true,1", "true,7", "true,2000"})
  void pagesShowEachJobOnceInOrderThoughShardsShareSerials(boolean descending, int limit) {
    fill();
    List<JobId> seen = new ArrayList<>();
    JobId after = null;
    do {
      Listing page = queries.list(JobFilter.ALL, after, descending, limit, true).join();
      assertThat(page.jobs())
          .hasSize(Math.min(limit, shards.jobs.size() - seen.size()))
          .isNotEmpty();
      page.jobs().forEach(job -> seen.add(job.id()));
      after = page.next();
    } while (after != null);

    assertThat(seen)
        .containsExactlyElementsOf(
            descending ? shards.jobs.descendingKeySet() : shards.jobs.keySet());
  }

  @Test
  void pageOfLargeJobsEndsEarly() {
    IntStream.range(0, 20).forEach(i -> shards.add(i, i % 4, 900_000));

    Listing page = queries.list(JobFilter.ALL, null, false, 50, true).join();

    assertThat(page.jobs()).hasSize(Listing.MAX_BYTES / 900_000);
    assertThat(page.next()).isEqualTo(page.jobs().get(page.jobs().size() - 1).id());
  }

  @Test
  void countAddsEverySliceOfEveryShard() {
    fill();
    assertThat(queries.count(JobFilter.ALL).join()).isEqualTo(shards.jobs.size());
  }

  @Test
  void missingShardFailsTheCallUnlessItCanHoldNoMatch() {
    shards.add(1, 0, 1);
    shards.silent = 3;

    for (Future<?> call :
        List.of(
            queries.count(JobFilter.ALL),
            queries.list(JobFilter.ALL, null, false, 1, false),
            queries.queues())) {
      assertThatThrownBy(() -> Channel.await(call)).isInstanceOf(UnavailableException.class);
    }
    JobFilter byId = new JobFilter(Set.of(new JobId(1, 0)), null, null, null);
    assertThat(queries.count(byId).join()).isOne();
  }

  @Test
  void longScanKeepsFewSlicesUnderWayAfterItsFirst() {
    fill();
    Queue<Runnable> answers = new ArrayDeque<>();
    shards.executor = answers::add;

    for (Supplier<Future<?>> scan :
        List.<Supplier<Future<?>>>of(
            () -> queries.count(JobFilter.ALL),
            () -> queries.list(JobFilter.ALL, null, false, 2_000, false))) {
      Future<?> done = scan.get();
      IntStream.range(0, shards.shards()).forEach(first -> answers.remove().run());
      int most = 0;
      while (!answers.isEmpty()) {
        most = Math.max(most, answers.size());
        answers.remove().run();
      }

      assertThat(done).isDone();
      assertThat(most).isEqualTo(SliceTurns.AT_ONCE);
    }
  }

  @Test
  void bulkDeleteThatHasFailedSendsNoMoreSlices() {
    fill();
    Queue<Runnable> answers = new ArrayDeque<>();
    shards.executor = answers::add;
    shards.silent = 3;

    assertThat(queries.deleteAll(JobFilter.ALL)).isCompletedExceptionally();
    List.copyOf(answers).forEach(Runnable::run);

    assertThat(answers).hasSize(3);
  }

  @Test
  void queuesAreSummedOverShards() {
    QueueView queue = queries.queues().join().get(0);

    assertThat(queue.jobs()).containsExactly(0, 6, 0, 0, 4);
    assertThat(queue.paused()).isTrue();
    assertThat(queue.earliestDeadline()).isEqualTo(100);
    assertThat(queue.blockedDeadline()).isEqualTo(200);
    assertThat(queue.flow()).isEqualTo(new QueueView.Flow(4, 8, 12, 16));
  }

  @Test
  void pauseThatOneShardRefusesFails() {
    assertThatThrownBy(() -> Channel.await(queries.setPaused("q", true)))
        .isInstanceOf(ConflictException.class)
        .hasMessage("too many");
  }

  private void fill() {
    Random random = new Random(1);
    IntStream.range(0, 300).forEach(i -> shards.add(random.nextInt(120), random.nextInt(4), 1));
    IntStream.range(0, 4).forEach(shard -> shards.add(0, shard, 1));
    IntStream.range(200, 260).forEach(serial -> shards.add(serial, 2, 1));
  }
}
