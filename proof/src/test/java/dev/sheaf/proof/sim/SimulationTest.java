package dev.sheaf.proof.sim;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.proof.check.Ledger;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs seeds. {@code -Dsheaf.seeds=17} replays one, and {@code -Dsheaf.seeds=1-5000} runs many. */
class SimulationTest {
  private static final String CI_SEEDS = "1-300";
  private static final String COMMAND =
      "mvn -q -Dquick -pl proof -am test -Dtest='SimulationTest#nothingIsLost' -Dsurefire.failIfNoSpecifiedTests=false -Dsheaf.seeds=";

  @Test
  void nothingIsLost() {
    String[] range = System.getProperty("sheaf.seeds", CI_SEEDS).split("-", 2);
    List<Simulation.Summary> runs =
        LongStream.rangeClosed(Long.parseLong(range[0]), Long.parseLong(range[range.length - 1]))
            .parallel()
            .mapToObj(SimulationTest::run)
            .toList();

    assertThat(runs).isNotEmpty();
    System.out.printf(
        "%d seeds, %d simulated minutes: %d items = %d completed + %d dead + %d collapsed + %d deleted%n",
        runs.size(),
        runs.stream().mapToLong(Simulation.Summary::simulatedMs).sum() / 60_000,
        sum(runs, Ledger::accepted),
        sum(runs, Ledger::completed),
        sum(runs, Ledger::dead),
        sum(runs, Ledger::collapsed),
        sum(runs, Ledger::deleted));
    int discarded = runs.stream().mapToInt(Simulation.Summary::discardedCopies).sum();
    int patched = runs.stream().mapToInt(Simulation.Summary::patched).sum();
    int replays = runs.stream().mapToInt(Simulation.Summary::replays).sum();
    System.out.printf(
        "%d stale copies thrown away, %d records set aside and replayed, %d jobs patched%n",
        discarded, replays, patched);
    if (runs.size() >= 100) {
      assertThat(List.of(discarded, replays, patched)).as("the faults strike").doesNotContain(0);
    }
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void seedReplaysExactly(long seed) {
    assertThat(run(seed)).isEqualTo(run(seed)).isNotEqualTo(run(seed + 1));
  }

  private static Simulation.Summary run(long seed) {
    Simulation simulation = new Simulation(seed, Bug.NONE);
    try {
      return simulation.run();
    } catch (RuntimeException | AssertionError e) {
      throw new AssertionError(
          "Seed "
              + seed
              + " failed ("
              + simulation
              + "): "
              + e.getMessage()
              + "\nReplay it with: "
              + COMMAND
              + seed,
          e);
    }
  }

  private static long sum(List<Simulation.Summary> runs, ToLongFunction<Ledger> figure) {
    return runs.stream().map(Simulation.Summary::ledger).mapToLong(figure).sum();
  }
}
