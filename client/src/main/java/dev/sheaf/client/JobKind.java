package dev.sheaf.client;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sheaf.client.internal.bind.KindJson;
import dev.sheaf.client.internal.bind.MapperJson;
import dev.sheaf.client.internal.bind.PayloadClass;
import dev.sheaf.client.internal.bind.PayloadJson;
import dev.sheaf.client.internal.libraries.LeastVersions;
import dev.sheaf.client.internal.send.CheckedSettings;
import dev.sheaf.client.internal.send.ViewedJob;
import dev.sheaf.protocol.internal.enqueue.BatchParser;
import dev.sheaf.protocol.internal.enqueue.DerivedKey;
import dev.sheaf.protocol.internal.enqueue.Policy;
import dev.sheaf.protocol.internal.json.JsonPath;
import java.time.Duration;
import java.util.function.Consumer;

/**
 * A type of job with its payload class and its settings: one constant for producer and worker.
 *
 * <pre>{@code
 * static final JobKind<Mail> MAIL = JobKind.of("mail", Mail.class).queue("io").retryLimit(5);
 * }</pre>
 *
 * <p>Immutable. Each setter returns a copy, means what it does on {@link Enqueue}, and throws
 * {@link InvalidEnqueueException} at once if the kind's enqueues would be refused.
 *
 * <p>A kind sends only the settings that were set on it. The service's configuration may supply the
 * others.
 *
 * @param <P> the payload class
 */
public final class JobKind<P> {
  private final Class<P> payloadType;
  private final KindJson json;

  /** An enqueue of this kind with a stand-in for its payload. */
  private final Enqueue sample;

  private final Policy policy;
  private final CheckedSettings settings;

  private JobKind(Class<P> payloadType, KindJson json, Enqueue sample) {
    this.payloadType = payloadType;
    this.json = json;
    this.sample = sample;
    this.policy = sample.policy();
    this.settings = new CheckedSettings(policy, sample.tenantPath());
  }

  /**
   * Payloads are bound by Jackson, with {@code java.time} support; unknown members are ignored. In
   * a Spring Boot application with Sheaf's starter, its mapper binds them.
   */
  public static <P> JobKind<P> of(String type, Class<P> payloadType) {
    LeastVersions.check();
    return new JobKind<>(payloadType, new KindJson(payloadType, null), Enqueue.ofType(type));
  }

  /** Payloads are bound by your own mapper. */
  public static <P> JobKind<P> of(String type, Class<P> payloadType, ObjectMapper mapper) {
    LeastVersions.check();
    return new JobKind<>(
        payloadType, new KindJson(payloadType, new MapperJson(mapper)), Enqueue.ofType(type));
  }

  public JobKind<P> queue(String name) {
    return with(sample.queue(name));
  }

  /** The queue set here, or {@code default}. A kind does not know the configuration's. */
  public String queue() {
    return policy.queue();
  }

  public JobKind<P> maxLatency(Duration latency) {
    return with(sample.maxLatency(latency));
  }

  public JobKind<P> retryLimit(int retries) {
    return with(sample.retryLimit(retries));
  }

  public JobKind<P> backoff(Duration base, double exponent, Duration jitter) {
    return with(sample.backoff(base, exponent, jitter));
  }

  public JobKind<P> retention(Duration completed, Duration dead) {
    return with(sample.retention(completed, dead));
  }

  public JobKind<P> tenant(String name) {
    return with(sample.tenant(name));
  }

  /** The payload class must have the path. */
  public JobKind<P> tenantAt(String path) {
    return requiring(payload -> payload.checkTenant(DerivedKey.path("tenant.path", path)))
        .with(sample.tenantAt(path));
  }

  public JobKind<P> unbatched() {
    return with(sample.unbatched());
  }

  /** The payload class must have the paths of a derived key. */
  public JobKind<P> unique(Key key, UniqueWhile scope) {
    return with(sample.unique(key, scope))
        .requiring(payload -> payload.checkKey("unique_key", key.json()));
  }

  /**
   * Batches by the list at {@code path}, which the payload class must have. Give the kind's other
   * settings before this, and the batch's after it.
   */
  public <I> BatchKind.NeedsLimit<P, I> batch(String path, Class<I> itemType) {
    JsonPath list = Enqueue.checked(() -> DerivedKey.path("batch.path", path));
    return new BatchKind.NeedsLimit<>(
        requiring(payload -> payload.checkList(list, itemType)), path, itemType);
  }

  /** Batches by these rules, usually {@link Batching#custom}. The handler sees one payload. */
  public JobKind<P> batch(Batching batching) {
    JsonPath path = Enqueue.checked(() -> BatchParser.listPath(batching.json()));
    JobKind<P> kind =
        (path == null ? this : requiring(payload -> payload.checkList(path, Object.class)))
            .with((path == null ? sample : sample.payload(path.emptyList())).batch(batching))
            .requiring(payload -> payload.checkKey("batch.key", batching.json().path("key")));
    if (path != null && batching.json().hasNonNull("dedup_by")) {
      return kind.requiring(
          payload -> payload.checkDedupBy(path, batching.json().path("dedup_by").asText()));
    }
    return kind;
  }

  /** An enqueue of this kind. Its own setters can add a start time or an order key. */
  public Enqueue job(P payload) {
    return sample.payload(json(), payload, settings);
  }

  /**
   * Checks its paths against its payload class, and returns it. That has been done already, unless
   * Spring Boot supplies the mapper: then it waits for this call or the first use.
   *
   * @throws InvalidEnqueueException if the class lacks a path
   */
  public JobKind<P> validate() {
    json();
    return this;
  }

  public String type() {
    return policy.type();
  }

  /** The payload of a job of this kind. Throws {@link SheafException} if it does not fit. */
  public P payloadOf(Job job) {
    return ViewedJob.payloadOf(job, json(), payloadType);
  }

  /** This kind, saying nothing of a batch. Its settings must be able to go with one. */
  JobKind<P> withConfiguredBatch(String path) {
    return with(batch(Batching.list(path, 1)).sample.withConfiguredBatch());
  }

  PayloadJson json() {
    return Enqueue.checked(json::get);
  }

  private JobKind<P> requiring(Consumer<PayloadClass> check) {
    return new JobKind<>(payloadType, Enqueue.checked(() -> json.requiring(check)), sample);
  }

  private JobKind<P> with(Enqueue changed) {
    return new JobKind<>(payloadType, json, changed);
  }
}
