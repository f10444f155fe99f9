package dev.sheaf.proof.sim;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sheaf.engine.internal.stage.Input;
import dev.sheaf.proof.check.Check;
import dev.sheaf.proof.check.History;
import dev.sheaf.proof.check.Violation;
import dev.sheaf.protocol.internal.enqueue.PayloadRef;
import dev.sheaf.protocol.internal.enqueue.UniqueRule;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.wire.Answer;
import dev.sheaf.protocol.internal.wire.Caller;
import dev.sheaf.protocol.internal.wire.JobId;
import dev.sheaf.protocol.internal.wire.Reply;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Producers that use every feature of the enqueue, on few keys so that enqueues meet. */
final class Workload {
  static final List<String> QUEUES = List.of("a", "b");

  /** The type that is deleted and retried in bulk. */
  static final String BULK_TYPE = "custom";

  /** The type that comes in great numbers, and that handlers simply finish. */
  static final String CROWD_TYPE = "crowd";

  private static final long CLIENT = 1;

  /** Jobs that receipts have named. */
  final List<JobId> known = new ArrayList<>();

  final LargePayloads large;

  private final Resends resends;
  private final SimulatedCluster cluster;
  private final Timeline time;
  private final History history;
  private final List<JsonNode> calls = new ArrayList<>();
  private final Map<String, List<Long>> repeatable = new HashMap<>();
  private final boolean stagesThrow;
  private long lastItem;
  private long lastSpan;
  private int hugeLeft;
  private int crowdsLeft;
  private boolean rivalsLeft;

  Workload(SimulatedCluster cluster, History history, Set<Fault> faults) {
    this.stagesThrow = faults.contains(Fault.THROWING_STAGES);
    this.large = new LargePayloads(cluster);
    this.resends =
        new Resends(cluster.time, !faults.contains(Fault.CLOCK_JUMP) && cluster.time.chance(0.7));
    this.cluster = cluster;
    this.time = cluster.time;
    this.history = history;
    hugeLeft = time.chance(0.05) ? 3 : 0;
    crowdsLeft = time.chance(0.02) ? 2 : 0;
    // With a small cache, tenants take turns only while they are in memory.
    rivalsLeft = cluster.shape.cacheBytes() >= 1 << 20 && time.chance(0.3);
    if (rivalsLeft) {
      new Rivals(cluster);
    }
    cluster.broker.observe(this::observe);
  }

  /** Sends one record of enqueues. A few go in a transaction that aborts. */
  void produce() {
    if (cluster.broker.isDown()) {
      return;
    }
    int partition = time.between(0, SimulatedCluster.ENQUEUE_PARTITIONS - 1);
    ArrayNode enqueues = Json.array();
    if (hugeLeft > 0 && time.chance(0.2)) {
      enqueues.add(huge());
    } else if (rivalsLeft) {
      addRivals(enqueues);
    } else if (crowdsLeft > 0) {
      addCrowd(enqueues);
    } else {
      for (int i = time.chance(0.1) ? time.between(8, 25) : time.between(1, 3); i > 0; i--) {
        enqueues.add(
            stagesThrow && time.chance(0.15)
                ? troublesome()
                : resends.maybeKeyed(maybeOfTenant(maybeTraced(enqueue(partition)))));
      }
      if (enqueues.size() > 22) {
        addManyTraces(enqueues, partition);
      }
    }
    List<JsonNode> fresh = enqueues.valueStream().filter(enqueue -> !isCursed(enqueue)).toList();
    if (!fresh.isEmpty() && !fresh.get(0).get("type").asText().equals("huge")) {
      enqueues.addAll(resends.due(partition));
    }
    Caller caller = new Caller(CLIENT, calls.size());
    enqueues.forEach(calls::add);
    List<Partition.Entry> record =
        List.of(
            cluster.broker.write(
                cluster.topics.enqueue(),
                partition,
                Json.bytes(enqueues.size() == 1 ? enqueues.get(0) : enqueues),
                caller));
    if (time.chance(0.03)) {
      cluster.broker.abort(record, time.now() + time.between(0, 2_000));
    } else {
      for (JsonNode enqueue : fresh) {
        history.accepted(enqueue);
        large.accepted(enqueue);
        resends.accepted(enqueue, partition);
      }
      cluster.broker.commit(record);
    }
  }

  private void observe(Input record) {
    if (!record.topic().equals(cluster.topics.replies())) {
      return;
    }
    Reply reply = Reply.decode(record.value());
    if (reply.caller().client() != CLIENT) {
      return;
    }
    JsonNode enqueue = calls.get((int) reply.caller().call());
    if (isCursed(enqueue) && reply.answer() instanceof Answer.Refused) {
      return;
    }
    if (!(reply.answer() instanceof Answer.Accepted receipt)) {
      throw new Violation(Check.CONSERVATION, "a valid enqueue got " + reply.answer());
    }
    known.add(receipt.job().id());
    if (!resends.isOfResend(enqueue, receipt) && receipt.duplicate()) {
      UniqueRule held = receipt.job().policy().unique();
      Check.UNIQUE_KEY.require(
          held != null && held.key().equals(enqueue.path("unique_key").asText()),
          "%s was called a duplicate of %s",
          enqueue,
          receipt.job());
      history.duplicate(enqueue);
    }
  }

