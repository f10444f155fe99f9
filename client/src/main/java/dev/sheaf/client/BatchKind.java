package dev.sheaf.client;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.client.internal.bind.PayloadJson;
import dev.sheaf.protocol.internal.enqueue.Refusal;
import dev.sheaf.protocol.internal.json.JsonPath;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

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

    /**
     * Leaves the batch to the type's entry in the service's configuration, which must have the same
     * path. The kind then takes no other setting of a batch. While there is no such entry, each
     * enqueue is a job of its own, and fails as a whole if one of its items does.
     */
    public BatchKind<P, I> configured() {
      return new BatchKind<>(kind.withConfiguredBatch(path), JsonPath.parse(path), itemType, null);
    }
  }

  private final JobKind<P> kind;
  private final JsonPath path;
  private final Class<I> itemType;

  /** Null if the configuration supplies it. */
  private final @Nullable Batching batching;

  private BatchKind(
      JobKind<P> kind, JsonPath path, Class<I> itemType, @Nullable Batching batching) {
    this.kind = batching == null ? kind : kind.batch(batching);
    this.path = path;
    this.itemType = itemType;
    this.batching = batching;
  }

  public BatchKind<P, I> dedup() {
    return with(own().dedup());
  }

  public BatchKind<P, I> dedupBy(String itemPath) {
    return with(own().dedupBy(itemPath));
  }

  public BatchKind<P, I> sorted() {
    return with(own().sorted());
  }

  public BatchKind<P, I> bisect() {
    return with(own().bisect());
  }

  public BatchKind<P, I> key(Key key) {
    return with(own().key(key));
  }

  public BatchKind<P, I> maxBytes(int bytes) {
    return with(own().maxBytes(bytes));
  }

  public BatchKind<P, I> maxDelay(Duration delay) {
    return with(own().maxDelay(delay));
  }

  /** Set {@link #maxDelay} before this. */
  public BatchKind<P, I> quiet(Duration quiet) {
    if (!own().json().has("max_delay")) {
      throw new InvalidEnqueueException(
          Refusal.of("batch.quiet", "needs a max_delay; call maxDelay(...) before quiet(...)"));
    }
    return with(own().quiet(quiet));
  }

  public BatchKind<P, I> minInterval(Duration interval) {
    return with(own().minInterval(interval));
  }

  /** See {@link Enqueue#tenant}. */
  public BatchKind<P, I> tenant(String name) {
    return new BatchKind<>(kind.tenant(name), path, itemType, batching);
  }

  /** See {@link Enqueue#tenantAt}. The payload class must have the path. */
  public BatchKind<P, I> tenantAt(String tenantPath) {
    return new BatchKind<>(kind.tenantAt(tenantPath), path, itemType, batching);
  }

  /** An enqueue that contributes the payload's list. */
  public Enqueue job(P payload) {
    return kind.job(payload);
  }

  /** See {@link JobKind#validate}. */
  public BatchKind<P, I> validate() {
    kind.validate();
    return this;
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
    PayloadJson json = kind.json();
    list.forEach(item -> items.add(json.read(item, itemType)));
    return Collections.unmodifiableList(items);
  }

  private Batching own() {
    if (batching == null) {
      throw new InvalidEnqueueException(
          Refusal.of(
              "batch",
              "comes whole from the configuration; set this there, or give the kind a limit(...)"));
    }
    return batching;
  }

  private BatchKind<P, I> with(Batching changed) {
    return new BatchKind<>(kind, path, itemType, changed);
  }
}
