package dev.sheaf.client;

import static java.util.Objects.requireNonNull;

import dev.sheaf.client.internal.config.ConfigStore;
import dev.sheaf.client.internal.kafka.KafkaClients;
import dev.sheaf.client.internal.query.CronQueries;
import dev.sheaf.client.internal.query.JobQueries;
import dev.sheaf.client.internal.send.Channel;
import dev.sheaf.client.internal.send.Gateway;
import dev.sheaf.client.internal.send.LateChannel;
import dev.sheaf.client.internal.send.Outgoing;
import dev.sheaf.client.internal.send.ViewedError;
import dev.sheaf.client.internal.send.ViewedJob;
import dev.sheaf.protocol.internal.config.ConfigDocument;
import dev.sheaf.protocol.internal.config.ConfigFault;
import dev.sheaf.protocol.internal.enqueue.Names;
import dev.sheaf.protocol.internal.enqueue.Refusal;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.wire.Answer;
import dev.sheaf.protocol.internal.wire.Command;
import dev.sheaf.protocol.internal.wire.JobFilter;
import dev.sheaf.protocol.internal.wire.JobId;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Enqueues jobs, reads them back and repairs them. One client serves a whole application, from any
 * number of threads. It packs enqueues into few records, waiting at most 2 ms for more.
 *
 * <p>A call that cannot get its answer within the {@link Connection#timeout} fails with {@link
 * UnavailableException}.
 */
public final class SheafClient implements AutoCloseable {
  /** What may wait in memory for uploads before a caller has to wait too. */
  private static final long UPLOAD_BYTES = Math.min(64 << 20, Runtime.getRuntime().maxMemory() / 6);

  private final Channel channel;

  /** The test kit finds this constructor by reflection, which keeps the channel out of the API. */
  private SheafClient(Channel channel) {
    this.channel = channel;
  }

  /** Connects to the namespace {@code sheaf} on these Kafka brokers. */
  public static SheafClient connect(String bootstrapServers) {
    return connect(Connection.to(bootstrapServers));
  }

  /** Fails within seconds if Kafka is unreachable, or if the service has never run there. */
  public static SheafClient connect(Connection connection) {
    return new SheafClient(new Gateway(connection, UPLOAD_BYTES));
  }

  /**
   * Returns at once, and connects in the background when Kafka and the service's topics are there.
   * Until then a call waits for that, up to the {@link Connection#timeout}.
   */
  public static SheafClient connectLater(Connection connection) {
    return new SheafClient(
        new LateChannel(() -> new Gateway(connection, UPLOAD_BYTES), connection));
  }

  /**
   * Sends an enqueue. The future completes when Kafka has it: from then on it is not lost, whether
   * or not the service is running. The call blocks while Kafka is too slow to take more.
   *
   * <p>A payload above 900,000 bytes is cut at its list, or else uploaded in chunks, up to 32 MiB.
   * The call then also blocks while earlier uploads hold too much memory.
   *
   * <p>Custom jq is checked later, by the service, which writes a refusal to the rejected topic.
   *
   * @throws InvalidEnqueueException at once, for any other fault of the enqueue
   */
  public CompletableFuture<Void> enqueue(Enqueue enqueue) {
    return channel.enqueue(outgoing(enqueue));
  }

  /**
   * Sends an enqueue and asks for its receipt. The future fails with {@link
   * InvalidEnqueueException} if the service refuses it.
   *
   * @throws InvalidEnqueueException at once, for a fault that the client can see
   */
  public CompletableFuture<Receipt> submit(Enqueue enqueue) {
    return channel
        .submit(outgoing(enqueue))
        .handle(
            (receipt, failure) -> {
              if (failure == null) {
                return ViewedJob.of(requireNonNull(receipt));
              }
              Throwable cause =
                  failure instanceof CompletionException ? failure.getCause() : failure;
              throw new CompletionException(
                  cause instanceof Refusal refusal ? new InvalidEnqueueException(refusal) : cause);
            });
  }

  /**
   * The job as it is now, with every enqueue whose receipt has been returned. Empty once it is
   * purged, which by default is as soon as it completes. A large payload is fetched from Kafka.
   */
  public Optional<Job> job(String id) {
    JobId job = JobId.parse(id);
    return job == null
        ? Optional.empty()
        : Channel.await(new JobQueries(channel).get(job)).map(ViewedJob::of);
  }

  /** The job's last 10 errors, oldest first. Empty if it has none or does not exist. */
  public List<JobError> errors(String id) {
    return ask(id, Command.Errors::new) instanceof Answer.History history
        ? history.errors().stream().map(ViewedError::of).toList()
        : List.of();
  }

  /**
   * Makes a job ready now. A dead one starts afresh, with no attempts or stalls counted, and goes
   * last in its order key. Empty if there is no such job. A large payload is not fetched.
   *
   * @throws SheafException if the job is in flight or completed
   */
  public Optional<Job> retry(String id) {
    return found(ask(id, Command.Retry::new));
  }

