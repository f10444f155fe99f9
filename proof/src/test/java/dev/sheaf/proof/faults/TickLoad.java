package dev.sheaf.proof.faults;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sheaf.client.internal.query.CronQueries;
import dev.sheaf.client.internal.send.Gateway;
import dev.sheaf.protocol.internal.cron.CronCommand;
import dev.sheaf.protocol.internal.cron.EntryDefinition;
import dev.sheaf.protocol.internal.cron.EntryView;
import dev.sheaf.protocol.internal.cron.GroupDefinition;
import dev.sheaf.protocol.internal.cron.GroupView;
import dev.sheaf.protocol.internal.json.Json;
import java.time.Duration;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Gives every shard a tick in every second, so that any fault strikes across some. Each tick is an
 * entry of its own, whose job has one item of the load. So the checks of the history find a tick
 * that is lost or enqueued twice.
 */
final class TickLoad implements AutoCloseable {
  private static final int SECONDS = 400;

  private final ProcessCluster cluster;
  private final Gateway gateway;
  private final CronQueries crons;
  private final Map<String, Long> dueAt = new HashMap<>();

  TickLoad(ProcessCluster cluster) throws InterruptedException, ExecutionException {
    this.cluster = cluster;
    gateway = new Gateway(cluster.rig.connection().timeout(Duration.ofSeconds(90)));
    crons = new CronQueries(gateway);
    ZonedDateTime start = ZonedDateTime.now(ZoneOffset.UTC);
    List<CompletableFuture<GroupView>> puts = new ArrayList<>();
    for (int shard = 0; shard < Load.SHARDS; shard++) {
      List<EntryDefinition> entries = new ArrayList<>();
      for (ObjectNode job : cluster.load.reserve(SECONDS)) {
        String expression =
            DateTimeFormatter.ofPattern("s m H d M '*'").format(start.plusSeconds(entries.size()));
        entries.add(
            new EntryDefinition(
                job.at("/payload/ids/0").asText(), expression, null, null, Json.text(job)));
      }
      puts.add(crons.put(groupOf(shard), new GroupDefinition(null, null, entries)));
    }
    puts.forEach(
        put ->
            put.join()
                .entries()
                .forEach(entry -> dueAt.put(entry.definition().name(), entry.nextAt())));
  }

  /**
   * Waits for every tick so far, and then pauses the groups. The load sends the remaining items.
   *
   * @return how late each tick was enqueued, in milliseconds
   */
  LongSummaryStatistics stop() throws InterruptedException, ExecutionException {
    long end = System.currentTimeMillis();
    cluster.rig.until(
        "every tick so far is enqueued",
        () -> entries().noneMatch(entry -> entry.lastAt() == 0 && dueAt(entry) <= end));
    crons.names().join().forEach(group -> crons.setPaused(group, null, true).join());
    LongSummaryStatistics lateness = new LongSummaryStatistics();
    List<Long> unsent = new ArrayList<>();
    for (EntryView entry : entries().toList()) {
      if (entry.lastAt() == 0) {
        unsent.add(Long.valueOf(entry.definition().name()));
      } else {
        lateness.accept(entry.lastAt() - dueAt(entry));
        cluster.evidence.history.accepted(Json.read(entry.definition().job()));
      }
    }
    cluster.load.sendReserved(unsent);
    return lateness;
  }

  @Override
  public void close() {
    gateway.close();
  }

  private Stream<EntryView> entries() {
    return crons.all().join().stream().flatMap(group -> group.entries().stream());
  }

  private long dueAt(EntryView entry) {
    return dueAt.get(entry.definition().name());
  }

  private static String groupOf(int shard) {
    return IntStream.iterate(0, n -> n + 1)
        .mapToObj(n -> "ticks-" + n)
        .filter(name -> CronCommand.shardOf(name, Load.SHARDS) == shard)
        .findFirst()
        .orElseThrow();
  }
}
