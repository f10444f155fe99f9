package dev.sheaf.protocol.internal.wire;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.sheaf.protocol.internal.enqueue.Policy;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Which jobs a command is about. A null set matches every job; an empty one matches none.
 *
 * @param criteria needed, since a shard that ignored them would delete too much
 */
public record JobFilter(
    @Nullable Set<JobId> ids,
    @Nullable Set<String> queues,
    @Nullable Set<String> types,
    @Nullable Set<Status> statuses,
    @JsonProperty("!criteria") @Nullable Criteria criteria) {
  public static final JobFilter ALL = new JobFilter(null, null, null, null);

  public JobFilter {
    criteria = Criteria.NONE.equals(criteria) ? null : criteria;
  }

  public JobFilter(
      @Nullable Set<JobId> ids,
      @Nullable Set<String> queues,
      @Nullable Set<String> types,
      @Nullable Set<Status> statuses) {
    this(ids, queues, types, statuses, null);
  }

  public JobFilter with(Criteria others) {
    return new JobFilter(ids, queues, types, statuses, others);
  }

  public JobFilter withStatuses(Set<Status> others) {
    return new JobFilter(ids, queues, types, others, criteria);
  }

  /** Leaves the criteria aside. */
  public boolean matches(JobId id, Policy policy, Status status) {
    return allows(ids, id) && allows(types, policy.type()) && allows(policy.queue(), status);
  }

  public boolean allows(String queue, Status status) {
    return allows(queues, queue) && allows(statuses, status);
  }

  private static <T> boolean allows(@Nullable Set<T> allowed, T value) {
    return allowed == null || allowed.contains(value);
  }
}
