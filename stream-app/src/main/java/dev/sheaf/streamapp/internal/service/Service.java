package dev.sheaf.streamapp.internal.service;

import dev.sheaf.client.SheafException;
import dev.sheaf.client.UnavailableException;
import dev.sheaf.client.internal.kafka.KafkaClients;
import dev.sheaf.client.internal.send.Channel;
import dev.sheaf.protocol.internal.enqueue.Durations;
import dev.sheaf.protocol.internal.wire.Topics;
import dev.sheaf.streamapp.internal.chunks.SweepTimes;
import dev.sheaf.streamapp.internal.metrics.EventMeters;
import dev.sheaf.streamapp.internal.metrics.StateGauges;
import dev.sheaf.streamapp.internal.metrics.StreamsMeters;
import dev.sheaf.streamapp.internal.source.Sources;
import dev.sheaf.streamapp.internal.topics.BacklogTrimmer;
import dev.sheaf.streamapp.internal.topics.ConfigCopy;
import dev.sheaf.streamapp.internal.topics.Destinations;
import dev.sheaf.streamapp.internal.topics.Durability;
import dev.sheaf.streamapp.internal.topics.FoldProgress;
import dev.sheaf.streamapp.internal.topics.Offsets;
import dev.sheaf.streamapp.internal.topics.OptionalTopic;
import dev.sheaf.streamapp.internal.topics.SmallCluster;
import dev.sheaf.streamapp.internal.topics.TopicPlan;
import dev.sheaf.streamapp.internal.topics.TopicSetup;
import dev.sheaf.streamapp.internal.topology.RocksLibrary;
import dev.sheaf.streamapp.internal.topology.SheafTopology;
import dev.sheaf.streamapp.internal.topology.StreamsClients;
import dev.sheaf.streamapp.internal.topology.StreamsSettings;
import dev.sheaf.streamapp.internal.topology.Tasks;
import dev.sheaf.streamapp.internal.valve.OfferTail;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.system.DiskSpaceMetrics;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.streams.CloseOptions;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.errors.StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One instance of the service: it checks the topics, runs Kafka Streams and the background chores,
 * and says whether it is ready. Streams spreads the tasks over the instances of a namespace.
 */
