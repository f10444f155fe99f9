package dev.sheaf.proof.formats;

import dev.sheaf.client.internal.query.CronQueries;
import dev.sheaf.engine.internal.dispatch.Grant;
import dev.sheaf.engine.internal.dispatch.Lane;
import dev.sheaf.engine.internal.memory.MemoryStore;
import dev.sheaf.engine.internal.shard.journal.JournalledStore;
import dev.sheaf.engine.internal.shard.state.CacheBudget;
import dev.sheaf.engine.internal.shard.state.Table;
import dev.sheaf.engine.internal.stage.Events;
import dev.sheaf.proof.input.OneShard;
import dev.sheaf.protocol.internal.cron.EntryDefinition;
import dev.sheaf.protocol.internal.cron.GroupDefinition;
import dev.sheaf.protocol.internal.wire.Failure;
import dev.sheaf.protocol.internal.wire.Frame;
import dev.sheaf.protocol.internal.wire.Outcome;
import dev.sheaf.protocol.internal.wire.Verdicts;
import dev.sheaf.protocol.internal.wire.WorkerId;
import dev.sheaf.testkit.internal.memory.MemoryChannel;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;

/**
 * The jobs in each version's {@code store.txt}: one of every kind, each in a queue named for it.
 */
public final class StoredJobs {
  public static final List<String> ENQUEUES =
      List.of(
          """
          {"type":"t","queue":"list","payload":{"ids":["b","%s"],"to":"é"},\
          "batch":{"limit":5,"path":".ids","dedup":true}}"""
              .formatted("z".repeat(3_000)),
          """
          {"type":"t","queue":"custom","payload":{"n":1.10},\
          "batch":{"key":"k","when":"$existing.n < 9","fold":"$existing | .n += $new.n"}}""",
          """
          {"type":"t","queue":"unique","payload":9007199254740993,"unique_key":{},\
          "unique_while":"active"}""",
          """
          {"type":"t","queue":"line","payload":"first","order_key":"o","max_latency":"1h"}""",
          """
          {"type":"t","queue":"line","payload":"second","order_key":"o","max_latency":"1m"}""",
          """
          {"type":"t","queue":"later","payload":"later","run_at":1800003600000}""",
          """
          {"type":"t","queue":"failed","payload":"failed","retry_limit":1,\
          "backoff":{"base_ms":60000,"exponent":1.5,"jitter_ms":0}}""",
          """
          {"type":"t","queue":"flight","payload":"flight"}""",
          """
          {"type":"t","queue":"judged","payload":[1,2],"batch":{"limit":2,"bisect":true},\
          "retention":{"completed_ms":7200000,"dead_ms":86400000}}""",
          """
          {"type":"t","queue":"paused","payload":"paused"}""");

  /** What version 1 could not store. */
  static final List<String> SINCE_SECOND =
      List.of(
          """
          {"type":"t","queue":"digest","payload":[{"id":1},{"id":2},{"id":3},{"id":4}],"idempotency_key":"once",\
          "traceparent":"00-4bf92f3577b34da6a3ce929d0e0e4736-00f067aa0ba902b7-01",\
          "batch":{"limit":3,"dedup_by":".id","quiet":"10s","max_delay":"1m","min_interval":"30s"}}""",
          """
          {"type":"t","queue":"large","tenant":"acme","payload_ref":{"id":"p","partition":1,"offsets":[4,7],\
          "bytes":1000000,"sha256":"%s","written_at":1800000000000}}"""
              .formatted("ab".repeat(32)));

  static final GroupDefinition SCHEDULE =
      new GroupDefinition(
          "Europe/Berlin",
          true,
          List.of(
              new EntryDefinition(
                  "new year",
                  "0 0 1 JAN *",
                  "Asia/Tokyo",
                  false,
                  "{\"type\":\"t\",\"payload\":1.10,\"order_key\":\"o\"}")));

  static final Failure FAILURE = new Failure("boom", "Error", "at main");
  static final WorkerId LISTENER = new WorkerId(-7, 3);

  private StoredJobs() {}

  /** The entries of {@link #build} behind a journal that has every kind of change. */
  public static Map<byte[], byte[]> journalled() {
    Map<byte[], byte[]> entries = build().store();
    byte[] counters = Table.COUNTERS.key().toBytes();
    MemoryStore disk = new MemoryStore();
    disk.put(counters, entries.get(counters));
    JournalledStore store = new JournalledStore(disk, new CacheBudget(1 << 20, 1), 0);
    byte[] brief = Table.JOB.key(1);
    long now = 0;
    for (Map.Entry<byte[], byte[]> entry : entries.entrySet()) {
      byte[] earlier = entry.getValue().clone();
      earlier[earlier.length / 4]++;
      store.put(entry.getKey(), Arrays.copyOf(earlier, earlier.length * 3 / 4));
      store.insert(brief, counters);
      store.beforeCommit(now += 500);
      store.put(entry.getKey(), entry.getValue());
      store.delete(brief);
      store.tick(now);
    }
    store.beforeCommit(now);
    return disk.entries();
  }

  /** Beside the jobs, it has one record that was set aside. */
  public static OneShard build() {
    OneShard service = new OneShard(OneShard.START, Events.IGNORED);
    ENQUEUES.forEach(service::accept);
    SINCE_SECOND.forEach(service::accept);
    // With these, the digest's open batch has more trace contexts than its own entry holds.
    for (int span = 1; span <= 17; span++) {
      service.enqueue(
          "[]",
          "'queue':'digest','batch':{'limit':3,'dedup_by':'.id','quiet':'10s','max_delay':'1m','min_interval':'30s'}",
          "'traceparent':'00-%032x-%016x-01'".formatted(1, span));
    }
    service.cluster.report(service.lease("failed"), Outcome.failed(FAILURE));
    BitSet second = BitSet.valueOf(new long[] {2});
    service.cluster.report(
        service.lease("judged"),
        Outcome.done().with(new Verdicts(new BitSet(), new BitSet(), second, List.of("even"))));
    Grant grant = new Grant(1, LISTENER, "web", 2, true, "flight", 1, 0, Lane.PLAIN, null, null, 0);
    service.cluster.produce(OneShard.TOPICS.grants(), 0, grant.encode(), null);
    service.queries.setPaused("paused", true).join();
    new CronQueries(new MemoryChannel(service.cluster)).put("yearly", SCHEDULE).join();
    service.cluster.produce(
        OneShard.TOPICS.results(), 0, LaterRelease.ofNextVersion(Frame.RESULTS), null);
    return service;
  }
}
