package dev.sheaf.engine.internal.dispatch;

import dev.sheaf.engine.internal.stage.Attempt;
import dev.sheaf.engine.internal.stage.Events;
import dev.sheaf.engine.internal.stage.FailureLog;
import dev.sheaf.engine.internal.stage.Input;
import dev.sheaf.engine.internal.stage.Lateness;
import dev.sheaf.engine.internal.stage.Layout;
import dev.sheaf.engine.internal.stage.Outlet;
import dev.sheaf.engine.internal.stage.Stage;
import dev.sheaf.protocol.internal.wire.Answer;
import dev.sheaf.protocol.internal.wire.Topics;
import dev.sheaf.protocol.internal.wire.WaitReason;
import dev.sheaf.protocol.internal.wire.WorkRequest;
import dev.sheaf.protocol.internal.wire.WorkerId;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Turns work requests and offers into grants. It keeps only the latest of each, and they are
 * repeated every second, so a new dispatcher needs no stored state. A mistake here only delays
 * jobs, because the shard decides which jobs a grant gets.
 */
public final class Dispatcher implements Stage {
  /**
   * A new dispatcher waits this long for every shard's offer, since any shard may have the most
   * urgent jobs.
   */
  private static final long WARM_UP_MS = 2_000;

  /** A shard has at least this long to answer a grant before it is skipped. */
  private static final long MIN_SILENCE_MS = 250;

  /**
   * A round of matching runs this often even with no new offer or work request, since a grant that
   * expires frees slots.
   */
  private static final long ROUND_EVERY_MS = 100;

  /**
   * A longer gap between ticks means that the dispatcher itself was held up, as by a slow commit.
   * That time does not count against a shard that owes an answer.
   */
  private static final long OWN_STALL_MS = 50;

  /**
   * Clients are told of an intake delay of this much, so that a call that times out can give it as
   * the cause.
   */
  private static final long NOTABLE_DELAY_MS = 1_000;

  private static final int MAX_GRANT = 5_000;

  /** The workers of one pool. */
  public record Pool(int workers, int slots) {}

  /** The cluster's figures that only the dispatcher knows. The last two are by queue. */
  public record Figures(
      Map<String, Pool> pools, Map<String, Long> slotsNeeded, Map<String, Long> queueWorkers) {}

  private final Layout layout;
  private final Outlet outlet;
  private final List<ShardBook> shards;
  private final Map<WorkerId, WorkerBook> workers = new LinkedHashMap<>();
  private final Map<String, SlotsNeeded> demand = new HashMap<>();
  private final Lateness requestLateness = new Lateness();
  private final Lateness offerLateness = new Lateness();
  private final LateRequests lateRequests = new LateRequests();
  private final FlowControl flow;
  private final StandingGrants standing;
  private final FailureLog failures;
  private final long startedAt;

  /**
   * Ids start from the clock, so that an earlier dispatcher's grants are not taken for this one's.
   */
  private final long firstGrant;

  private long nextGrant;
  private double roundTripMs = 100;
  private boolean news;
  private boolean sent;
  private long tickedAt;
  private long roundAt;

  /** Counts from the clock, so that it also rises from one dispatcher to the next. */
  private long rounds;

  private long surveyedAt;
  private long announcedAt;
  private Figures figures = new Figures(Map.of(), Map.of(), Map.of());

  public Dispatcher(Layout layout, Outlet outlet, Events events, long now) {
    this.failures = new FailureLog(Events.StageKind.DISPATCHER, events);
    this.layout = layout;
    this.outlet = outlet;
    this.shards = IntStream.range(0, layout.shards()).mapToObj(ShardBook::new).toList();
    this.flow = new FlowControl(shards, outlet, this::notice, now);
    this.standing = new StandingGrants(shards, flow, this::send);
    this.startedAt = now;
    this.firstGrant = now << 20;
    this.nextGrant = firstGrant;
  }

  @Override
  public void receive(Input input, long now) {
    guard(() -> read(input, now), now);
  }

  @Override
  public boolean tick(long now) {
    sent = false;
    guard(() -> keepTime(now), now);
    return sent;
  }

  @Override
  public void beforeCommit(long now) {
    if (news) {
      guard(() -> round(now), now);
    }
  }

  /** Most work requests and offers lead to no grant, so no other stage is waiting for a commit. */
  @Override
  public boolean wantsCommitAfterInput() {
    return false;
  }

  public Figures figures() {
    return figures;
  }

  /** Work requests and offers are repeated, so forgetting them all loses nothing. */
  private void guard(Runnable step, long now) {
    Throwable failure = Attempt.failureOf(step);
    if (failure != null) {
      failures.report("The dispatcher waits for new work requests and offers", failure, now);
      workers.clear();
      demand.clear();
      shards.forEach(ShardBook::forget);
    }
  }