public final class Service implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Service.class);

  /** With no progress, or no word from Kafka, for this long, the instance is not ready. */
  private static final Duration STUCK = Duration.ofSeconds(8);

  private final KafkaClients kafka;
  private final Admin admin;
  private final Destinations destinations;
  private final Tasks tasks = new Tasks();
  private final KafkaStreams streams;
  private final Chores chores = new Chores();
  private final CompletableFuture<Void> ended = new CompletableFuture<>();
  private final StateGauges gauges;
  private final StreamsMeters streamsMeters;
  private final BacklogTrimmer backlog;
  private final StateDisk disk;
  private final StandbyLag standbys;
  private final AbandonedTransactions abandoned;
  private final EventMeters events;
  private final OfferTail offers;
  private final SweepTimes times = SweepTimes.ofThisProcess();
  private final FoldProgress progress;
  private final ChunkChores chunks;
  private final OptionalTopic configTopic;
  private final ConfigCopy configCopy;
  private final OptionalTopic sourcesTopic;
  private final Sources sources;

  /** {@code patient} waits long for a slow broker, at the start. The chores use {@code admin}. */
  private Service(
      ServiceSettings settings,
      KafkaClients kafka,
      Admin patient,
      Admin admin,
      MeterRegistry meters) {
    this.kafka = kafka;
    this.admin = admin;
    disk = new StateDisk(settings.stateDir());
    TopicSetup setup = new TopicSetup(kafka, patient);
    TopicPlan plan = new TopicPlan(setup.layout(settings.shards(), settings.directQueues()));
    List<String> problems = setup.check(plan, settings.createTopics());
    if (!problems.isEmpty()) {
      throw new SheafException(
          problems.get(0)
              + (problems.size() == 1
                  ? ""
                  : " (sheaf topics check lists " + (problems.size() - 1) + " more)"));
    }
    SmallCluster.obstacles(kafka, patient).forEach(obstacle -> LOG.warn("{}", obstacle));
    Durability.weaknesses(setup, plan).forEach(weakness -> LOG.warn("{}", weakness));
    destinations = new Destinations(kafka, setup, admin, plan, settings.createTopics());
    Path stateDir = stateDir(disk, setup, kafka.topics());
    gauges = new StateGauges(meters, plan.layout().shards());
    streamsMeters = new StreamsMeters(meters);
    backlog = new BacklogTrimmer(kafka, admin, meters);
    abandoned = new AbandonedTransactions(kafka, admin);
    Offsets offsets = new Offsets(kafka, admin);
    progress = new FoldProgress(offsets, times.progressSlack());
    chunks = new ChunkChores(destinations.chunks(), offsets, progress, times, meters);
    events = new EventMeters(meters);
    new DiskSpaceMetrics(settings.stateDir().toFile()).bindTo(meters);
    configTopic =
        new OptionalTopic(
            setup,
            new TopicSetup(kafka, admin),
            OptionalTopic.Feature.CONFIGURATION,
            plan,
            settings.createTopics());
    sourcesTopic =
        new OptionalTopic(
            setup,
            new TopicSetup(kafka, admin),
            OptionalTopic.Feature.SOURCES,
            plan,
            settings.createTopics());
    configCopy = new ConfigCopy(kafka, configTopic::readableId);
    configCopy.showIn(meters);
    offers = new OfferTail(kafka);
    sources =
        new Sources(
            offsets,
            settings.sources(),
            configCopy,
            sourcesTopic,
            offers,
            plan.layout().shards(),
            events.sources());
    try {
      StreamsConfig config =
          new StreamsConfig(
              StreamsSettings.of(kafka, stateDir, settings.threads(), settings.standbyReplicas()));
      streams =
          new KafkaStreams(
              SheafTopology.build(plan.layout(), destinations, progress, configCopy, tasks, events),
              config,
              new StreamsClients(offers::isAnyShardBehind));
      standbys =
          new StandbyLag(streams, config.getLong(StreamsConfig.ACCEPTABLE_RECOVERY_LAG_CONFIG));
    } catch (KafkaException e) {
      offers.close();
      configCopy.close();
      throw startFailure(e, disk, kafka);
    }
  }

  /**
   * Returns once the topics exist. Throws {@link SheafException} with the cause: within seconds,
   * unless a broker is there and slow.
   */
  public static Service start(ServiceSettings settings, MeterRegistry meters) {
    KafkaClients kafka = new KafkaClients(settings.connection());
    new StateDisk(settings.stateDir()).check();
    RocksLibrary.load();
    Service service = prepare(settings, kafka, meters);
    try {
      service.run();
      return service;
    } catch (KafkaException e) {
      service.close();
      throw startFailure(e, service.disk, kafka);
    }
  }

  private static Service prepare(
      ServiceSettings settings, KafkaClients kafka, MeterRegistry meters) {
    Admin patient = kafka.patientAdmin();
    try {
      Admin admin = kafka.admin();
      try {
        return new Service(settings, kafka, patient, admin, meters);
      } catch (RuntimeException e) {
        admin.close(Duration.ZERO);
        throw e;
      }
    } finally {
      patient.close(Duration.ZERO);
    }
  }

  /** Whether it has its share of the tasks, they make progress, and Kafka answers. */
  public boolean isReady() {
    return whyNotReady().isEmpty();
  }

  public Optional<String> whyNotReady() {
    String lately = " for " + STUCK.toSeconds() + " seconds or more";
    if (destinations.silence().compareTo(STUCK) >= 0) {
      return Optional.of("Kafka has not answered this instance" + lately);
    }
    if (streams.state() != KafkaStreams.State.RUNNING || tasks.isAnyStarting()) {
      return Optional.of("this instance is starting, rebalancing or stopping");
    }
    return tasks.longestPause().compareTo(STUCK) >= 0
        ? Optional.of("a stream thread of this instance has made no progress" + lately)
        : Optional.empty();
  }

  /** Empty if it is ready, and could take over at once each shard that it is a standby for. */
  public Optional<String> whyNotCaughtUp() {
    return whyNotReady().or(standbys::whyNotCaughtUp);
  }

  public void awaitReady(Duration limit) {
    long deadline = System.nanoTime() + limit.toNanos();
    while (!isReady()) {
      if (ended.isDone()) {
        join();
        throw new SheafException("the service was stopped before it was ready");
      }
      if (System.nanoTime() - deadline > 0 || Thread.currentThread().isInterrupted()) {
        throw new UnavailableException(
            "the service was not ready within " + Durations.format(limit.toMillis()), null);
      }
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(20));
    }
  }

  /** Waits until the instance is closed. Throws {@link SheafException} if it could not go on. */
  public void join() {
    Channel.await(ended);
  }

  /** Leaves the group, so that the other instances, or a restart, take over at once. */
  @Override
  public void close() {
    chores.close();
    sources.close();
    streams.close(
        CloseOptions.timeout(Duration.ofSeconds(20))
            .withGroupMembershipOperation(CloseOptions.GroupMembershipOperation.LEAVE_GROUP));
    offers.close();
    configCopy.close();
    admin.close(Duration.ZERO);
    ended.complete(null);
  }

  private void run() {
    streams.setGlobalStateRestoreListener(streamsMeters);
    streams.setUncaughtExceptionHandler(this::threadDied);
    streams.setStateListener(
        (state, before) -> {
          standbys.stateChanged();
          if (state == KafkaStreams.State.REBALANCING) {
            streamsMeters.rebalancing();
            abandoned.rebalancing();
          } else if (state == KafkaStreams.State.ERROR) {
            ended.completeExceptionally(
                new SheafException("the service has stopped after an error in Kafka Streams"));
          }
        });
    // Before a router counts for a source.
    sources.follow();
    streams.start();
    chores.every(Duration.ofMillis(100), "look at the pools' topics", destinations::refresh);
    chores.every(
        Duration.ofMillis(300), "abort the transactions of dead instances", abandoned::abort);
    chores.every(Duration.ofMillis(500), "look at the configuration's topic", configTopic::refresh);
    chores.every(ConfigCopy.REFRESH_EVERY, "read the configuration", configCopy::refresh);
    chores.every(Duration.ofSeconds(2), "look at the sources' topic", sourcesTopic::refresh);
    chores.every(Duration.ofMillis(100), "start the sources", sources::follow);
    chores.every(Duration.ofMillis(250), "report on the sources", sources::report);
    chores.every(
        Duration.ofSeconds(5),
        "measure the sources",
        () -> sources.measure(tasks.dispatcher(STUCK).isPresent()));
    chores.every(
        Duration.ofSeconds(3),
        "measure the intake lag",
        () -> gauges.showIntakeLag(() -> tasks.hasDispatcher() ? backlog.lag() : 0));
    chores.every(
        Duration.ofMinutes(1),
        "trim the input topics",
        () -> tasks.dispatcher(STUCK).ifPresent(dispatcherIsHere -> backlog.trim()));
    chores.every(times.progressEvery(), "see how far enqueues are folded", progress::advance);
    chunks.start(chores, () -> tasks.dispatcher(STUCK).isPresent());
    chores.every(
        Duration.ofMillis(500),
        "update the gauges",
        () -> {
          gauges.showShards(tasks.shards(STUCK), System.currentTimeMillis());
          gauges.showDispatcher(tasks.dispatcher(STUCK).orElse(null));
          gauges.showReady(isReady());
          streamsMeters.showStandbyLag(standbys.offsets());
        });
    chores.every(
        Duration.ofSeconds(10),
        "drop the series of idle queues",
        () -> events.dropIdleQueues(gauges.queuesWithJobs(), System.nanoTime()));
    chores.every(Duration.ofSeconds(2), "measure the standbys' lag", standbys::measure);
    chores.every(
        Duration.ofSeconds(2),
        "read the metrics of Kafka Streams",
        () -> streamsMeters.show(streams.metrics().values()));
  }

  private StreamThreadExceptionResponse threadDied(Throwable failure) {
    streamsMeters.threadDied();
    if (StreamFailures.isPassing(failure)) {
      LOG.warn("Restarting a stream thread: {}", kafka.explain(failure).getMessage());
      return StreamThreadExceptionResponse.REPLACE_THREAD;
    }
    LOG.info("A stream thread failed", failure);
    ended.completeExceptionally(
        disk.explain(failure).orElseGet(() -> StreamFailures.explain(failure, kafka)));
    return StreamThreadExceptionResponse.SHUTDOWN_CLIENT;
  }

  private static SheafException startFailure(KafkaException e, StateDisk disk, KafkaClients kafka) {
    return disk.explain(e).orElseGet(() -> kafka.explain(e));
  }

  /** Named for the changelog's topic id, so that state from another cluster is never reused. */
  private static Path stateDir(StateDisk disk, TopicSetup setup, Topics topics) {
    return disk.directory("state-" + setup.awaitVisible(TopicPlan.changelog(topics)).topicId());
  }
}
