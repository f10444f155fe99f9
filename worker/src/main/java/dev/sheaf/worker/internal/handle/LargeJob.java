package dev.sheaf.worker.internal.handle;
import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.client.BatchState;
import dev.sheaf.client.JobStatus;
import dev.sheaf.client.internal.bind.Binding;
import dev.sheaf.client.internal.send.ViewedJob;
import dev.sheaf.protocol.internal.wire.JobView;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import static java.util.Objects.requireNonNull;

import dev.sheaf.client.Job;
/** A job as its handler sees it, whose payload is large enough to need a {@link LongTextParser}. */
final class LargeJob implements Job {
  private final Job job;
  private final byte[] json;

  LargeJob(JobView view) {
    this.job = ViewedJob.of(view);
    this.json = requireNonNull(view.payload());
  }

  @Override
  public JsonNode payload() {
    return LongTextParser.tree(json);
  }

  @Override
  public <P> P payload(Class<P> type) {
    return Binding.read(Binding.DEFAULT_MAPPER, payload(), type);
  }

  @Override
  public String id() {
    return job.id();
  }

  @Override
  public String type() {
    return job.type();
  }

  @Override
  public String queue() {
    return job.queue();
  }

  @Override
  public JobStatus status() {
    return job.status();
  }

  @Override
  public int attempts() {
    return job.attempts();
  }

  @Override
  public int items() {
    return job.items();
  }

  @Override
  public Instant runAt() {
    return job.runAt();
  }

  @Override
  public Instant readyAt() {
    return job.readyAt();
  }

  @Override
  public Instant deadline() {
    return job.deadline();
  }

  @Override
  public Optional<BatchState> batch() {
    return job.batch();
  }

  @Override
  public Optional<String> orderKey() {
    return job.orderKey();
  }

  @Override
  public Optional<String> uniqueKey() {
    return job.uniqueKey();
  }

  @Override
  public Optional<String> parentId() {
    return job.parentId();
  }

  @Override
  public String toJson() {
    return job.toJson();
  }

  @Override
  public List<String> reasons() {
    return job.reasons();
  }

  @Override
  public String toString() {
    return job.toString();
  }
}
