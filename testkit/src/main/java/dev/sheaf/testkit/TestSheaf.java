package dev.sheaf.testkit;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.client.BatchKind;
import dev.sheaf.client.Job;
import dev.sheaf.client.JobKind;
import dev.sheaf.client.SheafClient;
import dev.sheaf.client.Tracing;
import dev.sheaf.client.internal.chunk.BrokenPayloadException;
import dev.sheaf.client.internal.libraries.LeastVersions;
import dev.sheaf.client.internal.send.Channel;
import dev.sheaf.client.internal.send.ViewedJob;
import dev.sheaf.engine.internal.memory.MemoryCluster;
import dev.sheaf.engine.internal.stage.Events;
import dev.sheaf.protocol.internal.config.ConfigDocument;
import dev.sheaf.protocol.internal.config.ConfigFault;
import dev.sheaf.protocol.internal.config.Configuration;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.wire.Answer;
import dev.sheaf.protocol.internal.wire.Command;
import dev.sheaf.protocol.internal.wire.JobFilter;
import dev.sheaf.protocol.internal.wire.JobView;
import dev.sheaf.protocol.internal.wire.Mail;
import dev.sheaf.protocol.internal.wire.Outcome;
import dev.sheaf.protocol.internal.wire.Topics;
import dev.sheaf.testkit.internal.memory.MemoryChannel;
import dev.sheaf.worker.Batch;
import dev.sheaf.worker.Handler;
import dev.sheaf.worker.Work;
import dev.sheaf.worker.internal.handle.HandlerTable;
import dev.sheaf.worker.internal.handle.JobRunner;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Sheaf for unit tests: the service's own validation, folding, ordering and retry logic, in memory.
 * Nothing runs until you say so, and time stands still until you move it.
 *
 * <pre>{@code
 * TestSheaf sheaf = TestSheaf.create().handle(PUSH, batch -> sent.add(batch.values()));
 * new Notifier(sheaf.client()).notify("a", "b");
 * sheaf.runReady();
 * sheaf.advance(Duration.ofMinutes(1));
 * }</pre>
 *
 * <p>Handlers run on the calling thread, one at a time, with no timeout.
 */
public final class TestSheaf {
  private static final Instant START = Instant.parse("2030-01-01T00:00:00Z");
  private static final int SHARDS = 4;
  private static final int MAX_RUNS = 100_000;

  /** Also the lock over itself, {@link #records} and {@link #running}. */
  private final MemoryCluster cluster;

  private final Instant start;
  private final MemoryChannel channel;
  private final SheafClient client;
  private final HandlerTable handlers = new HandlerTable();
  private final Map<String, List<JsonNode>> records = new HashMap<>();
  private final List<Mail.Leased> running = new ArrayList<>();

  /** Empty for those of the handlers. */
  private List<String> queues = List.of();

  private TestSheaf(Instant start, Set<String> directQueues) {
    this.start = start;
    cluster = new MemoryCluster(SHARDS, directQueues, Events.IGNORED, start.toEpochMilli());
    channel = new MemoryChannel(cluster);
    client = channel.client();
  }

  /** Its clock starts at the beginning of 2030, UTC. */
  public static TestSheaf create() {
    return create(START);
  }

  /** With a clock that starts at {@code start}, after 1973, and with these queues direct. */
  public static TestSheaf create(Instant start, String... directQueues) {
    LeastVersions.check();
    if (start.isBefore(Instant.parse("1974-01-01T00:00:00Z"))
        || start.isAfter(Instant.parse("2200-01-01T00:00:00Z"))) {
      throw new IllegalArgumentException(
          "the clock must start between 1974 and 2200, not at " + start);
    }

    return new TestSheaf(start, Set.copyOf(List.of(directQueues)));
  }

  /**
   * Replaces the whole configuration with this YAML or JSON, at any time. Defaults hold for later
   * enqueues, and limits at once, by the test's clock.
   *
   * @throws IllegalArgumentException with the line and the cause of a mistake; nothing changes then
   */
  public TestSheaf configure(String yamlOrJson) {
    return configure("", yamlOrJson.getBytes(StandardCharsets.UTF_8));
  }