  private static boolean isCursed(JsonNode enqueue) {
    return enqueue.get("type").asText().equals(Throwing.CURSED_TYPE);
  }

  /** It has no order key: later enqueues overtake one that is set aside. */
  private ObjectNode troublesome() {
    ObjectNode enqueue =
        Json.object()
            .put("queue", Throwing.FRAGILE_QUEUE)
            .put("retry_limit", 2)
            .put("type", time.chance(0.2) ? Throwing.CURSED_TYPE : "list");
    enqueue.putObject("backoff").put("base_ms", 500).put("exponent", 0).put("jitter_ms", 0);
    list(add(enqueue, enqueue.putObject("payload").putArray("ids"), time.between(1, 3)), "k", 4);
    return enqueue;
  }

  private ObjectNode settings() {
    ObjectNode enqueue = Json.object();
    enqueue.put("queue", time.chance(0.1) ? SimulatedCluster.DIRECT_QUEUE : time.pick(QUEUES));
    enqueue.put("max_latency", time.pick(List.of("3s", "10s", "10m")));
    enqueue.put("retry_limit", time.chance(0.1) ? 12 : time.between(0, 3));
    enqueue
        .putObject("backoff")
        .put("base_ms", time.between(0, 3_000))
        .put("exponent", 0)
        .put("jitter_ms", 200);
    enqueue
        .putObject("retention")
        .put("completed_ms", time.pick(List.of(0, 0, 4_000, 3_600_000)))
        .put("dead_ms", time.pick(List.of(0, 10_000, 3_600_000)));
    return enqueue;
  }

  /** A key whose enqueues must keep their order names the partition, and so stays on it. */
  private ObjectNode enqueue(int partition) {
    ObjectNode enqueue = settings();
    ArrayNode ids = enqueue.putObject("payload").putArray("ids");
    switch (time.between(0, 13)) {
      case 0 -> add(enqueue.put("type", "plain"), ids, 1);
      case 1 -> {
        String scope = time.pick(List.of("queued", "active", "exists"));
        add(enqueue.put("type", "unique"), ids, 1);
        return enqueue
            .put("unique_key", scope + enqueue.get("queue").asText())
            .put("unique_while", scope);
      }
      case 2 ->
          add(enqueue.put("type", BULK_TYPE), ids, 1)
              .putObject("batch")
              .put("key", "k")
              .put("when", "($existing.ids | length) < 4")
              .put("fold", "$existing | .ids += $new.ids");
      case 3 -> {
        repeatItems(enqueue.put("type", "dedup"), ids);
        list(enqueue, "k", 6).put("dedup", true);
        return enqueue;
      }
      case 4 -> {
        for (int i = time.between(1, 5); i > 0; i--) {
          ids.add(++lastItem + ":" + "x".repeat(time.between(0, 2_500)));
        }
        list(enqueue.put("type", "long"), "k", 50).put("max_bytes", 7_000);
      }
      case 5 ->
          list(add(enqueue.put("type", "bisect"), ids, time.between(0, 6)), "k", 8)
              .put("bisect", true)
              .put("sorted", true);
      case 6 ->
          list(add(enqueue.put("type", "held"), ids, time.between(1, 3)), "k", 10)
              .put("max_delay", "2500ms");
      case 7 -> {
        return latestWins(enqueue, ids, "p" + partition);
      }
      case 8, 9 -> {
        return waiting(enqueue, ids, "p" + partition);
      }
      case 10 -> {
        // In place of an item of the batches below, or as a job that is no batch.
        enqueue.put("type", "list").put("queue", time.pick(QUEUES)).remove("payload");
        enqueue.set(PayloadRef.FIELD, large.refTo(++lastItem));
        if (time.chance(0.7)) {
          list(enqueue, "p" + partition, 3);
        }
      }
      default ->
          list(
              add(
                  enqueue.put("type", "list"),
                  ids,
                  time.chance(0.1) ? time.between(8, 20) : time.between(1, 3)),
              "p" + partition,
              time.between(3, 7));
    }
    if (time.chance(0.3)) {
      enqueue.put("order_key", "p" + partition);
    } else if (time.chance(0.15)) {
      enqueue.put("run_at", cluster.broker.clock() + time.between(-2_000, 12_000));
    }
    return enqueue;
  }

  /** The items of a batch with {@code dedup} are sent again, and must stay with one tenant. */
  private ObjectNode maybeOfTenant(ObjectNode enqueue) {
    return time.chance(0.4) && !enqueue.get("type").asText().equals("dedup")
        ? enqueue.put("tenant", time.pick(RandomLimits.TENANTS))
        : enqueue;
  }

