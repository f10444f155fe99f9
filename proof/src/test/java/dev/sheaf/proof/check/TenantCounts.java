package dev.sheaf.proof.check;

import dev.sheaf.protocol.internal.wire.Status;
import dev.sheaf.protocol.internal.wire.Tagged;
import java.util.Arrays;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Works out each tenant's counts from the jobs. */
final class TenantCounts {
  record Entry(int r, int l, long j, long i, int f, long t, @Nullable Map<String, Double> b) {}

  private final NavigableMap<byte[], long[]> counts = new TreeMap<>(Arrays::compareUnsigned);

  void count(JobEntry job) {
    if (job.policy.tenant() != null && job.status == Status.READY) {
      of(job)[2]++;
      of(job)[3] += job.items;
    } else if (job.policy.tenant() != null && job.status == Status.IN_FLIGHT) {
      of(job)[4]++;
    }
  }

  void countInLane(JobEntry job) {
    if (job.policy.tenant() != null) {
      of(job)[job.policy.large() == null ? 0 : 1]++;
    }
  }

  /**
   * Returns the keys that must be stored. A tenant with no jobs is kept only for its rate or a
   * throttle.
   */
  Set<byte[]> compareWith(NavigableMap<byte[], byte[]> entries) {
    entries
        .subMap(new byte[] {'N'}, new byte[] {'O'})
        .forEach(
            (key, value) -> {
              Entry entry = Tagged.read(StoredShard.open(value), Entry.class);
              if (entry.t != 0 || entry.b != null) {
                counts.putIfAbsent(key, new long[5]);
              }
              long[] stored = {entry.r, entry.l, entry.j, entry.i, entry.f};
              Check.INDEXES.require(
                  Arrays.equals(stored, counts.get(key)),
                  "a tenant stores %s, not %s",
                  entry,
                  Arrays.toString(counts.get(key)));
            });
    return counts.keySet();
  }

  private long[] of(JobEntry job) {
    return counts.computeIfAbsent(
        Indexes.key('N').text(job.policy.queue()).text(job.policy.tenant()).toBytes(),
        unused -> new long[5]);
  }
}