  /** Like {@link #configure(String)}, with a file that {@code sheaf config apply} takes. */
  public TestSheaf configure(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      return configure(file + ": ", in.readNBytes(ConfigDocument.DOCUMENT_BYTES + 1));
    } catch (IOException e) {
      throw new UncheckedIOException("cannot read the configuration " + file, e);
    }
  }

  /**
   * The queues to run jobs from, as on a worker. The default is the queues of the handled kinds, or
   * all queues with {@link #handleOthers}. Name here a queue that only the configuration names.
   */
  public TestSheaf queues(String first, String... more) {
    queues = Stream.concat(Stream.of(first), Stream.of(more)).toList();
    return this;
  }

  /** The OpenTelemetry of the client and the handlers. The default is {@link Tracing#global}. */
  public TestSheaf tracing(Tracing tracing) {
    channel.tracing(tracing);
    return this;
  }

  /** The client to hand to the code under test. Its futures are complete when it returns them. */
  public SheafClient client() {
    return client;
  }

  /** The clock that {@link #advance} moves, for the code under test. */
  public InstantSource clock() {
    return () -> Instant.ofEpochMilli(channel.now());
  }

  public <P> TestSheaf handle(JobKind<P> kind, Handler<Work<P>> handler) {
    handlers.add(kind, handler);
    return this;
  }

  public <P, I> TestSheaf handle(BatchKind<P, I> kind, Handler<Batch<P, I>> handler) {
    handlers.add(kind, handler);
    return this;
  }

  /** Handles every type that has no handler of its own, in all queues. */
  public TestSheaf handleOthers(Handler<Work<JsonNode>> handler) {
    handlers.addForOthers(handler);
    return this;
  }

  /**
   * Runs the job that a worker would get next, heeding deadlines, limits and tenants' turns. An
   * exception from the handler is the job's failure, as in a worker; an {@link AssertionError} is
   * also thrown on.
   *
   * @return the job as it was delivered, or empty if none was ready
   */
  public Optional<Job> runNext() {
    if (handlers.isEmpty()) {
      throw new IllegalStateException("there is no handler; call handle() first");
    }
    Mail.Leased leased;
    synchronized (cluster) {
      leased = cluster.lease(queues.isEmpty() ? handlers.queues() : queues);
      if (leased == null) {
        return Optional.empty();
      }
      running.add(leased);
    }
    List<AssertionError> failed = new ArrayList<>();
    JobRunner runner =
        handlers.snapshot(
            channel.tracing(),
            Topics.DEFAULT_POOL,
            thrown -> {
              if (thrown instanceof AssertionError assertion) {
                failed.add(assertion);
              }
            });
    JobView job = leased.job();
    Outcome outcome;
    try {
      job = Channel.await(channel.withPayload(job));
      outcome = runner.outcomeOf(job);
    } catch (BrokenPayloadException e) {
      outcome = e.outcome();
    }
    synchronized (cluster) {
      running.remove(leased);
      cluster.report(leased, outcome);
    }
    if (!failed.isEmpty()) {
      throw failed.get(0);
    }
    return Optional.of(ViewedJob.of(job));
  }

  /**
   * Runs jobs until none is ready, those that handlers enqueue included.
   *
   * @return the jobs as they were delivered, in order
   * @throws IllegalStateException after 100,000 runs, which suggests a job that never ends
   */
  public List<Job> runReady() {
    List<Job> ran = new ArrayList<>();
    for (Optional<Job> job = runNext(); job.isPresent(); job = runNext()) {
      ran.add(job.get());
      if (ran.size() == MAX_RUNS) {
        throw new IllegalStateException(
            MAX_RUNS + " runs have not emptied the queues; the last was " + job.get());
      }
    }
    return ran;
  }

  /** Moves the clock. Jobs become ready, or are purged, as their time comes; none is run. */
  public void advance(Duration time) {
    if (time.isNegative()) {
      throw new IllegalArgumentException("the clock cannot go back");
    }
    synchronized (cluster) {
      cluster.advance(time.toMillis(), running);
    }
  }

  /**
   * Forgets all jobs, keys, records and the configuration, and puts the clock back to its start.
   * The handlers, the queues and the client stay, so that several tests can share them.
   */
  public void reset() {
    synchronized (cluster) {
      cluster.reset(start.toEpochMilli());
      records.clear();
    }
  }

  /** Every job that can be read now, oldest first. */
  public List<Job> jobs() {
    List<JobView> all = new ArrayList<>();
    for (int shard = 0; shard < SHARDS; shard++) {
      for (long from = 0; from != Answer.FINISHED; ) {
        Answer.Page page =
            (Answer.Page)
                channel
                    .call(shard, new Command.ListJobs(JobFilter.ALL, from, false, 1_000, true))
                    .join();
        all.addAll(page.jobs());
        from = page.next();
      }
    }
    return all.stream()
        .sorted(Comparator.comparing(JobView::id))
        .map(job -> channel.withPayload(job).exceptionally(broken -> job).join())
        .map(ViewedJob::of)
        .toList();
  }

  /** The records written to the dead topic so far. */
  public List<JsonNode> dead() {
    return read(cluster.layout().topics().dead());
  }

  /** The records written to the rejected topic so far. */
  public List<JsonNode> rejected() {
    return read(cluster.layout().topics().rejected());
  }

  /** The records written to a direct queue's topic so far. */
  public List<JsonNode> direct(String queue) {
    return read(cluster.layout().topics().direct(queue));
  }

  private TestSheaf configure(String source, byte[] document) {
    Configuration configuration;
    try {
      configuration = Configuration.of(ConfigDocument.parse(document));
    } catch (ConfigFault fault) {
      throw new IllegalArgumentException(source + fault.getMessage(), fault);
    }
    for (String queue : cluster.layout().directQueues()) {
      if (configuration.queues().containsKey(queue)) {
        throw new IllegalArgumentException(
            source + "queue " + Json.quote(queue) + " is direct, and takes no limits");
      }
    }
    synchronized (cluster) {
      cluster.configure(configuration);
    }
    return this;
  }

  private List<JsonNode> read(String topic) {
    synchronized (cluster) {
      List<JsonNode> all = records.computeIfAbsent(topic, unused -> new ArrayList<>());
      cluster.drain(topic).forEach(record -> all.add(Json.read(record)));
      return List.copyOf(all);
    }
  }
}
