package dev.sheaf.proof.sim;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sheaf.engine.internal.stage.Input;
import dev.sheaf.proof.check.Check;
import dev.sheaf.proof.check.History;
import dev.sheaf.protocol.internal.enqueue.PayloadRef;
import dev.sheaf.protocol.internal.wire.JobView;
import dev.sheaf.protocol.internal.wire.Mail;
import dev.sheaf.protocol.internal.wire.Topics;
import java.nio.charset.StandardCharsets;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;

/** Makes references to large payloads, which have no real chunks here, and checks their removal. */
final class LargePayloads {
  private static final int CHUNKS = 2;

  private final SimulatedCluster cluster;
  private final Set<String> accepted = new TreeSet<>();
  private final Set<String> tombstones = new HashSet<>();

  LargePayloads(SimulatedCluster cluster) {
    this.cluster = cluster;
    cluster.broker.observe(this::observe);
  }

  ObjectNode refTo(long item) {
    return new PayloadRef(
            "p" + item,
            0,
            List.of(0L, 1L),
            History.LARGE_BYTES + (int) item,
            "0".repeat(64),
            cluster.broker.clock(),
            1)
        .toJson();
  }

  void accepted(JsonNode enqueue) {
    if (enqueue.has(PayloadRef.FIELD)) {
      accepted.add(enqueue.get(PayloadRef.FIELD).get("id").asText());
    }
  }

  /** For a moment at which every enqueue is folded. */
  void check(List<JobView> listing) {
    Set<String> needed = new HashSet<>();
    listing.stream()
        .map(job -> job.policy().large())
        .filter(Objects::nonNull)
        .forEach(ref -> needed.add(ref.id()));
    for (String id : accepted) {
      Check.CHUNKS.require(
          removed(id) == (needed.contains(id) ? 0 : CHUNKS),
          "%d chunks of %s are removed, and jobs need %s",
          removed(id),
          id,
          needed);
    }
  }

  private long removed(String id) {
    return IntStream.range(0, CHUNKS)
        .filter(chunk -> tombstones.contains(id + "/" + chunk))
        .count();
  }

  private void observe(Input record) {
    if (record.topic().equals(cluster.topics.chunks())) {
      tombstones.add(new String(record.value(), StandardCharsets.UTF_8));
    } else if (record.topic().equals(cluster.topics.batches(Topics.DEFAULT_POOL))
        && Mail.decode(record.value()) instanceof Mail.Delivery delivery) {
      for (Mail.Leased leased : delivery.jobs()) {
        PayloadRef ref = leased.job().policy().large();
        Check.CHUNKS.require(
            ref == null || removed(ref.id()) == 0,
            "job %s left without its chunks",
            leased.job().id());
      }
    }
  }
}
