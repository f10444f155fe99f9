package dev.sheaf.proof.sim;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sheaf.proof.check.Check;
import dev.sheaf.protocol.internal.wire.Answer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Gives enqueues idempotency keys, sends some again within their windows, and checks the receipts.
 */
final class Resends {
  private record Keyed(ObjectNode enqueue, int partition, long resendBy) {}

  private final Timeline time;
  private final long windowMs;
  private final List<Keyed> sent = new ArrayList<>();
  private final Map<String, Answer.Accepted> receipts = new HashMap<>();
  private int keys;

  /** A short window ends during the run. It needs clocks that agree. */
  Resends(Timeline time, boolean shortWindow) {
    this.time = time;
    this.windowMs = shortWindow ? 4_000 : 3_600_000;
  }

  ObjectNode maybeKeyed(ObjectNode enqueue) {
    return time.chance(0.25)
        ? enqueue.put("idempotency_key", "k" + ++keys).put("idempotency_window", windowMs + "ms")
        : enqueue;
  }

  void accepted(JsonNode enqueue, int partition) {
    if (enqueue.has("idempotency_key")) {
      sent.add(new Keyed((ObjectNode) enqueue, partition, time.now() + windowMs));
    }
  }

  /** Enqueues that this partition has had, and that are to be sent again now. */
  List<ObjectNode> due(int partition) {
    return sent.stream()
        .filter(
            keyed ->
                keyed.partition == partition && time.now() < keyed.resendBy && time.chance(0.3))
        .limit(5)
        .map(keyed -> keyed.enqueue.deepCopy())
        .toList();
  }

  /** Returns whether the receipt is that of a resend. */
  boolean isOfResend(JsonNode enqueue, Answer.Accepted receipt) {
    Answer.Accepted first =
        enqueue.has("idempotency_key")
            ? receipts.putIfAbsent(enqueue.get("idempotency_key").asText(), receipt)
            : null;
    Check.RESEND.require(
        first == null || receipt.equals(new Answer.Accepted(first.job(), first.folded(), true)),
        "%s got %s, and before that %s",
        enqueue,
        receipt,
        first);
    return first != null;
  }
}
