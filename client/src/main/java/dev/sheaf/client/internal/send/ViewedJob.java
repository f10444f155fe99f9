package dev.sheaf.client.internal.send;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.client.BatchState;
import dev.sheaf.client.Job;
import dev.sheaf.client.JobStatus;
import dev.sheaf.client.Receipt;
import dev.sheaf.client.SheafException;
import dev.sheaf.client.WaitingFor;
import dev.sheaf.client.internal.bind.ApplicationJson;
import dev.sheaf.client.internal.bind.LongTextParser;
import dev.sheaf.client.internal.bind.PayloadJson;
import dev.sheaf.client.internal.chunk.JobLine;
import dev.sheaf.protocol.internal.enqueue.PayloadRef;
import dev.sheaf.protocol.internal.enqueue.UniqueRule;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.wire.Answer;
import dev.sheaf.protocol.internal.wire.JobId;
import dev.sheaf.protocol.internal.wire.JobJson;
import dev.sheaf.protocol.internal.wire.JobView;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Presents a {@link JobView}, as a shard sends it, through the public interfaces. */
public record ViewedJob(JobView view, boolean folded, boolean duplicate) implements Job, Receipt {
  private record ViewedBatch(String key, String when, String fold, boolean sealed)
      implements BatchState {}

  public static Job of(JobView view) {
    return new ViewedJob(view, false, false);
  }

  public static Receipt of(Answer.Accepted receipt) {
    return new ViewedJob(receipt.job(), receipt.folded(), receipt.duplicate());
  }

  @Override
  public String id() {
    return view.id().toString();
  }

  @Override
  public String type() {
    return view.policy().type();
  }

  @Override
  public String queue() {
    return view.policy().queue();
  }

  @Override
  public JobStatus status() {
    return JobStatus.valueOf(view.status().name());
  }

  @Override
  public int attempts() {
    return view.attempts();
  }

  @Override
  public int items() {
    return view.items();
  }

  @Override
  public Instant runAt() {
    return Instant.ofEpochMilli(view.times().runAt());
  }

  @Override
  public Instant readyAt() {
    return Instant.ofEpochMilli(view.times().readyAt());
  }

  @Override
  public Instant deadline() {
    return Instant.ofEpochMilli(view.times().deadline());
  }

  @Override
  public Optional<BatchState> batch() {
    return Optional.ofNullable(view.policy().batch())
        .map(
            rule ->
                new ViewedBatch(rule.key(), rule.form().when(), rule.form().fold(), view.sealed()));
  }

  @Override
  public Optional<String> orderKey() {
    return Optional.ofNullable(view.policy().orderKey());
  }

  @Override
  public Optional<String> uniqueKey() {
    return Optional.ofNullable(view.policy().unique()).map(UniqueRule::key);
  }

  @Override
  public Optional<String> tenant() {
    return Optional.ofNullable(view.policy().tenant());
  }

  @Override
  public Optional<WaitingFor> waitingFor() {
    return Optional.ofNullable(view.waitingFor()).map(reason -> WaitingFor.valueOf(reason.name()));
  }

  @Override
  public Optional<String> parentId() {
    return Optional.ofNullable(view.parent()).map(JobId::toString);
  }

  @Override
  public List<String> reasons() {
    return view.reasons();
  }

  @Override
  public List<String> traceparents() {
    return view.traces().texts();
  }

  @Override
  public JsonNode payload() {
    PayloadRef large = view.policy().large();
    if (large != null) {
      throw new SheafException(
          ("the payload of job %s, of %d bytes, was not fetched; SheafClient.job fetches it,"
                  + " unless its chunks are missing or damaged")
              .formatted(id(), large.bytes()));
    }
    byte[] json = requireNonNull(view.payload(), "a receipt has no payload");
    return JobLine.isLarge(view) ? LongTextParser.tree(json) : Json.read(json);
  }

  @Override
  public <P> P payload(Class<P> type) {
    return payloadOf(this, ApplicationJson.current(), type);
  }

  /** Binds any job's payload; a large one with no tree in between. */
  public static <P> P payloadOf(Job job, PayloadJson mapper, Class<P> type) {
    if (job instanceof ViewedJob own && own.view.payload() != null && JobLine.isLarge(own.view)) {
      return mapper.readLarge(own.view.payload(), type);
    }
    return mapper.read(job.payload(), type);
  }

  @Override
  public String toJson() {
    return Json.text(
        view.payload() == null
            ? JobJson.receipt(new Answer.Accepted(view, folded, duplicate))
            : JobJson.job(view));
  }

  @Override
  public String toString() {
    return "job " + id() + " (" + type() + ", " + status().label() + ", " + items() + " items)";
  }
}
