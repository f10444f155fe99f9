package dev.sheaf.protocol.internal.wire;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.sheaf.protocol.internal.enqueue.PayloadRef;
import dev.sheaf.protocol.internal.enqueue.Policy;
import dev.sheaf.protocol.internal.json.Utf8;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A job as its shard shows it to the outside. The fields that most jobs have get short tags.
 *
 * @param reasons for a job of rejected items, why each was rejected, as far as they were kept
 * @param payload compact JSON; null in a receipt; a stand-in if the policy has a {@link PayloadRef}
 * @param traceparents null if it has none, and in a receipt
 */
public record JobView(
    @JsonProperty("i") JobId id,
    @JsonProperty("p") Policy policy,
    @JsonProperty("s") Status status,
    @JsonProperty("a") int attempts,
    int stalls,
    @JsonProperty("n") int items,
    @JsonProperty("se") boolean sealed,
    @JsonProperty("t") Timeline times,
    @Nullable JobId parent,
    @JsonProperty("rs") List<String> reasons,
    @JsonProperty("z") byte @Nullable [] payload,
    @Nullable WaitReason waitingFor,
    @JsonProperty("w") @Nullable Traceparents traceparents) {

  /** Room in a message for the fields of fixed size, for their tags, and for a lease. */
  private static final int FIXED_BYTES = 440;

  private static final int TRACES_TAG_BYTES = 16;

  /** Epoch milliseconds. The last four are 0 until they happen. */
  public record Timeline(
      @JsonProperty("ru") long runAt,
      @JsonProperty("r") long readyAt,
      @JsonProperty("d") long deadline,
      @JsonProperty("dq") long dequeuedAt,
      long failedAt,
      long completedAt,
      long purgeAt) {}

  /** A job that has no trace contexts. */
  public JobView(
      JobId id,
      Policy policy,
      Status status,
      int attempts,
      int stalls,
      int items,
      boolean sealed,
      Timeline times,
      @Nullable JobId parent,
      List<String> reasons,
      byte @Nullable [] payload,
      @Nullable WaitReason waitingFor) {
    this(
        id,
        policy,
        status,
        attempts,
        stalls,
        items,
        sealed,
        times,
        parent,
        reasons,
        payload,
        waitingFor,
        null);
  }

  /** Its trace contexts, which may be none. */
  public Traceparents traces() {
    return traceparents == null ? Traceparents.NONE : traceparents;
  }

  /** The job with the large payload that its reference named. */
  public JobView fetched(byte[] json) {
    return new JobView(
        id,
        policy.withoutRef(),
        status,
        attempts,
        stalls,
        items,
        sealed,
        times,
        parent,
        reasons,
        json,
        waitingFor,
        traceparents);
  }

  /** A quick guess at {@link #encodedSize}. */
  int likelySize() {
    return FIXED_BYTES + (payload == null ? 0 : payload.length) + traces().packed().length;
  }

  /** At least the bytes that it takes in a message of any version. */
  public int encodedSize() {
    int bytes = FIXED_BYTES + Tagged.write(policy).length + (payload == null ? 0 : payload.length);
    for (String reason : reasons) {
      bytes += Utf8.length(reason) + 3;
    }
    return traceparents == null ? bytes : bytes + TRACES_TAG_BYTES + traceparents.packed().length;
  }
}
