package dev.sheaf.proof.sim;

import dev.sheaf.engine.internal.stage.Input;
import dev.sheaf.protocol.internal.enqueue.Limits;
import dev.sheaf.protocol.internal.wire.Caller;
import dev.sheaf.protocol.internal.wire.Command;
import dev.sheaf.protocol.internal.wire.Failure;
import dev.sheaf.protocol.internal.wire.Mail;
import dev.sheaf.protocol.internal.wire.Outcome;
import dev.sheaf.protocol.internal.wire.Request;
import dev.sheaf.protocol.internal.wire.Result;
import dev.sheaf.protocol.internal.wire.Topics;
import dev.sheaf.protocol.internal.wire.WorkRequest;
import dev.sheaf.protocol.internal.wire.WorkerId;
import dev.sheaf.worker.internal.slots.HeldJob;
import dev.sheaf.worker.internal.slots.Slots;
import dev.sheaf.worker.internal.slots.WorkerSettings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** One worker: the real {@link Slots}, driven as its runtime's threads drive it. */
final class SimulatedWorker {
  private static final long TICK_MS = 100;
  private static final long SEND_GAP_MS = 3;
  private static final long COMMIT_EVERY_MS = 1_000;
  private static final long LINGER_MS = 2_000;

  final Link link;

  /** Whether it sends outcomes as commands and asks to hear of endings, as workers over HTTP do. */
  boolean finishesByCommand;

  /** Until when it was last frozen. */
  long frozenUntil;

  private final SimulatedCluster cluster;
  private final Timeline time;
  private final SimulatedHandler handler;
  private final Slots slots;
  private final Alarm alarm;
  private final long origin;
  private final NavigableMap<Integer, Partition.Reader> readers = new TreeMap<>();
  private final Map<HeldJob, SimulatedHandler.Run> runs = new LinkedHashMap<>();
  private int mailbox = WorkRequest.NO_MAILBOX;
  private boolean alive = true;
  private long tickedAt;
  private long sentAt;
  private long committedAt;
  private long changedAt;

  SimulatedWorker(
      SimulatedCluster cluster,
      List<String> queues,
      int concurrency,
      Duration timeout,
      SimulatedHandler handler) {
    this.cluster = cluster;
    this.time = cluster.time;
    this.handler = handler;
    link = new Link(time, cluster.broker);
    slots =
        new Slots(
            new WorkerId(time.random.nextLong(), 0),
            new WorkerSettings(
                Topics.DEFAULT_POOL,
                queues,
                concurrency,
                timeout,
                WorkerSettings.DEFAULT_DRAIN_TIMEOUT,
                WorkerSettings.NO_JOB_LIMIT));
    alarm = new Alarm(time, this::step);
    origin = time.now();
    cluster.pool.join(this);
    alarm.wakeBy(origin);
  }

  boolean isAlive() {
    return alive;
  }

  /** Whether the job's handler is running and has not been told to stop. */
  boolean isRunning(HeldJob held) {
    return alive && runs.containsKey(held) && !held.isStopped();
  }

  void kill() {
    alive = false;
    time.after(Pool.SESSION_TIMEOUT_MS, () -> cluster.pool.leave(this));
  }

  void drain() {
    change(() -> slots.drain(clock()));
  }

  /** As SIGSTOP does. If that outlasts its session, it wakes still reading its old partitions. */
  void freeze(long millis) {
    frozenUntil = Math.max(frozenUntil, time.now() + millis);
    if (millis > Pool.SESSION_TIMEOUT_MS) {
      time.after(Pool.SESSION_TIMEOUT_MS, () -> cluster.pool.leave(this));
      time.after(millis + TICK_MS, () -> change(this::rejoin));
    }
  }

  void assign(Partition partition) {
    readers.put(partition.number, partition.read(alarm));
    chooseMailbox();
  }

  void revoke(Partition partition) {
    if (alive && time.now() >= frozenUntil && readers.containsKey(partition.number)) {
      readers.get(partition.number).commit();
    }
    lose(partition);
  }

  void lose(Partition partition) {
    readers.remove(partition.number);
    chooseMailbox();
  }

  /** Runs on, but for this long neither sends nor belongs to its group. */
  void isolate(long millis) {
    link.cut(millis);
    time.after(0, this::leaveGroup);
    time.after(millis, () -> change(this::rejoin));
  }

  /** Loses its partitions without a commit, as when its session ends. */
  private void leaveGroup() {
    cluster.pool.leave(this);
    readers.clear();
    chooseMailbox();
  }

  private void rejoin() {
    leaveGroup();
    cluster.pool.join(this);
  }

  private void chooseMailbox() {
    if (!readers.containsKey(mailbox)) {
      mailbox = readers.isEmpty() ? WorkRequest.NO_MAILBOX : readers.firstKey();
      slots.mailboxIs(mailbox, clock());
    }
    alarm.wakeBy(time.now());
  }

  private long clock() {
    return time.now() - origin;
  }