  private ObjectNode maybeTraced(ObjectNode enqueue) {
    return ++lastSpan % 4 == 0
        ? enqueue
        : enqueue.put("traceparent", "00-%032x-%016x-01".formatted(7, lastSpan));
  }

  /** More trace contexts for one batch than its own entry holds, or even than it keeps. */
  private void addManyTraces(ArrayNode enqueues, int partition) {
    for (int i = time.chance(0.2) ? 180 : 24; i > 0; i--) {
      ObjectNode enqueue =
          enqueues
              .addObject()
              .put("type", "traced")
              .put("queue", QUEUES.get(0))
              .put("retry_limit", 1);
      enqueue.putObject("backoff").put("base_ms", 500).put("exponent", 0).put("jitter_ms", 0);
      list(
          add(maybeTraced(enqueue), enqueue.putObject("payload").putArray("ids"), 1),
          "p" + partition,
          200);
    }
  }

  private void addRivals(ArrayNode enqueues) {
    rivalsLeft = false;
    for (String tenant : List.of(Rivals.LIGHT, Rivals.HEAVY)) {
      for (int i = 0; i < Rivals.JOBS_EACH; i++) {
        ObjectNode enqueue =
            enqueues
                .addObject()
                .put("type", CROWD_TYPE)
                .put("queue", Rivals.QUEUE)
                .put("tenant", tenant);
        add(enqueue, enqueue.putObject("payload").putArray("ids"), 1);
      }
    }
  }

  private ObjectNode add(ObjectNode enqueue, ArrayNode ids, int count) {
    for (int i = 0; i < count; i++) {
      ids.insert(0, ++lastItem);
    }
    return enqueue;
  }

  private ObjectNode latestWins(ObjectNode enqueue, ArrayNode ids, String key) {
    for (int i = time.between(1, 5); i > 0; i--) {
      ids.addObject()
          .put("id", ++lastItem)
          .put("k", time.between(0, 4))
          .put("v", "x".repeat(time.between(0, 900)));
    }
    list(enqueue.put("type", "latest"), key, 4).put("dedup_by", ".k").put("max_delay", "1500ms");
    return enqueue;
  }

  /** With {@code quiet}, or with {@code min_interval}. */
  private ObjectNode waiting(ObjectNode enqueue, ArrayNode ids, String key) {
    if (time.chance(0.5)) {
      enqueue.withObject("payload").put("at", cluster.broker.clock());
      list(add(enqueue.put("type", "digest"), ids, 1), key, 4)
          .put("quiet", "1500ms")
          .put("max_delay", "2900ms");
      return enqueue;
    }
    list(add(enqueue.put("type", "paced"), ids, time.between(1, 5)), key, 3)
        .put("min_interval", "2000ms")
        .put("bisect", true);
    return time.chance(0.3) ? enqueue.put("order_key", key) : enqueue;
  }

  private void repeatItems(ObjectNode enqueue, ArrayNode ids) {
    List<Long> earlier =
        repeatable.computeIfAbsent(enqueue.get("queue").asText(), unused -> new ArrayList<>());
    for (int i = time.between(1, 4); i > 0; i--) {
      if (earlier.isEmpty() || time.chance(0.5)) {
        earlier.add(++lastItem);
      }
      ids.add(earlier.get(Math.max(0, earlier.size() - time.between(1, 2))));
    }
  }

  /** Two crowds are more timers and ready jobs than their one shard keeps in memory. */
  private void addCrowd(ArrayNode enqueues) {
    crowdsLeft--;
    for (int i = 0; i < 650; i++) {
      ObjectNode enqueue = enqueues.addObject().put("type", CROWD_TYPE).put("queue", QUEUES.get(0));
      enqueue
          .put("run_at", cluster.broker.clock() + time.between(8_000, 10_000))
          .put("max_latency", time.between(0, 60) + "s");
      list(add(enqueue, enqueue.putObject("payload").putArray("ids"), 1), "k", 1);
    }
  }

  /** As large as an enqueue may be. */
  private ObjectNode huge() {
    hugeLeft--;
    ObjectNode enqueue =
        Json.object().put("type", "huge").put("queue", time.pick(QUEUES)).put("retry_limit", 0);
    ArrayNode ids = enqueue.putObject("payload").putArray("ids");
    int items = time.between(1, 3);
    for (int i = 0; i < items; i++) {
      ids.add(++lastItem + ":" + "x".repeat(899_700 / items));
    }
    list(enqueue, "k", 10).put("max_bytes", 900_000);
    return enqueue;
  }

  private static ObjectNode list(ObjectNode enqueue, String key, int limit) {
    return enqueue.putObject("batch").put("key", key).put("path", ".ids").put("limit", limit);
  }
}
