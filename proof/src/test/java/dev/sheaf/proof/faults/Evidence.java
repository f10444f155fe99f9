package dev.sheaf.proof.faults;

import dev.sheaf.client.internal.send.Gateway;
import dev.sheaf.proof.check.History;
import dev.sheaf.proof.check.Replayed;
import dev.sheaf.proof.check.StoredShard;
import dev.sheaf.protocol.internal.wire.Answer;
import dev.sheaf.protocol.internal.wire.Command;
import dev.sheaf.protocol.internal.wire.Frame;
import dev.sheaf.protocol.internal.wire.JobId;
import dev.sheaf.protocol.internal.wire.JobView;
import dev.sheaf.protocol.internal.wire.Mail;
import dev.sheaf.protocol.internal.wire.Result;
import dev.sheaf.protocol.internal.wire.Topics;
import dev.sheaf.streamapp.internal.topics.TopicPlan;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** What Kafka shows of a cluster: every delivery, result and death, and the shards' changelog. */
final class Evidence implements AutoCloseable {
  /** The processes share one clock, but a transaction reads it more than once. */
  private static final long CLOCK_ERROR_MS = 50;

  /** A job went to a worker process. */
  record Delivery(JobId job, long token, long worker, long at) {}

  final History history = new History(CLOCK_ERROR_MS);

  private final ProcessRig rig;
  private final Topics topics;
  private final Queue<Delivery> deliveries = new ConcurrentLinkedQueue<>();
  private final Set<JobId> announced = ConcurrentHashMap.newKeySet();
  private final Queue<String> refusals = new ConcurrentLinkedQueue<>();
  private Tail tail;

  Evidence(ProcessRig rig) {
    this.rig = rig;
    topics = new Topics(rig.connection().namespace());
  }

  /** Reads along from now on, since the service trims results soon after it has read them. */
  void start() {
    tail =
        new Tail(
            rig,
            List.of(
                topics.batches(Topics.DEFAULT_POOL),
                topics.results(),
                topics.dead(),
                topics.rejected()),
            this::note);
  }

  /** Whether Kafka has a worker's word that it runs this job. */
  boolean wasAnnounced(JobId job) {
    return announced.contains(job);
  }

  /** The topic and offset of each record that the service would not take. */
  List<String> refusals() {
    return List.copyOf(refusals);
  }

  /** By job, oldest first. */
  Map<JobId, List<Delivery>> deliveries() {
    return deliveries.stream()
        .sorted(Comparator.comparingLong(Delivery::token))
        .collect(Collectors.groupingBy(Delivery::job));
  }

  /**
   * Every job of an idle cluster, from the changelog. Checks each shard's stored entries against
   * each other, and against the counts that the running shard has.
   */
  List<JobView> storedJobs() throws InterruptedException, ExecutionException {
    // An answer is committed with or after all that its shard has done before.
    List<Answer> counts;
    try (Gateway gateway = new Gateway(rig.connection().timeout(Duration.ofSeconds(90)))) {
      counts = gateway.callAll(new Command.Overview()).get();
    }
    tail.catchUp();
    List<NavigableMap<byte[], byte[]>> stores =
        Stream.<NavigableMap<byte[], byte[]>>generate(() -> new TreeMap<>(Arrays::compareUnsigned))
            .limit(counts.size())
            .toList();
    try (Tail changelog =
        new Tail(
            rig,
            List.of(TopicPlan.changelog(topics)),
            record ->
                stores.get(record.partition()).compute(record.key(), (k, old) -> record.value()))) {
      changelog.catchUp();
    }
    List<JobView> jobs = new ArrayList<>();
    for (int number = 0; number < stores.size(); number++) {
      StoredShard shard = new StoredShard(number, Replayed.from(stores.get(number))).check();
      shard.checkGauges(((Answer.Queues) counts.get(number)).queues(), true);
      jobs.addAll(shard.listing());
    }
    return jobs;
  }

  @Override
  public void close() {
    if (tail != null) {
      tail.close();
    }
  }

  private void note(ConsumerRecord<byte[], byte[]> record) {
    if (record.topic().equals(topics.results())) {
      history.results(record.value());
      if (Frame.RESULTS.labels(record.value())) {
        Result.decode(record.value()).stream()
            .filter(result -> result.report() == Result.Signal.RUNNING)
            .forEach(result -> announced.add(result.job()));
      }
    } else if (record.topic().equals(topics.dead())) {
      history.dead(record.value());
    } else if (record.topic().equals(topics.rejected())) {
      refusals.add(record.topic() + "@" + record.offset());
    } else {
      history.mail(record.value());
      if (Mail.decode(record.value()) instanceof Mail.Delivery mail) {
        for (Mail.Leased leased : mail.jobs()) {
          JobView job = leased.job();
          deliveries.add(
              new Delivery(
                  job.id(), leased.token(), mail.worker().process(), job.times().dequeuedAt()));
        }
      }
    }
  }
}