  private void change(Runnable change) {
    if (time.now() < frozenUntil) {
      time.at(frozenUntil, () -> change(change));
    } else if (alive) {
      change.run();
      startRuns();
      changedAt = time.now();
      alarm.wakeBy(sentAt + SEND_GAP_MS);
    }
  }

  private void step() {
    long now = time.now();
    if (!alive || now < frozenUntil) {
      alarm.wakeBy(alive ? frozenUntil : Long.MAX_VALUE);
      return;
    }
    if (!cluster.broker.isDown()) {
      readMail();
    }
    if (now - tickedAt >= TICK_MS) {
      tickedAt = now;
      slots.tick(clock()).forEach(this::interrupt);
    }
    startRuns();
    if (alive && now >= sentAt + SEND_GAP_MS) {
      send();
    }
    if (slots.isDrained() && slots.outbox().isSettled() && now - changedAt > LINGER_MS) {
      alive = false;
      readers.values().forEach(Partition.Reader::commit);
      cluster.pool.leave(this);
    }
    alarm.wakeBy(
        now - changedAt <= WorkRequest.MIN_GAP_MS ? now + SEND_GAP_MS : tickedAt + TICK_MS);
  }

  private void readMail() {
    for (Partition.Reader reader : readers.values()) {
      for (Input input = reader.poll(time.now()); input != null; input = reader.poll(time.now())) {
        if (Mail.decode(input.value()) instanceof Mail.Delivery delivery) {
          slots.receive(delivery, clock());
          changedAt = time.now();
        }
      }
    }
    if (time.now() - committedAt > COMMIT_EVERY_MS && link.isConnected()) {
      committedAt = time.now();
      readers.values().forEach(Partition.Reader::commit);
    }
  }

  private void startRuns() {
    for (HeldJob next = slots.next((double) clock());
        next != null;
        next = slots.next((double) clock())) {
      HeldJob held = next;
      SimulatedHandler.Run run = handler.start(this, held);
      runs.put(held, run);
      if (run.outcome() != null) {
        time.after(run.millis(), () -> change(() -> finish(held, run.outcome())));
      } else if (run.millis() == 0) {
        kill();
        return;
      } else {
        time.after(run.millis(), this::kill);
      }
    }
  }

  private void interrupt(HeldJob held) {
    if (!runs.get(held).deaf()) {
      finish(held, Outcome.failed(Failure.of("interrupted")));
    }
  }

  private void finish(HeldJob held, Outcome outcome) {
    if (runs.remove(held) != null) {
      slots.finished(held, outcome, (double) clock());
    }
  }

  private void send() {
    sentAt = time.now();
    long takenAt = clock();
    for (WorkRequest request : slots.takeRequests(takenAt)) {
      link.send(
          () -> cluster.broker.produce(cluster.topics.leases(), 0, encode(request)), stored -> {});
    }
    Map<Integer, List<Result>> byShard = new TreeMap<>();
    slots
        .outbox()
        .take()
        .forEach(
            result ->
                byShard
                    .computeIfAbsent(result.job().shard(), unused -> new ArrayList<>())
                    .add(result));
    byShard.forEach(
        (shard, results) ->
            link.send(
                () -> write(shard, results),
                stored ->
                    change(
                        () -> {
                          if (stored) {
                            slots.stored(results, takenAt);
                          } else {
                            slots.outbox().failed(results);
                          }
                        })));
    link.flush();
  }

  private byte[] encode(WorkRequest request) {
    return new WorkRequest(
            request.worker(),
            request.pool(),
            request.mailbox(),
            request.queues(),
            request.slots(),
            request.idle(),
            request.ahead(),
            request.sentAt(),
            finishesByCommand,
            request.seenGrants(),
            request.large(),
            request.jobBytes())
        .encode();
  }

  /** An HTTP stream renews a lease until it hears of its end, which a delayed command puts off. */
  private void renewWhileCommandWaits(Result finish) {
    int shard = finish.job().shard();
    time.after(
        Slots.RENEW_EVERY_MS,
        () -> {
          if (alive
              && cluster.broker.partition(cluster.topics.commands(), shard).delayedUntil
                  > time.now()) {
            link.send(
                () ->
                    write(
                        shard,
                        List.of(new Result(finish.job(), finish.token(), Result.Signal.RUNNING))),
                stored -> {});
            renewWhileCommandWaits(finish);
          }
        });
  }

  private void write(int shard, List<Result> results) {
    List<Result> plain = new ArrayList<>();
    for (Result result : results) {
      if (finishesByCommand && result.report() instanceof Outcome outcome) {
        Command finish = new Command.Finish(result.job().serial(), result.token(), outcome);
        cluster.broker.produce(
            cluster.topics.commands(),
            shard,
            new Request(new Caller(0, 0), Limits.DURATION_MS, finish).encode());
        renewWhileCommandWaits(result);
      } else {
        plain.add(result);
      }
    }
    Result.encode(
        plain, (part, record) -> cluster.broker.produce(cluster.topics.results(), shard, record));
  }
}
