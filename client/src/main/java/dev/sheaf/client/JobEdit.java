package dev.sheaf.client;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sheaf.protocol.internal.enqueue.JobPatch;
import dev.sheaf.protocol.internal.json.Json;
import java.time.Duration;
import java.time.Instant;

/**
 * A change to jobs that have not finished, for {@link SheafClient#edit} and {@link
 * JobSelection#edit}. What it does not set stays as it is. Immutable; each setter returns a copy,
 * and throws {@link InvalidEnqueueException} for a value that no enqueue could have either.
 *
 * <p>An open batch is sealed first. A job in flight takes the change when its run ends.
 */
public final class JobEdit {
  private final ObjectNode json;
  private final JobPatch patch;

  private JobEdit(ObjectNode json) {
    this.json = json;
    this.patch = Enqueue.checked(() -> JobPatch.parse(json));
  }

  /** An edit that changes nothing yet. */
  public static JobEdit create() {
    return new JobEdit(Json.object());
  }

  /** A merge patch as {@code PATCH /jobs} takes it, in which null resets a field. */
  public static JobEdit fromJson(String text) {
    return new JobEdit(Enqueue.checked(() -> JobPatch.tree(text)));
  }

  /** A job with an order key or a unique key cannot change its queue. */
  public JobEdit queue(String name) {
    return new JobEdit(json.deepCopy().put("queue", requireNonNull(name)));
  }

  /** When the job becomes ready, in place of any wait. A job with an order key cannot take this. */
  public JobEdit readyAt(Instant time) {
    return new JobEdit(json.deepCopy().put("ready_at", time.toString()));
  }

  /** Like {@link #readyAt}, with the time at which the service applies the edit. */
  public JobEdit readyNow() {
    return new JobEdit(json.deepCopy().putNull("ready_at"));
  }

  /** Gives the job a new deadline, counted from where the old one was. */
  public JobEdit maxLatency(Duration latency) {
    return new JobEdit(json.deepCopy().put("max_latency", latency.toString()));
  }

  /** Counts from the job's next failure. The attempts that it has spent stay. */
  public JobEdit retryLimit(int retries) {
    return new JobEdit(json.deepCopy().put("retry_limit", retries));
  }

  /** As {@link Enqueue#backoff}. A wait that has begun stays. */
  public JobEdit backoff(Duration base, double exponent, Duration jitter) {
    return new JobEdit(Enqueue.putBackoff(json.deepCopy(), base, exponent, jitter));
  }

  /** As {@link Enqueue#retention}. */
  public JobEdit retention(Duration completed, Duration dead) {
    return new JobEdit(Enqueue.putRetention(json.deepCopy(), completed, dead));
  }

  /** The merge patch. */
  @Override
  public String toString() {
    return Json.text(json);
  }

  JobPatch patch() {
    return patch;
  }
}
