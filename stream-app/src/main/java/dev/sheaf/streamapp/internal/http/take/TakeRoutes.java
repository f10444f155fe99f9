package dev.sheaf.streamapp.internal.http.take;

import dev.sheaf.client.internal.kafka.KafkaClients;
import dev.sheaf.client.internal.query.JobQueries;
import dev.sheaf.protocol.internal.enqueue.Limits;
import dev.sheaf.protocol.internal.wire.JobId;
import dev.sheaf.protocol.internal.wire.Outcome;
import dev.sheaf.streamapp.internal.http.call.Call;
import dev.sheaf.streamapp.internal.http.call.Format;
import dev.sheaf.streamapp.internal.http.call.HttpFailure;
import dev.sheaf.streamapp.internal.http.call.Response;
import dev.sheaf.streamapp.internal.http.call.Route;
import dev.sheaf.worker.internal.work.Uplink;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Opens take streams. The instance is a member of the pool while it has any. */
public final class TakeRoutes implements AutoCloseable {
  private static final int MAX_STREAMS = 1_000;
  private static final int MAX_PREFETCH = 10_000;

  private final KafkaClients kafka;
  private final JobQueries queries;
  private Uplink uplink;
  private @Nullable HttpPoolMember member;
  private boolean closed;

  /** Throws {@link SheafException}. */
  public TakeRoutes(KafkaClients kafka, JobQueries queries) {
    this.kafka = kafka;
    this.queries = queries;
    this.uplink = new Uplink(kafka);
  }

  public List<Route> routes() {
    return List.of(Route.get("/jobs/take", this::take).taking(List.of("queue", "prefetch")));
  }

  /**
   * If the outcome is a throttle, and a stream of this instance has the job, that stream hands back
   * the unwritten jobs that the throttle holds.
   */
  public void heed(JobId job, long token, Outcome outcome) {
    if (outcome.kind() == Outcome.Kind.THROTTLED
        || outcome.kind() == Outcome.Kind.TENANT_THROTTLED) {
      synchronized (this) {
        if (member != null) {
          member.heed(job, token, outcome);
        }
      }
    }
  }

  @Override
  public synchronized void close() {
    if (closed) {
      return;
    }
    closed = true;
    if (member != null) {
      member.close();
    }
    uplink.close();
  }

  private CompletableFuture<Response> take(Call call) {
    if (!call.context().req().getMethod().equals("GET")) {
      return Response.error(405, "/jobs/take takes only GET").with("Allow", "GET").now();
    }
    if (Format.fitsNoStream(call.header("Accept"))) {
      throw new HttpFailure(
          406,
          "Accept must allow %s or %s"
              .formatted(Format.JSON.streamType(), Format.MSGPACK.streamType()));
    }
    int prefetch = call.query().integer("prefetch", 1, MAX_PREFETCH, 1);
    Set<String> queues = call.query().names("queue");
    if (queues != null && (queues.isEmpty() || queues.size() > Limits.QUEUES_IN_SHARD)) {
      throw new HttpFailure(
          400,
          "queue must name 1 to "
              + Limits.QUEUES_IN_SHARD
              + " queues; leave it out for all queues");
    }
    return open(call, queues == null ? List.of() : queues.stream().sorted().toList(), prefetch);
  }

  private synchronized CompletableFuture<Response> open(
      Call call, List<String> queues, int prefetch) {
    if (closed) {
      throw new HttpFailure(503, "this instance is stopping");
    }
    if (member == null || !member.retain()) {
      member = joinPool();
    }
    if (member.streams() >= MAX_STREAMS) {
      throw new HttpFailure(503, "this instance has its limit of " + MAX_STREAMS + " take streams");
    }
    TakeStream stream = TakeStream.open(call.context(), member::wake);
    member.open(queues, prefetch, stream);
    stream.flush();
    return stream.ended();
  }

  private HttpPoolMember joinPool() {
    if (uplink.crash() != null) {
      uplink.close();
      uplink = new Uplink(kafka);
    }
    return HttpPoolMember.join(kafka, uplink, queries);
  }
}
