package dev.sheaf.proof.check;

import dev.sheaf.protocol.internal.enqueue.Policy;
import dev.sheaf.protocol.internal.wire.Tagged;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * What one shard has in flight and throttled as of one commit. It is cheap enough to read at each.
 */
public record Flight(List<Lease> leases, Map<String, Long> throttledUntil) {
  /** One job in flight. */
  public record Lease(Policy policy, long token, long at) {}

  /** {@code read} remembers the jobs by their stored values, which mostly outlast a commit. */
  public static Flight of(NavigableMap<byte[], byte[]> entries, Map<byte[], Lease> read) {
    List<Lease> leases = new ArrayList<>();
    entries
        .subMap(new byte[] {'L'}, new byte[] {'M'})
        .forEach(
            (page, bits) ->
                BitSet.valueOf(StoredShard.open(bits).bytes()).stream()
                    .forEach(
                        bit -> {
                          byte[] key =
                              Indexes.key('J')
                                  .fixed(ByteBuffer.wrap(page).getLong(1) + bit)
                                  .toBytes();
                          Check.INDEXES.require(
                              entries.containsKey(key), "a job in flight is not stored");
                          leases.add(read.computeIfAbsent(entries.get(key), Flight::leaseOf));
                        }));
    Map<String, Long> throttles = new TreeMap<>();
    Indexes.queuesIn(entries).forEach((name, queue) -> throttles.put(name, queue.throttledUntil()));
    return new Flight(leases, throttles);
  }

  /** For a planted bug: a queue's entry with a minute added to its throttle, if it has one. */
  public static byte[] withLongerThrottle(byte[] value) {
    Indexes.QueueEntry queue = Tagged.read(StoredShard.open(value), Indexes.QueueEntry.class);
    long until = queue.throttledUntil() == 0 ? 0 : queue.throttledUntil() + 60_000;
    return Indexes.tagged(
        new Indexes.QueueEntry(
            queue.paused(),
            queue.jobs(),
            queue.items(),
            queue.deletedInFlight(),
            until,
            queue.untenantedUntil(),
            queue.owedUntil()));
  }

  private static Lease leaseOf(byte[] value) {
    JobEntry job = Tagged.read(StoredShard.open(value), JobEntry.class);
    return new Lease(job.policy, job.token, job.times.dequeuedAt());
  }
}
