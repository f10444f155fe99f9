package dev.sheaf.client;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.protocol.internal.enqueue.Refusal;
import dev.sheaf.protocol.internal.json.JsonPath;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * A kind of job whose enqueues fold into lists, and whose handler can judge each item.
 *
 * <pre>{@code
 * static final BatchKind<Push, String> PUSH =
 *     JobKind.of("push", Push.class).batch(".deviceIds", String.class).limit(100).dedup();
 * }</pre>
 *
 * <p>Immutable. Each setter returns a copy, means what it does on {@link Batching}, and throws
 * {@link InvalidEnqueueException} at once if the kind's enqueues would be refused.
 *
 * @param <P> the payload class
 * @param <I> the class of one item in its list
 */
public final class BatchKind<P, I> {
  /**
   * A batch kind that still needs its limit.
   *
   * @param <P> the payload class
   * @param <I> the class of one item in its list
   */
  public static final class NeedsLimit<P, I> {
    private final JobKind<P> kind;
    private final String path;
    private final Class<I> itemType;

    NeedsLimit(JobKind<P> kind, String path, Class<I> itemType) {
      this.kind = kind;
      this.path = path;
      this.itemType = itemType;
    }

    /** The most items in one batch, from 1 to 100,000. */
    public BatchKind<P, I> limit(int items) {
      return new BatchKind<>(kind, JsonPath.parse(path), itemType, Batching.list(path, items));
    }
  }

  private final JobKind<P> kind;
  private final JsonPath path;
  private final Class<I> itemType;
  private final Batching batching;

  private BatchKind(JobKind<P> kind, JsonPath path, Class<I> itemType, Batching batching) {
    this.kind = kind.batch(batching);
    this.path = path;
    this.itemType = itemType;
    this.batching = batching;
  }

  public BatchKind<P, I> dedup() {
    return with(batching.dedup());
  }

  public BatchKind<P, I> dedupBy(String itemPath) {
    return with(batching.dedupBy(itemPath));
  }

  public BatchKind<P, I> sorted() {
    return with(batching.sorted());
  }

  public BatchKind<P, I> bisect() {
    return with(batching.bisect());
  }

  public BatchKind<P, I> key(Key key) {
    return with(batching.key(key));
  }

  public BatchKind<P, I> maxBytes(int bytes) {
    return with(batching.maxBytes(bytes));
  }

  public BatchKind<P, I> maxDelay(Duration delay) {
    return with(batching.maxDelay(delay));
  }

  /** Set {@link #maxDelay} before this. */
  public BatchKind<P, I> quiet(Duration quiet) {
    if (!batching.json().has("max_delay")) {
      throw new InvalidEnqueueException(
          Refusal.of("batch.quiet", "needs a max_delay; call maxDelay(...) before quiet(...)"));
    }
    return with(batching.quiet(quiet));
  }

  public BatchKind<P, I> minInterval(Duration interval) {
    return with(batching.minInterval(interval));
  }

  /** An enqueue that contributes the payload's list. */
  public Enqueue job(P payload) {
    return kind.job(payload);
  }

  public String type() {
    return kind.type();
  }

  public String queue() {
    return kind.queue();
  }

  /** Where the list is, in its canonical spelling. */
  public String path() {
    return path.toString();
  }

  /** The payload of a job of this kind. Throws {@link SheafException} if it does not fit. */
  public P payloadOf(Job job) {
    return kind.payloadOf(job);
  }

  /** The items of a job of this kind. Throws {@link SheafException} if one does not fit. */
  public List<I> itemsOf(Job job) {
    JsonNode list = path.find(job.payload());
    if (list == null || !list.isArray()) {
      throw new SheafException("the payload of job " + job.id() + " has no list at " + path);
    }
    List<I> items = new ArrayList<>(list.size());
    list.forEach(item -> items.add(kind.read(item, itemType)));
    return Collections.unmodifiableList(items);
  }

  private BatchKind<P, I> with(Batching changed) {
    return new BatchKind<>(kind, path, itemType, changed);
  }
}
