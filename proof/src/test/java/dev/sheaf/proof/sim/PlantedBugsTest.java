package dev.sheaf.proof.sim;

import dev.sheaf.proof.check.Check;
import dev.sheaf.proof.check.Violation;
import dev.sheaf.protocol.internal.config.Limit;
import dev.sheaf.protocol.internal.config.QueueLimits;
import dev.sheaf.protocol.internal.config.Rate;
import dev.sheaf.protocol.internal.wire.Frame;
import dev.sheaf.protocol.internal.wire.MalformedException;
import dev.sheaf.protocol.internal.wire.NewerFormatException;
import dev.sheaf.protocol.internal.wire.Out;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** Shows that each checker can fail: a bug is planted around the real stages, and must be found. */
class PlantedBugsTest {
  private static final int SEEDS = 200;

  @Test
  void conservationCatchesAShardThatDropsARecord() {
    assertCaught(
        Check.CONSERVATION,
        () -> PlantedBugs.onInput("routed", input -> input.offset() == 9 ? null : input));
  }

  @Test
  void foldedOnceCatchesAReplayThatIsNotRecognised() {
    assertCaught(Check.FOLDED_ONCE, PlantedBugs::forgetsPositions);
  }

  @Test
  void oneLiveJobCatchesAJobWrittenTwice() {
    assertCaught(
        Check.ONE_LIVE_JOB,
        () ->
            PlantedBugs.onOutput(
                "direct." + SimulatedCluster.DIRECT_QUEUE, record -> List.of(record, record)));
  }

  @Test
  void indexesCatchesAShardThatTrustsAStaleCopy() {
    assertCaught(Check.INDEXES, PlantedBugs::trustsAnyCopy);
  }

  @Test
  void journalCatchesPagesThatAreWrittenEmpty() {
    assertCaught(Check.JOURNAL, PlantedBugs::emptiesPages);
  }

  @Test
  void noFailureCatchesAShardThatCannotFindItsPayloads() {
    assertCaught(Check.NO_FAILURE, () -> PlantedBugs.onStore(key -> key[0] == 'S', key -> false));
  }

  @Test
  void sealedCatchesABatchThatGrowsAfterItsLease() {
    assertCaught(Check.SEALED, PlantedBugs::withholdsAnItemAtFirst);
  }

  @Test
  void limitsCatchesAMisreadLimit() {
    assertCaught(
        Check.LIMITS,
        () -> PlantedBugs.onEnqueueText(text -> text.replace("\"limit\":3", "\"limit\":4")));
  }

  @Test
  void notEarlyCatchesATimerThatRunsAhead() {
    assertCaught(Check.NOT_EARLY, PlantedBugs::timersRunAhead);
  }

  @Test
  void staleResultCatchesAShardThatIgnoresTokens() {
    assertCaught(Check.STALE_RESULT, PlantedBugs::ignoresTokens);
  }

  @Test
  void orderKeyCatchesARouterThatReordersEnqueues() {
    assertCaught(Check.ORDER_KEY, PlantedBugs::reversesRecords);
  }

  @Test
  void patchCatchesAJobThatStaysInItsQueue() {
    assertCaught(Check.PATCH, PlantedBugs::dropsTheQueueOfAPatch);
  }

  @Test
  void uniqueKeyCatchesAHolderThatIsNotFound() {
    assertCaught(Check.UNIQUE_KEY, () -> PlantedBugs.onStore(key -> key[0] == 'U', key -> false));
  }

  @Test
  void resendCatchesAKeyThatIsPurgedWhileItsResendWaits() {
    assertCaught(Check.RESEND, PlantedBugs::purgesAheadOfIntake);
  }

  @Test
  void latestWinsCatchesAMisreadPath() {
    assertCaught(
        Check.LATEST_WINS,
        () -> PlantedBugs.onEnqueueText(text -> text.replace("\".k\"", "\".id\"")));
  }

  @Test
  void quietCatchesAWaitThatIsTooShort() {
    assertCaught(
        Check.QUIET,
        () ->
            PlantedBugs.onEnqueueText(
                text -> text.replace("\"quiet\":\"1500", "\"quiet\":\"1000")));
  }

