package dev.sheaf.engine.internal.shard;

import dev.sheaf.engine.internal.fold.jq.JqBudget;
import dev.sheaf.engine.internal.fold.jq.JqFilter;
import dev.sheaf.engine.internal.shard.state.QueueState;
import dev.sheaf.engine.internal.shard.state.StoredJob;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.wire.Answer;
import dev.sheaf.protocol.internal.wire.Criteria;
import dev.sheaf.protocol.internal.wire.JobFilter;
import dev.sheaf.protocol.internal.wire.JobId;
import dev.sheaf.protocol.internal.wire.Scanned;
import dev.sheaf.protocol.internal.wire.Status;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One slice of a walk through a shard's jobs, which finds those that match a filter. */
final class JobScan {
  final Slice slice = Slice.ofCommand();

  private final ShardContext shard;
  private final JobFilter filter;
  private final Criteria criteria;
  private final @Nullable Needle contained;
  private final @Nullable Needle sought;
  private final @Nullable JobId soughtId;
  private final @Nullable JqFilter jq;

  private long next = Answer.FINISHED;
  private long jobs;
  private long matched;
  private long large;
  private long failed;

  /** Throws {@link Refusal} if the filter's jq does not compile. */
  JobScan(ShardContext shard, JobFilter filter) {
    this.shard = shard;
    this.filter = filter;
    criteria = Objects.requireNonNullElse(filter.criteria(), Criteria.NONE);
    contained = criteria.contains() == null ? null : new Needle(criteria.contains());
    sought = criteria.search() == null ? null : new Needle(criteria.search());
    soughtId = criteria.search() == null ? null : JobId.parse(criteria.search());
    jq = criteria.jq() == null ? null : JqFilter.compile(criteria.jq());
  }

  /**
   * Offers each match to {@code taker}, which must not change the store, until it declines one or
   * the slice is spent. Returns the first serial not taken or not reached.
   */
  long run(long low, long high, boolean descending, Predicate<StoredJob> taker) {
    if (filter.ids() != null) {
      TreeSet<JobId> ids = new TreeSet<>(filter.ids());
      for (JobId id : descending ? ids.descendingSet() : ids) {
        StoredJob job =
            id.shard() == shard.number && id.serial() >= low && id.serial() <= high
                ? shard.jobs.find(id.serial())
                : null;
        if (job != null && !visit(job, taker)) {
          break;
        }
      }
    } else if (countByQueueAndStatus() > 0) {
      shard.jobs.scan(low, high, descending, job -> visit(job, taker));
    }
    return next;
  }

  Scanned scanned() {
    return new Scanned(jobs, matched, large, failed);
  }

  /** How many jobs would match if the filter had only its queues and statuses. Reads no job. */
  long countByQueueAndStatus() {
    long count = 0;
    for (QueueState queue : shard.queues.all()) {
      for (Status status : Status.values()) {
        count += filter.allows(queue.name, status) ? queue.jobs(status) : 0;
      }
    }
    return count;
  }

  private boolean visit(StoredJob job, Predicate<StoredJob> taker) {
    boolean hasRoom = slice.hasRoom();
    boolean matches = hasRoom && !job.deleted && matches(job);
    if (!hasRoom || (matches && !taker.test(job))) {
      next = job.serial;
      return false;
    }
    slice.glance(job);
    jobs++;
    matched += matches ? 1 : 0;
    return true;
  }

  /** The cheapest tests come first. */
  private boolean matches(StoredJob job) {
    JobId id = shard.id(job);
    if (!filter.matches(id, job.policy, job.status)
        || !criteria.allow(job.policy, job.readyAt, job.attempts)) {
      return false;
    }
    Needle item =
        sought == null || id.equals(soughtId) || job.policy.keys().contains(criteria.search())
            ? null
            : sought;
    if (item == null && contained == null && jq == null) {
      return true;
    }
    if (job.policy.large() != null) {
      large++;
      return false;
    }
    return isIn(job, item) && isIn(job, contained) && isTrueOf(job);
  }

  private boolean isIn(StoredJob job, @Nullable Needle needle) {
    if (needle == null) {
      return true;
    }
    byte[] log = shard.payloads.log(job);
    slice.read(log.length);
    return needle.mayBeIn(log) && needle.isIn(json(job));
  }

  private boolean isTrueOf(StoredJob job) {
    if (jq == null) {
      return true;
    }
    JqBudget budget = new JqBudget(JqBudget.STEPS_PER_RUN);
    Optional<Boolean> verdict = jq.test(Json.read(json(job)), budget);
    slice.ranJq(JqBudget.STEPS_PER_RUN - budget.remaining(), verdict.isEmpty());
    failed += verdict.isEmpty() ? 1 : 0;
    return verdict.orElse(false);
  }

  private byte[] json(StoredJob job) {
    slice.parse(job);
    return shard.payloads.json(job);
  }
}
