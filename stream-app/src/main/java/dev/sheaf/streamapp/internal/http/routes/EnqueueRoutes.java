package dev.sheaf.streamapp.internal.http.routes;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sheaf.client.internal.send.Channel;
import dev.sheaf.client.internal.send.Outgoing;
import dev.sheaf.client.internal.text.EnqueueText;
import dev.sheaf.engine.internal.fold.CustomFold;
import dev.sheaf.engine.internal.fold.jq.JqBudget;
import dev.sheaf.protocol.internal.enqueue.EnqueueParser;
import dev.sheaf.protocol.internal.enqueue.Refusal;
import dev.sheaf.protocol.internal.enqueue.Traceparent;
import dev.sheaf.protocol.internal.enqueue.ValidEnqueue;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.wire.Answer;
import dev.sheaf.streamapp.internal.http.call.Call;
import dev.sheaf.streamapp.internal.http.call.HttpFailure;
import dev.sheaf.streamapp.internal.http.call.HttpJob;
import dev.sheaf.streamapp.internal.http.call.Response;
import dev.sheaf.streamapp.internal.http.call.Route;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.UnaryOperator;

/** The routes that enqueue one job or many, and answer with the receipts. */
public final class EnqueueRoutes {

  /** The jq steps for trying out all custom folds of one request: seconds of work at the most. */
  private static final long BULK_JQ_STEPS = 50 * CustomFold.STEPS;

  private final Channel channel;

  public EnqueueRoutes(Channel channel) {
    this.channel = channel;
  }

  public List<Route> routes() {
    return List.of(Route.post("/jobs", this::one), Route.post("/jobs/bulk", this::bulk));
  }

  private CompletableFuture<Response> one(Call call) {
    IdempotencyHeader header = IdempotencyHeader.of(call);
    JsonNode job = tracedBy(call).apply(header.addTo(call.enqueues(EnqueueText::tree)));
    return submit(Outgoing.of(job, channel.now()))
        .thenApply(receipt -> Response.of(isNew(receipt) ? 201 : 200, HttpJob.receipt(receipt)));
  }

  private CompletableFuture<Response> bulk(Call call) {
    IdempotencyHeader header = IdempotencyHeader.of(call);
    List<CompletableFuture<Answer.Accepted>> receipts =
        validate(new BulkBody(call), header, tracedBy(call)).stream().map(this::submit).toList();
    return CompletableFuture.allOf(receipts.toArray(CompletableFuture<?>[]::new))
        .handle((done, failure) -> failure == null ? accepted(receipts) : partlyAccepted(receipts));
  }

  /**
   * Gives the request's trace context to enqueues that have none. A repeated header is malformed.
   */
  private static UnaryOperator<JsonNode> tracedBy(Call call) {
    List<String> values = Collections.list(call.context().req().getHeaders(Traceparent.NAME));
    Traceparent header = values.size() == 1 ? Traceparent.ofHeader(values.get(0)) : null;
    return header == null ? UnaryOperator.identity() : header::fill;
  }

  private List<Outgoing> validate(
      BulkBody jobs, IdempotencyHeader header, UnaryOperator<JsonNode> traced) {
    long now = channel.now();
    JqBudget budget = new JqBudget(BULK_JQ_STEPS);
    List<Outgoing> valid = new ArrayList<>(jobs.size());
    for (int index = 0; index < jobs.size(); index++) {
      try {
        JsonNode job = traced.apply(header.addTo(jobs.get(index), index));
        Outgoing enqueue = Outgoing.of(job, now);
        if (enqueue.customFold()) {
          byte[] text = enqueue.inlineTexts().get(0);
          dryRun(EnqueueParser.parse(text, 0, text.length, now), budget);
        }
        valid.add(enqueue);
      } catch (Refusal e) {
        throw new Refusal(e.kind(), e.field(), "jobs[" + index + "]: " + e.getMessage());
      }
    }
    return valid;
  }

  /** The router tests a fold too, but would refuse it after the other enqueues were written. */
  private static void dryRun(ValidEnqueue enqueue, JqBudget budget) {
    if (budget.remaining() < CustomFold.STEPS) {
      throw new Refusal(
          Refusal.Kind.TOO_LARGE, "", "the request's jq is too much work; send fewer at once");
    }
    new CustomFold(requireNonNull(enqueue.policy().batch())).dryRun(enqueue.payload(), budget);
  }

  /** A timeout is 504 here, and not 503: the enqueue may well have been stored. */
  private CompletableFuture<Answer.Accepted> submit(Outgoing enqueue) {
    return channel
        .submit(enqueue)
        .exceptionallyCompose(
            failure -> {
              HttpFailure known = HttpFailure.of(failure);
              return CompletableFuture.failedFuture(
                  known != null && known.status() == 503
                      ? new HttpFailure(504, known.getMessage())
                      : failure);
            });
  }

  private static Response accepted(List<CompletableFuture<Answer.Accepted>> receipts) {
    ObjectNode body = Json.object();
    ArrayNode jobs = body.putArray("jobs");
    receipts.forEach(receipt -> jobs.add(HttpJob.receipt(receipt.join())));
    boolean anyNew = receipts.stream().anyMatch(receipt -> isNew(receipt.join()));
    return Response.of(anyNew ? 201 : 200, body);
  }

  /** Gives the receipts that there are, so that the caller need not send those again. */
  private static Response partlyAccepted(List<CompletableFuture<Answer.Accepted>> receipts) {
    int first = 0;
    while (!receipts.get(first).isCompletedExceptionally()) {
      first++;
    }
    Throwable cause = receipts.get(first).handle((receipt, failure) -> failure).join();
    HttpFailure failure = HttpFailure.of(cause);
    if (failure == null) {
      throw new CompletionException(cause);
    }
    ObjectNode body = Json.object().put("error", "jobs[" + first + "]: " + failure.getMessage());
    ArrayNode jobs = body.putArray("jobs");
    receipts.forEach(
        receipt ->
            jobs.add(
                receipt.isCompletedExceptionally()
                    ? NullNode.getInstance()
                    : HttpJob.receipt(receipt.join())));
    return Response.of(failure.status(), body);
  }

  private static boolean isNew(Answer.Accepted receipt) {
    return !receipt.folded() && !receipt.duplicate();
  }
}