  @Test
  void intervalCatchesARestThatIsTooShort() {
    assertCaught(
        Check.INTERVAL,
        () -> PlantedBugs.onEnqueueText(text -> text.replace("\"2000ms\"", "\"1900ms\"")));
  }

  @Test
  void tracesCatchesARouterThatChangesAContext() {
    assertCaught(
        Check.TRACES, () -> PlantedBugs.onEnqueueText(text -> text.replace("5-01\"", "5-00\"")));
  }

  @Test
  void chunksCatchesALostTombstone() {
    assertCaught(
        Check.CHUNKS,
        () ->
            PlantedBugs.onOutput(
                "chunks", key -> key[key.length - 1] == '1' ? List.of() : List.of(key)));
  }

  @Test
  void rateCatchesABurstThatIsTooLarge() {
    assertCaught(
        Check.RATE,
        () ->
            PlantedBugs.misreadsLimits(
                limits -> {
                  Rate rate = limits.whole().rate();
                  Limit whole =
                      new Limit(
                          limits.whole().concurrency(),
                          rate == null
                              ? null
                              : new Rate(
                                  rate.count(), rate.perMs(), rate.burst() + 20, rate.ofItems()));
                  return new QueueLimits(whole, limits.perTenant(), limits.tenants());
                }));
  }

  @Test
  void concurrencyCatchesADispatcherThatMissesJobsInFlight() {
    assertCaught(Check.CONCURRENCY, PlantedBugs::hidesJobsInFlight);
  }

  @Test
  void throttleCatchesAHoldThatEndsEarly() {
    assertCaught(Check.THROTTLE, PlantedBugs::endsThrottlesEarly);
  }

  @Test
  void sharesCatchesIgnoredWeights() {
    assertCaught(
        Check.SHARES,
        () ->
            PlantedBugs.misreadsLimits(
                limits -> limits.equals(Rivals.WEIGHTS) ? QueueLimits.NONE : limits));
  }

  @Test
  void ticksCatchesATickThatIsSentTwice() {
    assertCaught(Check.TICKS, () -> PlantedBugs.onOutput("enqueue", job -> List.of(job, job)));
  }

  @Test
  void ticksCatchesATickThatIsRecordedAndNotSent() {
    assertCaught(Check.TICKS, () -> PlantedBugs.onOutput("enqueue", job -> List.of()));
  }

  @Test
  void indexesCatchesSegmentsThatAreLeftBehind() {
    assertCaught(Check.INDEXES, () -> PlantedBugs.onStore(key -> false, key -> key[0] == 'S'));
  }

  @Test
  void recordSizeCatchesAPaddedDeadRecord() {
    assertCaught(
        Check.RECORD_SIZE,
        () ->
            PlantedBugs.onOutput(
                "dead",
                record ->
                    List.of(
                        new Out()
                            .raw(record)
                            .raw(" ".repeat(1_000_000).getBytes(StandardCharsets.UTF_8))
                            .toBytes())));
  }

  @Test
  void noFalseStallCatchesLostRenewals() {
    assertCaught(Check.NO_FALSE_STALL, PlantedBugs::hearsOnlyTheFirstRenewal);
  }

  @Test
  void drainsCatchesLeasesThatNeverLapse() {
    assertCaught(
        Check.DRAINS,
        () ->
            PlantedBugs.onInput(
                "results", input -> Frame.CLOCK_MARK.labels(input.value()) ? null : input));
  }

  /** A bug may break several promises, and a seed stops at the first. */
  private static void assertCaught(Check check, Supplier<Bug> bug) {
    List<String> others = new ArrayList<>();
    for (long seed = 1; seed <= SEEDS; seed++) {
      try {
        new Simulation(seed, bug.get()).run();
      } catch (Violation violation) {
        if (violation.check() == check) {
          return;
        }
        others.add(violation.getMessage());
      } catch (MalformedException | NewerFormatException e) {
        // The bug has spoilt a store, or has itself tried to read a newer message.
        others.add(e.getMessage());
      }
    }
    throw new AssertionError(check + " held for " + SEEDS + " seeds; other checks found " + others);
  }
}
