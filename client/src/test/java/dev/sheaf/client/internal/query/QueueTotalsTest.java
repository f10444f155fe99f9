package dev.sheaf.client.internal.query;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.protocol.internal.wire.Answer;
import dev.sheaf.protocol.internal.wire.QueueView;
import dev.sheaf.protocol.internal.wire.WaitReason;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class QueueTotalsTest {
  private static final long NOW = 1_000;

  @Test
  void pauseAndThrottleHoldTheQueueWhicheverShardKnowsOfThem() {
    QueueView limited = shard(100, WaitReason.RATE, 0);
    QueueView throttled = shard(0, WaitReason.THROTTLE, 5_000);
    assertThat(heldBy(limited, throttled, shard(50, null, 0))).isEqualTo(WaitReason.THROTTLE);
    assertThat(heldBy(limited, throttled, shard(0, WaitReason.PAUSE, 0)))
        .isEqualTo(WaitReason.PAUSE);
  }

  @Test
  void limitOfOneShardsTenantsExplainsOnlyTheirOwnLateness() {
    QueueView tenant = shard(200, WaitReason.THROTTLE, 0);
    assertThat(heldBy(tenant, shard(100, null, 0))).isNull();
    assertThat(heldBy(tenant, shard(0, null, 0), shard(300, null, 0)))
        .isEqualTo(WaitReason.THROTTLE);
    assertThat(heldBy(shard(200, WaitReason.CONCURRENCY, 0), shard(200, null, 0)))
        .isEqualTo(WaitReason.CONCURRENCY);
  }

  @Test
  void limitHoldsNoQueueThatHasNoReadyJob() {
    assertThat(heldBy(shard(0, WaitReason.RATE, 0))).isNull();
  }

  /** The same in any order of the shards. */
  private static WaitReason heldBy(QueueView... views) {
    List<Answer.Queues> shards =
        new ArrayList<>(Stream.of(views).map(view -> new Answer.Queues(List.of(view), 0)).toList());
    WaitReason reason = QueueTotals.heldBy(QueueTotals.of(shards).get(0), NOW);
    Collections.reverse(shards);
    assertThat(QueueTotals.heldBy(QueueTotals.of(shards).get(0), NOW)).isEqualTo(reason);
    return reason;
  }

  private static QueueView shard(long deadline, WaitReason held, long throttledUntil) {
    long[] counts = {0, deadline == 0 ? 0 : 1, 0, 0, 0};
    QueueView.Flow flow = new QueueView.Flow(0, 0, 0, 0);
    return new QueueView(
        "q", held == WaitReason.PAUSE, counts, counts, deadline, 0, flow, held, throttledUntil);
  }
}