  private void read(Input input, long now) {
    Consumer<RuntimeException> ignore =
        cause -> failures.report("Left " + input.place() + " unanswered", cause, now);
    if (input.topic().equals(layout.topics().offers())) {
      input
          .decodeOrSkip(Offer::decode, ignore)
          .filter(offer -> offer.shard() < shards.size())
          .ifPresent(offer -> accept(offer, input.timestamp(), now));
    } else {
      input
          .decodeOrSkip(WorkRequest::decode, ignore)
          .filter(request -> Topics.isPart(request.pool()))
          .ifPresent(request -> accept(request, input.timestamp(), now));
    }
  }

  private void keepTime(long now) {
    if (now - tickedAt > OWN_STALL_MS) {
      long stall = now - tickedAt - OWN_STALL_MS;
      shards.forEach(shard -> shard.excusedMs += shard.unanswered.isEmpty() ? 0 : stall);
    }
    tickedAt = now;
    if (Math.abs(now - surveyedAt) >= WorkRequest.REPEAT_MS / 2) {
      survey(now);
    }
    if (Math.abs(now - announcedAt) >= WorkRequest.REPEAT_MS) {
      announceDelay(now);
    }
    if (news
        || flow.isDue(now)
        || standing.isDue(now)
        || Math.abs(now - roundAt) >= ROUND_EVERY_MS) {
      round(now);
    }
  }

  private void announceDelay(long now) {
    announcedAt = now;
    long delayMs = shards.stream().mapToLong(shard -> shard.intakeDelayMs(now)).max().orElse(0);
    if (delayMs >= NOTABLE_DELAY_MS) {
      layout.announce(outlet, new Answer.Behind(delayMs));
      sent = true;
    }
  }

  private void accept(Offer offer, long sentAt, long now) {
    ShardBook shard = shards.get(offer.shard());
    shard.hear(offer, offerLateness.adjust(sentAt, now), now);
    if (isOwn(offer.lastGrant())) {
      shard.lastAnswered = offer.lastGrant();
      flow.answered(shard, offer, now);
      while (!shard.unanswered.isEmpty() && shard.unanswered.element().id() <= offer.lastGrant()) {
        OpenGrant answered = shard.unanswered.remove();
        shard.excusedMs = 0;
        flow.roundTrip.saw(now - answered.issuedAt(), now);
        roundTripMs += (Math.max(0, Math.min(now - answered.issuedAt(), 1_000)) - roundTripMs) / 8;
      }
    }
    for (Offer.Supply supply : shard.supplies(now)) {
      demand
          .computeIfAbsent(supply.queue(), unused -> new SlotsNeeded())
          .record(supply.activity(), now);
      standing.hear(shard, supply, now);
    }
    news = true;
  }

  private void accept(WorkRequest request, long sentAt, long now) {
    lateRequests.saw(now - sentAt, now);
    long requestedAt = requestLateness.adjust(sentAt, now);
    if (request.slots() == 0 || now - requestedAt > WorkRequest.STALE_MS) {
      news |= workers.remove(request.worker()) != null;
      return;
    }
    WorkerBook worker =
        workers.computeIfAbsent(request.worker(), unused -> new WorkerBook(request));
    worker.request = request;
    worker.requestedAt = requestedAt;
    worker.heardAt = now;
    worker.owesWord = false;
    worker.unseen.removeIf(
        grant -> {
          long seen = request.seenGrants().getOrDefault(grant.shard().number, 0L);
          return isOwn(seen) && seen >= grant.id();
        });
    news = true;
  }

  private boolean isOwn(long grant) {
    return grant >= firstGrant && grant < nextGrant;
  }

  private void round(long now) {
    news = false;
    roundAt = now;
    rounds = Math.max(rounds + 1, now);
    if (Math.abs(now - startedAt) < WARM_UP_MS
        && shards.stream()
            .anyMatch(
                shard ->
                    shard.offer == null || shard.offeredAt < startedAt - WorkRequest.REPEAT_MS)) {
      return;
    }
    // The grant, and the offer or work request that shows it answered, may each be read this late.
    long lateMs = 2 * Math.max(requestLateness.usualMs(), offerLateness.usualMs());
    flow.beginRound(now);
    Matching matching = new Matching(flow);
    for (ShardBook shard : shards) {
      if (shard.unanswered.removeIf(grant -> grant.isExpired(now, lateMs))) {
        shard.excusedMs = 0;
      }
      shard.silent =
          !shard.unanswered.isEmpty()
              && now - shard.unanswered.element().issuedAt() - shard.excusedMs
                  > Math.max(MIN_SILENCE_MS, 2 * roundTripMs) + lateMs;
      shard.addSupplyTo(matching, now);
    }
    List<WorkerBook> reachable =
        matching.hasSupply() || standing.needsWorkers(now)
            ? workers.values().stream().filter(worker -> isReachable(worker, now)).toList()
            : List.of();
    if (matching.hasSupply()) {
      match(matching, reachable, lateMs, now);
    }
    standing.review(reachable, now);
    flow.endRound();
  }

