package dev.sheaf.client;

import static java.util.Objects.requireNonNull;

import dev.sheaf.client.internal.query.JobQueries;
import dev.sheaf.client.internal.query.ScanWatcher;
import dev.sheaf.client.internal.query.SearchCursor;
import dev.sheaf.client.internal.query.SearchStep;
import dev.sheaf.client.internal.send.Channel;
import dev.sheaf.client.internal.send.ViewedJob;
import dev.sheaf.protocol.internal.wire.Criteria;
import dev.sheaf.protocol.internal.wire.JobFilter;
import dev.sheaf.protocol.internal.wire.Status;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The jobs that match all of some filters, from {@link SheafClient#jobs}. Immutable; each filter
 * returns a copy, and replaces an earlier one of its kind.
 *
 * <pre>{@code
 * client.jobs().queue("push").contains("d123").edit(JobEdit.create().queue("urgent"));
 * }</pre>
 *
 * <p>Reading or changing the matches looks at every job, in slices between the service's other
 * work. Interrupting the caller stops that. A mistake in a filter throws {@link SheafException}
 * then, and changes nothing. A change that fails in any other way may have reached some jobs.
 */
public final class JobSelection {
  private static final int STEP_JOBS = 1_000;

  private final JobQueries queries;
  private final JobFilter lists;

  /** By their names in HTTP. */
  private final Map<String, String> criteria;

  JobSelection(JobQueries queries, JobFilter lists, Map<String, String> criteria) {
    this.queries = queries;
    this.lists = lists;
    this.criteria = criteria;
  }

  /** In any of these queues. With none, nothing matches. */
  public JobSelection queue(String... names) {
    return with(new JobFilter(null, Set.copyOf(List.of(names)), lists.types(), lists.statuses()));
  }

  /** Of any of these types. With none, nothing matches. */
  public JobSelection type(String... names) {
    return with(new JobFilter(null, lists.queues(), Set.copyOf(List.of(names)), lists.statuses()));
  }

  /** With any of these statuses. With none, nothing matches. */
  public JobSelection status(JobStatus... statuses) {
    return with(
        lists.withStatuses(
            Stream.of(statuses)
                .map(status -> Status.valueOf(status.name()))
                .collect(Collectors.toSet())));
  }

  /** With exactly this string or number anywhere in the payload. Large payloads never match. */
  public JobSelection contains(String value) {
    return with("contains", value);
  }

  /**
   * With a payload of which this jq expression is true. An error, or a large payload, is no match.
   */
  public JobSelection filter(String jq) {
    return with("filter", jq);
  }

  /** With this as the id, a key, the tenant, or a value that the payload {@link #contains}. */
  public JobSelection search(String text) {
    return with("search", text);
  }

  public JobSelection tenant(String name) {
    return with("tenant", name);
  }

  /** The key as {@link BatchState#key} shows it. */
  public JobSelection batchKey(String key) {
    return with("batch_key", key);
  }

  public JobSelection orderKey(String key) {
    return with("order_key", key);
  }

  /** The key as {@link JobInfo#uniqueKey} shows it. */
  public JobSelection uniqueKey(String key) {
    return with("unique_key", key);
  }

  /** Ready from one time to another, inclusive. One of them may be null, for no bound. */
  public JobSelection readyAt(@Nullable Instant from, @Nullable Instant to) {
    return with("ready_at", bound(from) + ".." + bound(to));
  }

  /** With so many failed runs, inclusive. */
  public JobSelection attempts(int least, int most) {
    return with("attempts", least + ".." + most);
  }

  /**
   * The matches as they are found, in no order. Each job that matches all the while comes exactly
   * once. The search goes only as far as the stream is read. A large payload is not fetched.
   */
  public Stream<Job> stream() {
    return Stream.<@Nullable SearchStep>iterate(
            step(null),
            Objects::nonNull,
            last -> requireNonNull(last).cursor().isFinished() ? null : step(last.cursor()))
        .flatMap(step -> requireNonNull(step).jobs().stream())
        .map(ViewedJob::of);
  }

  public long count() {
    return sweep(JobQueries::count);
  }

  /**
   * Returns how many jobs took the edit. Those that {@link SheafClient#edit} refuses are skipped.
   */
  public long edit(JobEdit edit) {
    return sweep((watched, filter) -> watched.patchAll(filter, edit.patch()));
  }

  /**
   * Returns how many jobs were retried. Those that {@link SheafClient#retry} refuses are skipped.
   */
  public long retry() {
    return sweep(JobQueries::retryAll);
  }

  /** Returns how many jobs were deleted. With no filter, that is all of them. */
  public long delete() {
    return sweep(JobQueries::deleteAll);
  }

  private SearchStep step(@Nullable SearchCursor from) {
    return Channel.ask(() -> queries.search(jobFilter(), from, STEP_JOBS, true));
  }

  private long sweep(BiFunction<JobQueries, JobFilter, CompletableFuture<Long>> sweep) {
    AtomicBoolean left = new AtomicBoolean();
    ScanWatcher caller =
        new ScanWatcher() {
          @Override
          public boolean isCancelled() {
            return left.get();
          }
        };
    try {
      return Channel.ask(() -> sweep.apply(queries.watchedBy(caller), jobFilter()));
    } finally {
      left.set(true);
    }
  }

  private JobFilter jobFilter() {
    return lists.with(Criteria.parse(criteria::get));
  }

  private JobSelection with(JobFilter others) {
    return new JobSelection(queries, others, criteria);
  }

  private JobSelection with(String name, String value) {
    Map<String, String> more = new HashMap<>(criteria);
    more.put(name, requireNonNull(value, name));
    return new JobSelection(queries, lists, more);
  }

  private static String bound(@Nullable Instant time) {
    return time == null ? "" : Long.toString(time.toEpochMilli());
  }
}
