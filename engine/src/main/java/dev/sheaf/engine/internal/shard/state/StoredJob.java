package dev.sheaf.engine.internal.shard.state;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.sheaf.engine.internal.fold.Fold;
import dev.sheaf.protocol.internal.enqueue.Policy;
import dev.sheaf.protocol.internal.wire.Out;
import dev.sheaf.protocol.internal.wire.Status;
import dev.sheaf.protocol.internal.wire.Traceparents;
import dev.sheaf.protocol.internal.wire.WorkerId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A job as its shard keeps it. After a change, pass it to {@link Jobs#save}. The fields with a tag
 * are stored, and the tags are short because there may be millions of jobs.
 */
@JsonAutoDetect(fieldVisibility = JsonAutoDetect.Visibility.NONE)
public final class StoredJob {
  /** In place of a serial or a token. */
  public static final long NONE = 0;

  /** The mailbox of a worker that wants to be told when its lease ends. */
  public record Listener(WorkerId worker, String pool, int mailbox) {}

  @JsonProperty("i")
  public final long serial;

  /** Its queue changes only through {@link Jobs#moveTo}, and its keys never. */
  @JsonProperty("p")
  public Policy policy;

  @JsonProperty("s")
  public Status status = Status.READY;

  @JsonProperty("n")
  public int items;

  @JsonProperty("a")
  public int attempts;

  @JsonProperty("st")
  public int stalls;

  @JsonProperty("se")
  public boolean sealed;

  @JsonProperty("su")
  public boolean suspect;

  @JsonProperty("u")
  public boolean holdsUniqueKey;

  /** Deleted in flight: no one sees it, but it keeps its place until its lease ends. */
  @JsonProperty("x")
  public boolean deleted;

  @JsonProperty("ru")
  public long runAt;

  @JsonProperty("r")
  public long readyAt;

  @JsonProperty("d")
  public long deadline;

  @JsonProperty("dq")
  public long dequeuedAt;

  @JsonProperty("f")
  public long failedAt;

  @JsonProperty("c")
  public long completedAt;

  @JsonProperty("pu")
  public long purgeAt;

  @JsonProperty("pa")
  public long parent;

  @JsonProperty("rs")
  @JsonInclude(JsonInclude.Include.NON_EMPTY)
  public List<String> reasons = List.of();

  @JsonProperty("t")
  public long token;

  /** Whether the worker that has it in flight has said that it runs. */
  @JsonProperty("ts")
  public boolean started;

  /** If its lease has gone silent: its shard's running time at the last word of it. Otherwise 0. */
  @JsonProperty("tq")
  public long silentSince;

  @JsonProperty("l")
  public @Nullable Listener listener;

  // Its place among the unfinished jobs of its order key. See OrderKeyQueues.
  @JsonProperty("o")
  boolean inKeyQueue;

  @JsonProperty("op")
  long previous;

  @JsonProperty("on")
  long next;

  /** The deadline under which it is in {@link Table#ORDER_KEY_DEADLINE}. */
  @JsonProperty("od")
  long indexedDeadline;

  /** The earliest deadline of its order key. Kept up to date only in the first job. */
  @JsonProperty("oe")
  long earliestOfKey;

  // What keeps a batch from workers before its first start. See Holds and IntervalLines.

  /** When its {@code max_delay} or its {@code quiet} ends, whichever is first. */
  @JsonProperty("h")
  public long holdEnd;

  /** With {@code quiet}, when its {@code max_delay} ends. */
  @JsonProperty("hd")
  public long delayEnd;

  /** When its {@code min_interval} ends; an estimate while another batch is to start before it. */
  @JsonProperty("hi")
  public long intervalEnd;

  /** With {@code min_interval}, the least {@code max_latency} of its contributions. */
  @JsonProperty("hl")
  public long leastLatencyMs;

  @JsonProperty("g")
  public boolean inIntervalLine;

  @JsonProperty("ga")
  public long startsAfter;

  @JsonProperty("gb")
  long startsBefore;

  // Its payload and errors. See Payloads and Errors.
  @JsonProperty("b")
  int payloadBytes;

  @JsonProperty("sg")
  int segments;

  Out tail = new Out(0);

  @JsonProperty("e")
  long errors;

  // Its trace contexts. See Traces.
  @JsonProperty("wp")
  int traceParts;

  @JsonProperty("wn")
  int tracesInParts;

  Traceparents traceTail = Traceparents.NONE;

  // Memory only.
  Traceparents cachedTraces = Traceparents.NONE;
  IndexEntries indexEntries = IndexEntries.NONE;
  boolean stored;
  long weight;

  /** Null unless the job is a batch. */
  public @Nullable Fold fold;

  @JsonCreator
  StoredJob(@JsonProperty("i") long serial, @JsonProperty("p") Policy policy) {
    this.serial = serial;
    this.policy = requireNonNull(policy);
    this.fold = Fold.of(policy);
  }

  public boolean isOpen() {
    return policy.batch() != null && !sealed;
  }

  public boolean isBehindInOrderKey() {
    return previous != NONE;
  }

  public int payloadBytes() {
    return payloadBytes;
  }

  /** How much of its payload is read with the job itself. */
  public int tailSize() {
    return tail.size();
  }

  /** How many entries of the store removing it deletes, roughly. */
  public int entries() {
    int chunks = policy.large() == null ? 0 : policy.large().offsets().size();
    return 2 + chunks + segments + traceParts + (int) Math.min(errors, Errors.KEPT);
  }

  public static StoredJob decode(byte[] key, byte[] value) {
    StoredJob job = Table.decode(value, StoredJob.class, in -> V1Store.readJob(key, in));
    job.indexEntries = IndexEntries.of(job);
    job.stored = true;
    return job;
  }

  byte[] encode() {
    return Table.encode(this);
  }

  int traceCount() {
    return tracesInParts + traceTail.size();
  }

  @JsonProperty("w")
  @Nullable Traceparents storedTraceTail() {
    return traceTail.orNull();
  }

  @JsonProperty("w")
  void restoreTraceTail(Traceparents tail) {
    traceTail = tail;
  }

  @JsonProperty("z")
  byte[] tailBytes() {
    return tail.toBytes();
  }

  @JsonProperty("z")
  void restoreTail(byte[] bytes) {
    tail.raw(bytes);
  }
}
