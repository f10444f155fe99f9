package dev.sheaf.proof.sim;

import dev.sheaf.engine.internal.stage.Input;
import dev.sheaf.proof.check.Check;
import dev.sheaf.proof.check.Flight;
import dev.sheaf.proof.check.RateBound;
import dev.sheaf.protocol.internal.config.Limit;
import dev.sheaf.protocol.internal.config.QueueLimits;
import dev.sheaf.protocol.internal.config.Rate;
import dev.sheaf.protocol.internal.enqueue.Policy;
import dev.sheaf.protocol.internal.wire.JobView;
import dev.sheaf.protocol.internal.wire.Mail;
import dev.sheaf.protocol.internal.wire.Topics;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Holds a cluster to the limits of its configuration, at each commit and at each start of a
 * handler.
 */
final class FlowChecks {
  private final SimulatedCluster cluster;
  private final boolean clocksAgree;
  private final Map<String, RateBound> bounds = new HashMap<>();
  private final Flight[] flights;
  private final Map<byte[], Flight.Lease> read = new WeakHashMap<>();

  /** Rates and throttles are spans of time, and are checked only if {@code clocksAgree}. */
  FlowChecks(SimulatedCluster cluster, boolean clocksAgree) {
    this.cluster = cluster;
    this.clocksAgree = clocksAgree;
    flights = new Flight[cluster.shards.size()];
    Arrays.fill(flights, new Flight(List.of(), Map.of()));
    IntStream.range(0, flights.length)
        .forEach(shard -> cluster.shards.get(shard).onChange.add(() -> committed(shard)));
    cluster.broker.observe(this::observe);
  }

  void handlerStarted(JobView job) {
    checkRates("handlers", job, cluster.time.now());
  }

  private void observe(Input record) {
    if (!cluster.configuration.queues().isEmpty()
        && record.topic().equals(cluster.topics.batches(Topics.DEFAULT_POOL))
        && Mail.decode(record.value()) instanceof Mail.Delivery delivery) {
      delivery
          .jobs()
          .forEach(leased -> checkRates("leases", leased.job(), leased.job().times().dequeuedAt()));
    }
  }

  private void checkRates(String what, JobView job, long at) {
    Policy policy = job.policy();
    QueueLimits limits = cluster.configuration.queue(policy.queue());
    checkRate(what + " of " + policy.queue(), limits.whole().rate(), flights.length, job, at);
    if (policy.tenant() != null) {
      checkRate(
          what + " of " + policy.tenant() + " in " + policy.queue(),
          limits.limitOf(policy.tenant()).rate(),
          1,
          job,
          at);
    }
  }

  private void checkRate(String what, Rate rate, int shards, JobView job, long at) {
    if (rate != null && clocksAgree) {
      bounds
          .computeIfAbsent(what, unused -> new RateBound(what, rate, shards))
          .started(at, job.items());
    }
  }

  private void committed(int shard) {
    Flight before = flights[shard];
    Flight flight = Flight.of(cluster.shards.get(shard).written.committedView(), read);
    flights[shard] = flight;
    for (Flight.Lease lease : flight.leases()) {
      if (before.leases().stream().noneMatch(earlier -> earlier.token() == lease.token())) {
        checkConcurrency(lease.policy());
        String queue = lease.policy().queue();
        // A resume in the same commit may have lifted the earlier one.
        long until = before.throttledUntil().getOrDefault(queue, 0L);
        Check.THROTTLE.require(
            !clocksAgree || lease.at() >= until || flight.throttledUntil().get(queue) != until,
            "%s left at %d, and was throttled until %d",
            lease.policy(),
            lease.at(),
            until);
      }
    }
  }

  private void checkConcurrency(Policy started) {
    QueueLimits limits = cluster.configuration.queue(started.queue());
    List<Policy> ofQueue =
        Stream.of(flights)
            .flatMap(flight -> flight.leases().stream())
            .map(Flight.Lease::policy)
            .filter(policy -> policy.queue().equals(started.queue()))
            .toList();
    require(ofQueue.size(), limits.whole(), started.queue());
    if (started.tenant() != null) {
      require(
          ofQueue.stream().filter(policy -> started.tenant().equals(policy.tenant())).count(),
          limits.limitOf(started.tenant()),
          started.tenant());
    }
  }

  private static void require(long inFlight, Limit limit, String whose) {
    Check.CONCURRENCY.require(
        limit.concurrency() == 0 || inFlight <= limit.concurrency(),
        "%s has %d in flight, under %s",
        whose,
        inFlight,
        limit);
  }
}