  /** All jobs, to be narrowed by filters and then read, counted or changed. */
  public JobSelection jobs() {
    return new JobSelection(new JobQueries(channel), JobFilter.ALL, Map.of());
  }

  /**
   * Changes a job, and returns it as it is then. Empty if there is no such job.
   *
   * @throws SheafException if the job has finished, or if its keys forbid the change
   */
  public Optional<JobInfo> edit(String id, JobEdit edit) {
    return ask(id, serial -> new Command.Patch(serial, edit.patch())) instanceof Answer.Found found
        ? Optional.of(ViewedJob.of(found.job()))
        : Optional.empty();
  }

  /** Deletes a job, and says whether there was one. A handler that is running it is not stopped. */
  public boolean delete(String id) {
    return ask(id, Command.Delete::new) instanceof Answer.Done;
  }

  /** Stops handing out the queue's jobs, also across restarts. Its enqueues still fold. */
  public void pause(String queue) {
    setPaused(queue, true);
  }

  /** Ends the queue's pause, and lifts its throttles and those of its tenants. */
  public void resume(String queue) {
    setPaused(queue, false);
  }

  /**
   * Sets all the entries of a YAML or JSON document in the namespace's configuration, or none of
   * them. An enqueue that is sent after the call gets them. It takes a second or more.
   *
   * <p>YAML needs {@code org.yaml:snakeyaml}, which the client does not bring along. Custom jq is
   * checked only by the service, which leaves out an entry that it refuses.
   *
   * @return warnings, such as of a queue that no worker takes
   * @throws SheafException with the cause, such as the line and field of a mistake
   */
  public List<String> applyConfig(String document, ConfigOption... options) {
    ConfigStore store = configStore();
    try {
      return store
          .apply(ConfigDocument.parse(document.getBytes(StandardCharsets.UTF_8)), modes(options))
          .warnings();
    } catch (ConfigFault e) {
      throw new SheafException(String.valueOf(e.getMessage()), e);
    }
  }

  /** The namespace's configuration as JSON, which {@link #applyConfig} takes. */
  public String config() {
    return Json.text(ConfigDocument.toTree(configStore().get().list()));
  }

  /**
   * Removes one entry of the configuration, and says whether there was one.
   *
   * @param section such as {@code types} or {@code queues}
   * @param options of which only {@link ConfigOption#FORCE} counts
   */
  public boolean deleteConfig(String section, String name, ConfigOption... options) {
    return !configStore().delete(section, name, modes(options)).differences().isEmpty();
  }

  /** The group of schedules with this name, which need not exist yet. */
  public CronGroup cron(String name) {
    return new CronGroup(new CronQueries(channel), name);
  }

  /** The names of the groups of schedules, sorted. */
  public List<String> crons() {
    return Channel.await(new CronQueries(channel).names());
  }

  /**
   * Waits until Kafka has every enqueue so far.
   *
   * @throws SheafException if Kafka did not confirm one of those since the last flush
   */
  public void flush() {
    channel.flush();
  }

  /**
   * Flushes, waits for the receipts that are due, and disconnects.
   *
   * @throws SheafException as {@link #flush} does
   */
  @Override
  public void close() {
    try (channel) {
      channel.flush();
    }
  }

  private Outgoing outgoing(Enqueue enqueue) {
    return channel.tracing().withCurrentContext(enqueue).outgoing(channel.now());
  }

  private ConfigStore configStore() {
    KafkaClients kafka = channel.kafka();
    if (kafka != null) {
      return new ConfigStore(kafka);
    }
    throw new SheafException(
        "the test kit has no Kafka to keep a configuration in; configure the kit itself");
  }

  private static Set<ConfigStore.Mode> modes(ConfigOption... options) {
    return Stream.of(options)
        .map(option -> ConfigStore.Mode.valueOf(option.name()))
        .collect(Collectors.toSet());
  }

  private void setPaused(String queue, boolean paused) {
    String name = Enqueue.checked(() -> Names.name("queue", queue));
    Channel.await(channel.callAll(new Command.Pause(name, paused)))
        .forEach(SheafClient::unlessConflict);
  }

  private Answer ask(String id, Function<Long, Command> command) {
    JobId job = JobId.parse(id);
    return job == null
        ? new Answer.NotFound()
        : unlessConflict(Channel.await(channel.call(job.shard(), command.apply(job.serial()))));
  }

  private static Answer unlessConflict(Answer answer) {
    if (answer instanceof Answer.Conflict conflict) {
      throw new SheafException(conflict.message());
    }
    return answer;
  }

  private static Optional<Job> found(Answer answer) {
    return answer instanceof Answer.Found found
        ? Optional.of(ViewedJob.of(found.job()))
        : Optional.empty();
  }
}
