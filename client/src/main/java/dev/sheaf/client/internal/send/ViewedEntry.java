package dev.sheaf.client.internal.send;

import dev.sheaf.client.CronStatus;
import dev.sheaf.client.Enqueue;
import dev.sheaf.protocol.internal.cron.CronJson;
import dev.sheaf.protocol.internal.cron.EntryView;
import dev.sheaf.protocol.internal.cron.GroupView;
import dev.sheaf.protocol.internal.json.Json;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An entry of a schedule, as the public API shows it. */
public record ViewedEntry(EntryView view, @Nullable String groupZone, boolean groupPaused)
    implements CronStatus {
  public static List<CronStatus> allOf(GroupView group) {
    return group.entries().stream()
        .<CronStatus>map(entry -> new ViewedEntry(entry, group.timezone(), group.pause().paused()))
        .toList();
  }

  @Override
  public String name() {
    return view.definition().name();
  }

  @Override
  public String expression() {
    return view.definition().expression();
  }

  @Override
  public ZoneId timezone() {
    return view.definition().zone(groupZone);
  }

  @Override
  public boolean paused() {
    return groupPaused || view.pause().paused();
  }

  @Override
  public Enqueue job() {
    return Enqueue.fromJson(view.definition().job());
  }

  @Override
  public Instant nextEnqueueAt() {
    return Instant.ofEpochMilli(view.nextAt());
  }

  @Override
  public Optional<Instant> lastEnqueueAt() {
    return view.lastAt() == 0 ? Optional.empty() : Optional.of(Instant.ofEpochMilli(view.lastAt()));
  }

  @Override
  public String toString() {
    return Json.text(CronJson.of(view));
  }
}
