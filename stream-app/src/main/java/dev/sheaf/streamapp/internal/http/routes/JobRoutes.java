package dev.sheaf.streamapp.internal.http.routes;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sheaf.client.internal.chunk.BrokenPayloadException;
import dev.sheaf.client.internal.query.ConflictException;
import dev.sheaf.client.internal.query.JobQueries;
import dev.sheaf.protocol.internal.enqueue.JobPatch;
import dev.sheaf.protocol.internal.enqueue.PayloadRef;
import dev.sheaf.protocol.internal.enqueue.Refusal;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.wire.ErrorView;
import dev.sheaf.protocol.internal.wire.JobId;
import dev.sheaf.protocol.internal.wire.JobJson;
import dev.sheaf.protocol.internal.wire.JobView;
import dev.sheaf.streamapp.internal.http.call.Call;
import dev.sheaf.streamapp.internal.http.call.Format;
import dev.sheaf.streamapp.internal.http.call.HttpFailure;
import dev.sheaf.streamapp.internal.http.call.HttpJob;
import dev.sheaf.streamapp.internal.http.call.Response;
import dev.sheaf.streamapp.internal.http.call.Route;
import dev.sheaf.streamapp.internal.http.take.LargeJobBody;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;

/** Reads and repairs one job. */
public final class JobRoutes {
  private final JobQueries queries;

  public JobRoutes(JobQueries queries) {
    this.queries = queries;
  }

  public List<Route> routes() {
    return List.of(
        Route.read("/jobs/{id}", this::get),
        Route.patch("/jobs/{id}", call -> patch(patchIn(call), call.id())),
        Route.delete("/jobs/{id}", call -> delete(call.id())),
        Route.post("/jobs/{id}/retry", call -> retry(call.id())),
        Route.read("/jobs/{id}/errors", this::errors).taking(Paging.PARAMETERS),
        Route.read("/jobs/{id}/errors/{attempt}", call -> error(call.id(), call.path("attempt"))));
  }

  private CompletableFuture<Response> get(Call call) {
    JobId id = call.id();
    Format format = Format.accepted(call.header("Accept"));
    return queries
        .stored(id)
        .thenApply(job -> job.orElseThrow(() -> Call.noSuchJob(id)))
        .thenCompose(
            job -> {
              PayloadRef large = job.policy().large();
              if (large == null) {
                return Response.ok(HttpJob.of(job)).now();
              }
              call.share().awaitTurn((long) format.weight() * large.bytes());
              return withLargePayload(job, format);
            });
  }

  /** A job whose payload is lost can still be looked at. */
  private CompletableFuture<Response> withLargePayload(JobView stored, Format format) {
    return queries
        .withPayload(stored)
        .thenApply(job -> Response.content(format.type(), LargeJobBody.of(job, format)))
        .exceptionallyCompose(
            failure ->
                failure.getCause() instanceof BrokenPayloadException broken
                    ? Response.ok(HttpJob.of(stored).put("payload_error", broken.getMessage()))
                        .now()
                    : CompletableFuture.failedFuture(failure));
  }

  static JobPatch patchIn(Call call) {
    JsonNode body = call.body();
    try {
      return JobPatch.parse(body);
    } catch (Refusal refusal) {
      boolean nullQueue = refusal.field().equals("queue") && JobPatch.resetsQueue(body);
      throw new HttpFailure(nullQueue ? 422 : 400, refusal.getMessage());
    }
  }

  private CompletableFuture<Response> patch(JobPatch patch, JobId id) {
    return queries
        .patch(id, patch)
        .thenApply(job -> Response.ok(HttpJob.of(job.orElseThrow(() -> Call.noSuchJob(id)))))
        .exceptionallyCompose(
            failure ->
                failure.getCause() instanceof ConflictException conflict
                    ? Response.error(422, String.valueOf(conflict.getMessage())).now()
                    : CompletableFuture.failedFuture(failure));
  }

  private CompletableFuture<Response> retry(JobId id) {
    return queries
        .retry(id)
        .thenApply(job -> Response.ok(HttpJob.of(job.orElseThrow(() -> Call.noSuchJob(id)))));
  }

  private CompletableFuture<Response> delete(JobId id) {
    return queries
        .delete(id)
        .thenApply(
            deleted -> {
              if (!deleted) {
                throw Call.noSuchJob(id);
              }
              return Response.NO_CONTENT;
            });
  }

  private CompletableFuture<List<ErrorView>> history(JobId id) {
    return queries.errors(id).thenApply(errors -> errors.orElseThrow(() -> Call.noSuchJob(id)));
  }

  private CompletableFuture<Response> errors(Call call) {
    JobId id = call.id();
    Paging paging = Paging.of(call.query());
    int from = call.query().integer("from", 0, Integer.MAX_VALUE, -1);
    return history(id).thenApply(history -> page("/jobs/" + id + "/errors", history, paging, from));
  }

  /**
   * One page of errors, whose cursor is the attempt's number. Stalls and retries by hand repeat a
   * number, so the errors of one number always stay on one page.
   */
  private static Response page(String path, List<ErrorView> history, Paging paging, int from) {
    NavigableMap<Integer, List<ErrorView>> attempts = new TreeMap<>();
    for (ErrorView error : history) {
      List<ErrorView> alike =
          attempts.computeIfAbsent(error.attempt(), unused -> new ArrayList<>());
      alike.add(paging.descending() ? 0 : alike.size(), error);
    }
    attempts = paging.descending() ? attempts.descendingMap() : attempts;
    attempts = from < 0 ? attempts : attempts.tailMap(from, false);
    ObjectNode body = Json.object();
    ArrayNode errors = body.putArray("errors");
    Integer next = null;
    for (Map.Entry<Integer, List<ErrorView>> attempt : attempts.entrySet()) {
      if (errors.size() >= paging.limit()) {
        next = attempts.lowerKey(attempt.getKey());
        break;
      }
      attempt.getValue().stream().map(JobJson::error).forEach(errors::add);
    }
    Integer first = attempts.isEmpty() ? null : attempts.firstKey();
    return Response.ok(body.set("pages", paging.links(path, first, next)));
  }

  private CompletableFuture<Response> error(JobId id, String attempt) {
    if (!attempt.matches("[0-9]{1,9}")) {
      throw new HttpFailure(400, "an attempt is a number from 1, not " + Json.quote(attempt));
    }
    int number = Integer.parseInt(attempt);
    return history(id)
        .thenApply(
            history ->
                history.stream()
                    .filter(error -> error.attempt() == number)
                    .reduce((earlier, later) -> later)
                    .map(error -> Response.ok(JobJson.error(error)))
                    .orElseGet(
                        () ->
                            Response.error(
                                404, "job " + id + " keeps no error of attempt " + number)));
  }
}
