package dev.sheaf.engine.internal.shard.state;

import dev.sheaf.engine.internal.route.Routed;
import dev.sheaf.engine.internal.v1.V1Messages;
import dev.sheaf.protocol.internal.wire.In;
import dev.sheaf.protocol.internal.wire.Status;
import dev.sheaf.protocol.internal.wire.v1.V1Policy;
import dev.sheaf.protocol.internal.wire.v1.V1Values;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Reads the values that release 0.1.0 stored, whose fields have no tags, only an order. Each is
 * written in the current version when it next changes. Nothing here ever changes.
 */
final class V1Store {
  private V1Store() {}

  static StoredJob readJob(byte[] key, In in) {
    StoredJob job = new StoredJob(Table.numberFromEnd(key, 0), V1Policy.read(in));
    job.status = in.choice(Status.values());
    job.items = in.count();
    job.attempts = in.count();
    job.stalls = in.count();
    job.sealed = in.flag();
    job.suspect = in.flag();
    job.holdsUniqueKey = in.flag();
    job.deleted = in.flag();
    job.runAt = in.number();
    job.readyAt = in.number();
    job.deadline = in.number();
    job.dequeuedAt = in.number();
    job.failedAt = in.number();
    job.completedAt = in.number();
    job.purgeAt = in.number();
    job.parent = in.number();
    job.reasons = in.list(In::text);
    job.token = in.number();
    job.listener =
        in.optional(i -> new StoredJob.Listener(V1Values.readWorker(i), i.text(), i.count()));
    job.inKeyQueue = in.flag();
    job.previous = in.number();
    job.next = in.number();
    job.indexedDeadline = in.number();
    job.earliestOfKey = in.number();
    job.errors = in.number();
    job.payloadBytes = in.count();
    job.segments = in.count();
    job.tail.raw(in.bytes());
    job.holdEnd = job.isOpen() && job.status == Status.SCHEDULED ? job.readyAt : 0;
    return job;
  }

  static ShardCounters.Stored readCounters(In in) {
    int shards = in.count();
    long lastSerial = in.number();
    long lastToken = in.number();
    List<Routed.Source> applied = in.list(V1Messages::readSource);
    Map<Integer, Long> earlierTopic = new TreeMap<>();
    for (int left = in.count(); left > 0; left--) {
      earlierTopic.put(in.count(), in.number());
    }
    return new ShardCounters.Stored(
        shards, lastSerial, lastToken, applied, earlierTopic, ShardCounters.UNCOUNTED, 0);
  }

  static QueueState.Stored readQueue(In in) {
    QueueState.Stored queue =
        new QueueState.Stored(in.flag(), new long[5], new long[5], 0, 0, 0, 0);
    for (int status = 0; status < queue.jobs().length; status++) {
      queue.jobs()[status] = in.number();
      queue.items()[status] = in.number();
    }
    return queue;
  }

  static OrderKeyQueues.Stored readOrderKeyQueue(In in) {
    return new OrderKeyQueues.Stored(in.number(), in.number(), in.number(), in.number());
  }
}
