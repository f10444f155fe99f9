package dev.sheaf.engine.internal.shard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.sheaf.engine.internal.memory.MemoryService;
import dev.sheaf.protocol.internal.wire.Answer;
import dev.sheaf.protocol.internal.wire.Command;
import dev.sheaf.protocol.internal.wire.Failure;
import dev.sheaf.protocol.internal.wire.JobFilter;
import dev.sheaf.protocol.internal.wire.JobId;
import dev.sheaf.protocol.internal.wire.Outcome;
import dev.sheaf.protocol.internal.wire.Rank;
import dev.sheaf.protocol.internal.wire.Ranking;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class RankingsTest {
  private final MemoryService service =
      new MemoryService(1, MemoryService.START, MemoryService.NO_FAILURES);

  @Test
  void latestDeathComesFirstAndPagesGoOnFromARank() {
    JobId first = enqueue("a");
    JobId second = enqueue("b");
    JobId third = enqueue("c");
    List.of("b", "c", "a").forEach(queue -> kill(queue, "no"));

    Answer.Ranked page = slices(new Ranking(true, false, null, 2, null, false)).get(0);
    Rank last = Rank.parse(page.first().get(1).toString());
    Answer.Ranked next = slices(new Ranking(true, false, last, 2, null, false)).get(0);
    Answer.Ranked back = slices(new Ranking(true, true, last, 2, null, false)).get(0);

    assertThat(page.first()).map(Rank::job).containsExactly(first, third);
    assertThat(next.first()).map(Rank::job).containsExactly(second);
    assertThat(back.first()).map(Rank::job).containsExactly(first);
    assertThat(next.scanned().matched()).isEqualTo(3);
  }

  @Test
  void errorsThatDifferOnlyInAnIdAreOneGroupWhichCanBeListed() {
    JobId missing = enqueue("q");
    kill("q", "status 404");
    for (String device : List.of("d123", "d124")) {
      enqueue("q");
      kill("q", "timeout for " + device);
    }

    assertThat(slices(new Ranking(true, false, null, 0, null, true)).get(0).groups())
        .extracting(Ranking.Group::error, Ranking.Group::jobs)
        .containsExactly(tuple("timeout for …", 2L), tuple("status 404", 1L));
    Answer.Ranked one = slices(new Ranking(true, false, null, 9, "status 404", false)).get(0);
    assertThat(one.first()).map(Rank::job).containsExactly(missing);
    assertThat(one.scanned().matched()).isEqualTo(1);
  }

  @Test
  void sliceEndsRatherThanLeaveAGroupOut() {
    int jobs = Rankings.MOST_GROUPS + 20;
    for (int i = 0; i < jobs; i++) {
      enqueue("q");
      kill("q", "error " + i);
    }

    List<Answer.Ranked> slices = slices(new Ranking(true, false, null, 3, null, true));

    assertThat(slices)
        .extracting(
            slice -> slice.groups().size(),
            slice -> slice.scanned().matched(),
            slice -> slice.first().size())
        .containsExactly(
            tuple(Rankings.MOST_GROUPS, (long) Rankings.MOST_GROUPS, 3), tuple(20, 20L, 3));
  }

  private JobId enqueue(String queue) {
    return service.enqueue(1, "'retry_limit':0", "'queue':'" + queue + "'").job().id();
  }

  private void kill(String queue, String message) {
    service.cluster.advance(1);
    service.cluster.report(service.lease(queue), Outcome.failed(Failure.of(message)));
  }

  private List<Answer.Ranked> slices(Ranking ranking) {
    List<Answer.Ranked> all = new ArrayList<>();
    for (long from = Long.MAX_VALUE;
        from != Answer.FINISHED;
        from = all.get(all.size() - 1).next()) {
      all.add((Answer.Ranked) service.ask(0, new Command.RankJobs(JobFilter.ALL, ranking, from)));
    }
    return all;
  }
}
