package dev.sheaf.streamapp.internal.http.routes;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sheaf.client.internal.send.Channel;
import dev.sheaf.protocol.internal.enqueue.Fields;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.wire.Answer;
import dev.sheaf.protocol.internal.wire.Command;
import dev.sheaf.protocol.internal.wire.JobId;
import dev.sheaf.protocol.internal.wire.Outcome;
import dev.sheaf.protocol.internal.wire.Status;
import dev.sheaf.streamapp.internal.http.call.Call;
import dev.sheaf.streamapp.internal.http.call.HttpJob;
import dev.sheaf.streamapp.internal.http.call.Response;
import dev.sheaf.streamapp.internal.http.call.Route;
import dev.sheaf.streamapp.internal.http.take.TakeRoutes;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** HTTP workers' results. They go to the job's shard, whichever instance delivered the job. */
public final class ResultRoutes {
  private final Channel channel;
  private final TakeRoutes takes;

  public ResultRoutes(Channel channel, TakeRoutes takes) {
    this.channel = channel;
    this.takes = takes;
  }

  public List<Route> routes() {
    return List.of(
        Route.post("/jobs/success", this::successes),
        Route.post("/jobs/{id}/success", this::success),
        Route.post("/jobs/{id}/failure", this::failure));
  }

  private CompletableFuture<Response> success(Call call) {
    JobId id = call.id();
    long token = HttpJob.token(new Fields("", call.bodyWithAnyText(), List.of("token")));
    return finish(id, token, Outcome.done())
        .thenApply(
            answer -> answer instanceof Answer.NotFound ? notInFlight(id) : Response.NO_CONTENT);
  }

  private CompletableFuture<Response> successes(Call call) {
    // An id that comes with several tokens is completed if any of them holds.
    Map<String, CompletableFuture<Boolean>> completed = new LinkedHashMap<>();
    for (SuccessBody report : SuccessBody.parseAll(call.bodyWithAnyText())) {
      completed.merge(
          report.id(), complete(report), (a, b) -> a.thenCombine(b, Boolean::logicalOr));
    }
    return CompletableFuture.allOf(completed.values().toArray(CompletableFuture<?>[]::new))
        .thenApply(
            all -> {
              ObjectNode body =
                  Json.object()
                      .put("error", "some jobs were not in flight, or not under those tokens");
              ArrayNode notFound = body.putArray("not_found");
              completed.forEach(
                  (id, done) -> {
                    if (!done.join()) {
                      notFound.add(id);
                    }
                  });
              return notFound.isEmpty() ? Response.NO_CONTENT : Response.of(422, body);
            });
  }

  private CompletableFuture<Boolean> complete(SuccessBody report) {
    JobId id = JobId.parse(report.id());
    return id == null
        ? CompletableFuture.completedFuture(false)
        : finish(id, report.token(), Outcome.done())
            .thenApply(answer -> !(answer instanceof Answer.NotFound));
  }

  private CompletableFuture<Response> failure(Call call) {
    JobId id = call.id();
    FailureBody report = FailureBody.parse(call.bodyWithAnyText(), channel.now());
    // First, since a stream forgets the job once its shard has the result.
    takes.heed(id, report.token(), report.own());
    CompletableFuture<Answer> answer =
        report.judgesItems() ? judge(id, report) : finish(id, report.token(), report.own());
    return answer.thenApply(
        result -> {
          if (result instanceof Answer.Conflict conflict) {
            return Response.error(422, conflict.message());
          }
          return result instanceof Answer.Found found
              ? Response.ok(HttpJob.of(found.job()))
              : notInFlight(id);
        });
  }

  /**
   * Reads the job first, since all items not named are done and so their number is needed. It
   * cannot change during the lease that the token names.
   */
  private CompletableFuture<Answer> judge(JobId id, FailureBody report) {
    return channel
        .call(id.shard(), new Command.Get(id.serial()))
        .thenCompose(
            answer ->
                answer instanceof Answer.Found found && found.job().status() == Status.IN_FLIGHT
                    ? finish(id, report.token(), report.outcomeFor(found.job().items()))
                    : CompletableFuture.completedFuture(new Answer.NotFound()));
  }

  private CompletableFuture<Answer> finish(JobId id, long token, Outcome outcome) {
    return channel.call(id.shard(), new Command.Finish(id.serial(), token, outcome));
  }

  private static Response notInFlight(JobId id) {
    return Response.error(404, "job " + id + " is not in flight, or not under that token");
  }
}
