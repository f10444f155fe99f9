package dev.sheaf.proof.sim;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sheaf.proof.check.Check;
import dev.sheaf.proof.check.History;
import dev.sheaf.protocol.internal.enqueue.JobPatch;
import dev.sheaf.protocol.internal.enqueue.Policy;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.wire.Answer;
import dev.sheaf.protocol.internal.wire.Command;
import dev.sheaf.protocol.internal.wire.JobFilter;
import dev.sheaf.protocol.internal.wire.JobId;
import dev.sheaf.protocol.internal.wire.JobView;
import dev.sheaf.protocol.internal.wire.Status;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/**
 * The operator's patches. It works out by itself which jobs can take each, and holds their later
 * deliveries to it.
 */
final class Patcher {
  private static final Set<String> QUEUES = Set.of("a", "b", SimulatedCluster.DIRECT_QUEUE);

  /** Sends a command to a shard, and passes its answer on. */
  interface Line {
    void ask(int shard, Command command, Consumer<Answer> then);
  }

  int patched;

  private final SimulatedCluster cluster;
  private final Timeline time;
  private final History history;
  private final Line line;
  private final Map<JobId, String> queues = new HashMap<>();
  private final Map<JobId, Long> notBefore = new HashMap<>();
  private final Map<JobId, Integer> retryLimits = new HashMap<>();

  Patcher(SimulatedCluster cluster, History history, Line line) {
    this.cluster = cluster;
    this.time = cluster.time;
    this.history = history;
    this.line = line;
  }

  /** The jobs of other queues are there for checks that count on where they are. */
  void patchOne(JobId id) {
    line.ask(
        id.shard(),
        new Command.Get(id.serial()),
        answer -> {
          if (answer instanceof Answer.Found found
              && QUEUES.contains(found.job().policy().queue())) {
            JobPatch patch = somePatch();
            Set<JobId> only = Set.of(id);
            patch(
                id,
                new JobFilter(only, null, null, null),
                patch,
                new Command.Patch(id.serial(), patch));
          }
        });
  }

  /** A job that it moves still matches its filter. */
  void patchMany(JobId newest) {
    JobFilter filter =
        new JobFilter(
            null,
            QUEUES,
            Set.of(time.pick(List.of("list", "paced", "bisect", "unique", "held", "latest"))),
            null);
    JobPatch patch = somePatch();
    patch(newest, filter, patch, new Command.PatchAll(filter, patch, 0, newest.serial()));
  }

  /** A retry by hand ends any wait. */
  void retried(JobId id) {
    notBefore.remove(id);
  }

  void delivered(JobView job) {
    Policy policy = job.policy();
    Check.PATCH.require(
        policy.pending() == null
            && policy.queue().equals(queues.getOrDefault(job.id(), policy.queue()))
            && policy.effectiveRetryLimit()
                == retryLimits.getOrDefault(job.id(), policy.effectiveRetryLimit())
            && job.times().readyAt() >= notBefore.getOrDefault(job.id(), 0L),
        "job %s left as %s at %s, against its patch",
        job.id(),
        policy,
        job.times());
    notBefore.remove(job.id());
  }

  /** Lists the matches up to the newest, and then sends the command. */
  private void patch(JobId newest, JobFilter filter, JobPatch patch, Command command) {
    List<JobView> listed = new ArrayList<>();
    line.ask(
        newest.shard(),
        new Command.ListJobs(filter, newest.serial(), true, 2_000, false),
        answer -> {
          // Lost offsets make the shard answer both commands again.
          listed.clear();
          listed.addAll(answer instanceof Answer.Page page ? page.jobs() : List.of());
        });
    line.ask(
        newest.shard(),
        command,
        answer -> {
          if (!(answer instanceof Answer.Conflict refused
              && refused.message().contains("failed"))) {
            List<JobView> able = listed.stream().filter(job -> canTake(job, patch)).toList();
            Check.PATCH.require(
                countIn(answer) == able.size(),
                "%s got %s, and %s could take it",
                command,
                answer,
                able);
            able.forEach(job -> took(job.id(), patch));
          }
        });
  }

  private static long countIn(Answer answer) {
    if (answer instanceof Answer.Tally tally) {
      return tally.count();
    }
    return answer instanceof Answer.Found ? 1 : 0;
  }

  private void took(JobId id, JobPatch patch) {
    patched++;
    history.patched(id.toString());
    if (patch.queue() != null) {
      queues.put(id, patch.queue());
    }
    if (patch.retryLimit() != null) {
      retryLimits.put(id, patch.retryLimit());
    }
    if (patch.readyAt() != null) {
      notBefore.put(id, patch.readyAt());
    } else if (patch.resets().contains(JobPatch.Reset.READY_AT)) {
      notBefore.remove(id);
    }
  }

  private static boolean canTake(JobView job, JobPatch patch) {
    Policy policy = job.policy();
    boolean moves = patch.queue() != null && !patch.queue().equals(policy.queue());
    boolean times =
        (patch.readyAt() != null && patch.readyAt() != job.times().readyAt())
            || patch.resets().contains(JobPatch.Reset.READY_AT);
    return job.status() != Status.COMPLETED
        && job.status() != Status.DEAD
        && !(policy.orderKey() != null && (moves || times))
        && !(policy.unique() != null && moves)
        && !(policy.large() != null && SimulatedCluster.DIRECT_QUEUE.equals(patch.queue()));
  }

  private JobPatch somePatch() {
    ObjectNode patch = Json.object();
    while (patch.isEmpty()) {
      if (time.chance(0.5)) {
        patch.put(
            "queue",
            time.chance(0.15) ? SimulatedCluster.DIRECT_QUEUE : time.pick(Workload.QUEUES));
      }
      if (time.chance(0.3)) {
        patch.put(
            "ready_at",
            time.chance(0.3) ? null : cluster.broker.clock() + time.between(-2_000, 8_000));
      }
      if (time.chance(0.3)) {
        patch.put("max_latency", time.chance(0.3) ? null : time.between(0, 20) + "s");
      }
      if (time.chance(0.2)) {
        patch.put("retry_limit", time.between(0, 3));
        patch
            .putObject("backoff")
            .put("base_ms", time.between(0, 2_000))
            .put("exponent", 0)
            .put("jitter_ms", 0);
      }
      if (time.chance(0.2)) {
        patch.putObject("retention").put("completed_ms", time.pick(List.of(0, 4_000)));
      }
    }
    return JobPatch.parse(patch);
  }
}