  private void match(Matching matching, List<WorkerBook> reachable, long lateMs, long now) {
    reachable.stream()
        .sorted(Comparator.comparingLong(worker -> worker.lastServed))
        .forEach(
            worker -> {
              worker.unseen.removeIf(grant -> grant.isExpired(now, lateMs));
              int idle = worker.request.idle() - worker.expected();
              matching.want(worker, idle, worker.request.ahead() + Math.min(0, idle));
            });
    matching.shares().forEach((share, amount) -> grant(share, amount, now));
  }

  private boolean isReachable(WorkerBook worker, long now) {
    WorkRequest request = worker.request;
    return request.idle() + request.ahead() > 0
        && request.mailbox() != WorkRequest.NO_MAILBOX
        && Math.abs(now - worker.requestedAt) <= WorkRequest.STALE_MS
        && outlet.exists(layout.topics().batches(request.pool()), request.mailbox());
  }

  private void grant(Matching.Share share, Matching.Amount amount, long now) {
    WorkerBook worker = share.worker();
    ShardBook shard = shards.get(share.shard());
    long id = nextGrant++;
    int count = Math.min(amount.jobs(), MAX_GRANT);
    OpenGrant open = new OpenGrant(id, shard, share.queue(), share.lane(), count, now);
    shard.unanswered.add(open);
    worker.unseen.add(open);
    worker.lastServed = id;
    send(
        shard,
        Grant.to(
            worker.request,
            id,
            share.queue(),
            count,
            worker.askedAt(now),
            share.lane(),
            amount.rank() == 0 ? null : new Grant.Turn(amount.rank(), rounds),
            flow.grant(id, shard, share.queue(), count)));
  }

  private void notice(ShardBook shard, String queue, @Nullable WaitReason held) {
    send(shard, Grant.notice(nextGrant++, queue, held));
  }

  private void send(ShardBook shard, Grant grant) {
    outlet.send(layout.topics().grants(), shard.number, null, grant.encode());
    sent = true;
  }

  /** Forgets workers that have gone, asks for mailboxes, and brings the figures up to date. */
  private void survey(long now) {
    surveyedAt = now;
    workers.values().removeIf(worker -> Math.abs(now - worker.requestedAt) > WorkRequest.STALE_MS);
    Map<String, Pool> pools = new HashMap<>();
    Map<String, Set<Long>> processes = new HashMap<>();
    for (WorkerBook worker : workers.values()) {
      WorkRequest request = worker.request;
      Pool others = pools.getOrDefault(request.pool(), new Pool(0, 0));
      pools.put(request.pool(), new Pool(others.workers + 1, others.slots + request.slots()));
      processes
          .computeIfAbsent(request.pool(), unused -> new HashSet<>())
          .add(request.worker().process());
    }
    processes.forEach((pool, members) -> outlet.needMailboxes(pool, members.size()));
    Map<String, List<Offer.Supply>> supplies =
        shards.stream()
            .flatMap(shard -> shard.supplies(now).stream())
            .collect(Collectors.groupingBy(Offer.Supply::queue));
    demand.values().removeIf(queue -> queue.isForgotten(now));
    Map<String, Long> slots = new HashMap<>();
    demand.forEach(
        (queue, needed) ->
            slots.put(
                queue,
                Math.min(
                    needed.update(supplies.getOrDefault(queue, List.of()), now),
                    flow.usableSlots(queue, needed.jobMs()))));
    flow.keepOnly(supplies.keySet());
    figures = new Figures(pools, slots, queueWorkers());
  }

  private Map<String, Long> queueWorkers() {
    long takeAll =
        workers.values().stream().filter(worker -> worker.request.queues().isEmpty()).count();
    Map<String, Long> counts = new HashMap<>();
    demand.keySet().forEach(queue -> counts.put(queue, takeAll));
    workers.values().stream()
        .flatMap(worker -> worker.request.queues().stream().distinct())
        .forEach(queue -> counts.computeIfPresent(queue, (unused, count) -> count + 1));
    return counts;
  }
}
