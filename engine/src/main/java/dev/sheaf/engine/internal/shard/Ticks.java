package dev.sheaf.engine.internal.shard;

import static java.util.Objects.requireNonNull;

import dev.sheaf.engine.internal.shard.state.Schedules;
import dev.sheaf.engine.internal.stage.Outlet;
import dev.sheaf.protocol.internal.cron.CronExpression;
import dev.sheaf.protocol.internal.cron.EntryView;
import dev.sheaf.protocol.internal.enqueue.Refusal;
import dev.sheaf.protocol.internal.json.Json;
import java.nio.charset.StandardCharsets;
import java.time.ZoneId;
import java.util.List;
import java.util.function.LongUnaryOperator;

/**
 * Enqueues the jobs of the schedules' entries whose time has come. A tick is written to the enqueue
 * topic, so that a router treats it like any other enqueue, and in the transaction that moves its
 * entry on, so that it is written once.
 */
final class Ticks {
  /** A shard that was held up for less than this makes up every tick. Longer is an outage. */
  static final long CATCH_UP_MS = 5_000;

  private static final int AT_ONCE = 500;
  private static final long RETRY_MS = 60_000;

  private Ticks() {}

  /** Does one slice. Returns whether it changed anything. */
  static boolean run(ShardContext shard, long now) {
    List<Schedules.Due> due = shard.schedules.due(now, AT_ONCE);
    Slice slice = Slice.ofTick();
    Schedules.Group group = null;
    for (int i = 0; i < due.size() && slice.hasRoom(); i++) {
      if (group == null || !group.name().equals(due.get(i).group())) {
        group = requireNonNull(shard.schedules.group(due.get(i).group()));
      }
      Schedules.Entry entry =
          requireNonNull(shard.schedules.entry(group.name(), due.get(i).entry()));
      slice.spendOnTick(entry.view().definition().job().length());
      shard.schedules.replace(group.name(), entry.name(), entry, tick(shard, group, entry, now));
    }
    return !due.isEmpty();
  }

  /** Returns the entry as the tick leaves it. */
  private static Schedules.Entry tick(
      ShardContext shard, Schedules.Group group, Schedules.Entry entry, long now) {
    EntryView view = entry.view();
    LongUnaryOperator next;
    try {
      CronExpression expression = CronExpression.parse(view.definition().expression());
      ZoneId zone = view.definition().zone(group.timezone());
      next = after -> expression.next(after, zone);
    } catch (Refusal e) {
      // The instance that took the entry knew a zone that this one's Java does not.
      shard.failures.report(
          "Put off entry %s of group %s"
              .formatted(Json.quote(entry.name()), Json.quote(group.name())),
          e,
          now);
      return entry.with(view.pause(), now + RETRY_MS, view.lastAt());
    }
    long resumedAt = Math.max(group.pause().resumedAt(), view.pause().resumedAt());
    boolean paused = group.pause().paused() || view.pause().paused();
    if (paused || view.nextAt() <= resumedAt) {
      long passedUpTo = paused ? now : resumedAt;
      return entry.with(view.pause(), next.applyAsLong(passedUpTo), view.lastAt());
    }
    // The key chooses the partition: an order key's is the one that its other enqueues take.
    String key = entry.orderKey() != null ? entry.orderKey() : group.name();
    shard.outlet.send(
        shard.layout.topics().enqueue(),
        Outlet.BY_KEY,
        key.getBytes(StandardCharsets.UTF_8),
        view.definition().job().getBytes(StandardCharsets.UTF_8));
    boolean late = now - view.nextAt() >= CATCH_UP_MS;
    shard.events.ticked(late);
    boolean afterOutage = late || view.nextAt() <= shard.startedAt;
    return entry.with(view.pause(), next.applyAsLong(afterOutage ? now : view.nextAt()), now);
  }
}
