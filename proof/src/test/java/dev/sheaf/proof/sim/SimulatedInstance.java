package dev.sheaf.proof.sim;

import dev.sheaf.engine.internal.shard.StaleCopyException;
import dev.sheaf.engine.internal.shard.StartingShard;
import dev.sheaf.engine.internal.stage.Input;
import dev.sheaf.engine.internal.stage.Outlet;
import dev.sheaf.protocol.internal.config.Configuration;
import dev.sheaf.protocol.internal.wire.WorkRequest;
import java.util.ArrayList;
import java.util.List;

/** One service process: a stream thread whose tasks share a transaction and a wall clock. */
final class SimulatedInstance implements Outlet {
  private static final long BUSY_TICK_MS = 5;
  private static final long TRANSACTION_TIMEOUT_MS = 10_000;

  long clockOffset;
  final StartingShard.Discards discards = new StartingShard.Discards();

  private final SimulatedCluster cluster;
  private final Timeline time;
  private final Broker broker;
  private final Alarm alarm;
  private final List<Task> tasks = new ArrayList<>();
  private List<Partition.Entry> transaction = new ArrayList<>();
  private boolean commitWanted;
  private long commitAllowedAt;
  private long busyUntil;
  private long frozenUntil;

  /** When the commit that an outage is blocking began, or 0. */
  private long committingSince;

  SimulatedInstance(SimulatedCluster cluster) {
    this.cluster = cluster;
    this.time = cluster.time;
    this.broker = cluster.broker;
    this.alarm = new Alarm(time, this::step);
  }

  void run(Task task) {
    tasks.add(task);
    task.start(this, alarm, clock());
    alarm.wakeBy(time.now());
  }

  /** Gives up its tasks uncommitted. Its open transaction blocks readers for {@code blockMs}. */
  List<Task> crash(long blockMs) {
    broker.abort(transaction, time.now() + blockMs);
    transaction = new ArrayList<>();
    committingSince = 0;
    List<Task> lost = List.copyOf(tasks);
    tasks.clear();
    lost.forEach(Task::stop);
    return lost;
  }

  /** Aborts its transaction and replays from the last commit. */
  void abort() {
    crash(0).forEach(this::run);
  }

  boolean runs(Task task) {
    return tasks.contains(task);
  }

  void freeze(long millis) {
    frozenUntil = Math.max(frozenUntil, time.now() + millis);
  }

  @Override
  public void send(String topic, int partition, byte[] key, byte[] value) {
    if (!exists(topic, partition)) {
      throw new IllegalStateException(
          "a send to " + topic + "-" + partition + ", which is missing");
    }
    // Of a tombstone, only the key is written.
    cluster
        .bug
        .output(topic, value != null ? value : key)
        .forEach(record -> transaction.add(broker.write(topic, partition, record, null)));
  }

  @Override
  public boolean exists(String topic, int partition) {
    return Math.max(0, partition) < broker.partitions(topic).size();
  }

  @Override
  public Configuration configuration() {
    return cluster.bug.configuration(cluster.configuration);
  }

  @Override
  public long foldedUpTo() {
    return cluster.foldedUpTo();
  }

  @Override
  public void needMailboxes(String pool, int members) {
    cluster.pool.needMailboxes(members);
  }

  private long clock() {
    return time.now() + clockOffset;
  }

  private void step() {
    long now = time.now();
    long blockedUntil = Math.max(frozenUntil, committingSince != 0 ? broker.downUntil : 0);
    if (now < blockedUntil) {
      alarm.wakeBy(blockedUntil);
      return;
    }
    if (committingSince != 0) {
      endCommit();
    }
    if (!broker.isDown()) {
      tasks.forEach(this::poll);
    }
    for (Task task : tasks) {
      tick(task);
    }
    if (commitWanted && now >= commitAllowedAt) {
      tasks.forEach(task -> task.stage.beforeCommit(clock()));
      committingSince = now;
      if (!broker.isDown()) {
        endCommit();
      }
    }
    alarm.wakeBy(
        commitWanted
            ? Math.max(now + 1, commitAllowedAt)
            : now + (now < busyUntil ? BUSY_TICK_MS : cluster.idleTickMs));
  }

  private void tick(Task task) {
    try {
      commitWanted |= task.stage.tick(cluster.bug.tickTime(clock()));
    } catch (StaleCopyException stale) {
      cluster.discardedCopies++;
      task.stop();
      // Streams wipes nothing if it loses its tasks just then.
      if (time.chance(0.7)) {
        task.store.restoreFromNothing();
      }
      task.start(this, alarm, clock());
    }
  }

  /** The inputs of a task have no order among them. */
  private void poll(Task task) {
    if (!task.stage.isStarted()) {
      return;
    }
    int inputs = task.readers.size();
    int first = time.random.nextInt(inputs);
    for (int i = 0; i < inputs; i++) {
      Partition.Reader reader = task.readers.get((first + i) % inputs);
      for (Input read = reader.poll(time.now()); read != null; read = reader.poll(time.now())) {
        Input input = cluster.bug.input(read);
        if (input != null) {
          task.stage.receive(input, clock());
        }
        if (task.stage.wantsCommitAfterInput()) {
          commitWanted = true;
          busyUntil = time.now() + WorkRequest.MIN_GAP_MS;
        }
      }
    }
  }

  private void endCommit() {
    boolean timedOut = time.now() - committingSince > TRANSACTION_TIMEOUT_MS;
    committingSince = 0;
    commitWanted = false;
    commitAllowedAt = time.now() + broker.hopMs / 2;
    if (timedOut || time.chance(cluster.abortChance)) {
      abort();
      return;
    }
    List<Partition.Entry> sent = transaction;
    transaction = new ArrayList<>();
    broker.commit(sent);
    tasks.forEach(Task::commit);
  }
}
