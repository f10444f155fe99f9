package dev.sheaf.proof.input;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.client.internal.query.JobQueries;
import dev.sheaf.client.internal.query.ScanWatcher;
import dev.sheaf.client.internal.query.SearchCursor;
import dev.sheaf.client.internal.query.SearchStep;
import dev.sheaf.engine.internal.memory.MemoryService;
import dev.sheaf.protocol.internal.wire.Criteria;
import dev.sheaf.protocol.internal.wire.JobFilter;
import dev.sheaf.protocol.internal.wire.JobId;
import dev.sheaf.protocol.internal.wire.Scanned;
import dev.sheaf.testkit.internal.memory.MemoryChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The client's scans, against shards in memory that hold more jobs than one slice reaches. */
class SearchTest {
  private static final int JOBS = 3_000;
  private static final MemoryService SERVICE =
      new MemoryService(6, MemoryService.START, MemoryService.NO_FAILURES);
  private static final JobQueries QUERIES = new JobQueries(new MemoryChannel(SERVICE.cluster));

  /** True of every tenth job, and costly enough for a shard to need several slices. */
  private static final JobFilter TENTHS =
      JobFilter.ALL.with(
          Criteria.parse(Map.of("filter", "([range(300)] | length) > 0 and . % 10 == 0")::get));

  @BeforeAll
  static void fill() {
    IntStream.range(0, JOBS).forEach(SERVICE::enqueue);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 3, 50})
  void stepsShowEachMatchOnceAndHowFarTheyAre(int limit) {
    List<JobId> found = new ArrayList<>();
    List<Double> progress = new ArrayList<>();
    SearchCursor cursor = null;
    do {
      SearchStep step = QUERIES.search(TENTHS, cursor, limit, false).join();
      assertThat(step.jobs()).hasSizeLessThanOrEqualTo(limit);
      step.jobs().forEach(job -> found.add(job.id()));
      cursor = SearchCursor.parse(step.cursor().text());
      progress.add(cursor.progress());
    } while (!cursor.isFinished());

    assertThat(found).doesNotHaveDuplicates().hasSize(limit == 0 ? 0 : JOBS / 10);
    assertThat(cursor.scanned()).isEqualTo(new Scanned(JOBS, JOBS / 10, 0, 0));
    assertThat(cursor.total()).isEqualTo(JOBS);
    assertThat(progress).hasSizeGreaterThan(2).isSorted().endsWith(1.0).containsOnlyOnce(1.0);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "a", "1.1.1.1.1.1", "1.1.1.1.1.1.1.1.1.1.?"})
  void foreignCursorIsRefused(String text) {
    assertThatThrownBy(() -> QUERIES.search(TENTHS, SearchCursor.parse(text), 1, false))
        .hasMessageStartingWith("cursor is not one");
  }

  @Test
  void cancelledScanSendsNoFurtherSlice() {
    for (Function<JobQueries, CompletableFuture<?>> scan :
        List.<Function<JobQueries, CompletableFuture<?>>>of(
            queries -> queries.count(TENTHS),
            queries -> queries.list(TENTHS, null, false, JOBS, false))) {
      List<Scanned> slices = new ArrayList<>();
      ScanWatcher impatient =
          new ScanWatcher() {
            @Override
            public void scanned(Scanned slice) {
              slices.add(slice);
            }

            @Override
            public boolean isCancelled() {
              return true;
            }
          };

      assertThatThrownBy(scan.apply(QUERIES.watchedBy(impatient))::join)
          .hasMessageContaining("cancelled");
      assertThat(slices).hasSize(6);
    }
    assertThat(QUERIES.count(TENTHS).join()).isEqualTo(JOBS / 10);
  }
}
