package dev.sheaf.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sheaf.client.internal.libraries.LeastVersions;
import dev.sheaf.protocol.internal.json.Json;
import java.time.Duration;

/**
 * How enqueues fold into one job. A batch keeps the settings of the enqueue that opened it.
 * Immutable; each setter returns a copy.
 */
public final class Batching {
  private final ObjectNode json;

  private Batching(ObjectNode json) {
    this.json = json;
  }

  /**
   * Appends the lists at {@code path}, such as {@code .ids}, up to {@code limit} items a batch. By
   * default, enqueues fold together if their payloads are equal outside that list.
   */
  public static Batching list(String path, int limit) {
    LeastVersions.check();
    return new Batching(Json.object().put("path", path).put("limit", limit));
  }

  /**
   * Folds with jq, given {@code $existing} and {@code $new}: while {@code when} holds, {@code fold}
   * gives the batch's next payload. The service checks both expressions.
   */
  public static Batching custom(Key key, String when, String fold) {
    return new Batching(Json.object().put("when", when).put("fold", fold)).key(key);
  }

  /** Collapses equal items and sorts the list. */
  public Batching dedup() {
    return new Batching(json.deepCopy().put("dedup", true));
  }

  /**
   * Lets the latest win: an item replaces the one with an equal value at {@code path} in the open
   * batch, and goes to the end of the list. Every item must have the path. Add an {@linkplain
   * Enqueue#orderKey order key}, so that an older batch cannot finish after a newer one.
   */
  public Batching dedupBy(String path) {
    return new Batching(json.deepCopy().put("dedup_by", path));
  }

  /** Sorts the list, in jq's order. */
  public Batching sorted() {
    return new Batching(json.deepCopy().put("sorted", true));
  }

  /** Halves a list batch that fails as a whole, until the items at fault are alone. */
  public Batching bisect() {
    return new Batching(json.deepCopy().put("bisect", true));
  }

  public Batching key(Key key) {
    return new Batching(json.deepCopy().set("key", key.json()));
  }

  /** The most bytes of payload in a batch: 524,288 by default, and at most 900,000. */
  public Batching maxBytes(int bytes) {
    return new Batching(json.deepCopy().put("max_bytes", bytes));
  }

  /** Keeps a batch from workers for this long, unless it fills first. The default is no delay. */
  public Batching maxDelay(Duration delay) {
    return new Batching(json.deepCopy().put("max_delay", delay.toString()));
  }

  /**
   * Keeps a batch from workers until nothing has joined it for this long. It needs a {@link
   * #maxDelay}, which still ends the wait. On a {@link BatchKind}, set that first.
   */
  public Batching quiet(Duration quiet) {
    return new Batching(json.deepCopy().put("quiet", quiet.toString()));
  }

  /**
   * Keeps the first starts of one key's batches at least this far apart. A batch goes on filling
   * while it waits, and its {@code max_latency} counts from the end of the wait.
   */
  public Batching minInterval(Duration interval) {
    return new Batching(json.deepCopy().put("min_interval", interval.toString()));
  }

  JsonNode json() {
    return json;
  }
}
