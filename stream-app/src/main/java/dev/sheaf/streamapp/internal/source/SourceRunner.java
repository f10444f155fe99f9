package dev.sheaf.streamapp.internal.source;

import dev.sheaf.client.SheafException;
import dev.sheaf.client.internal.kafka.Threads;
import dev.sheaf.protocol.internal.enqueue.Refusal;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.CommitFailedException;
import org.apache.kafka.common.errors.RebalanceInProgressException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.errors.WakeupException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The thread of one source. It starts one session after another, until the entry is deleted. */
final class SourceRunner {
  private static final Logger LOG = LoggerFactory.getLogger(SourceRunner.class);
  private static final long SHORTEST_REST_MS = 250;
  private static final long LONGEST_REST_MS = 4_000;

  private final SourceContext context;
  private final String name;
  private final SourceHealth health;
  private final Thread thread;
  private volatile boolean stopping;
  private volatile @Nullable SourceSession session;
  private volatile @Nullable SourcePlan begunWith;
  private long restMs = SHORTEST_REST_MS;

  SourceRunner(SourceContext context, String name) {
    this.context = context;
    this.name = name;
    health = new SourceHealth(name);
    thread = Threads.named("source-" + name).newThread(this::run);
    thread.start();
  }

  boolean hasEnded() {
    return !thread.isAlive();
  }

  @Nullable String error() {
    return health.error();
  }

  /**
   * Ends an outdated session at once: {@code start: latest} must be settled before apply returns.
   */
  void follow() {
    SourceSession running = session;
    SourcePlan old = begunWith;
    SourcePlan now = plan();
    if (running != null && old != null && (now == null || !old.readsLike(now))) {
      running.wakeUp();
    }
  }

  /** A transaction that is under way still ends, so that it holds up no reader. */
  void stop() {
    stopping = true;
    SourceSession running = session;
    if (running != null) {
      running.wakeUp();
    }
    LockSupport.unpark(thread);
  }

  void join(Duration limit) {
    Threads.join(thread, limit);
  }

  private void run() {
    for (SourcePlan plan = plan(); plan != null && !stopping; plan = plan()) {
      try {
        read(plan);
      } catch (RuntimeException | OutOfMemoryError e) {
        note(plan, e);
      }
      rest(plan);
    }
  }

  private void read(SourcePlan plan) {
    SourceTopic topic = new SourceTopic(context, plan);
    TopicDescription described = topic.check();
    StartNote start = topic.start(described);
    if (start == null) {
      health.works();
      restMs = LONGEST_REST_MS;
      return;
    }
    Reading reading = new Reading(plan.birth(), described.topicId().toString());
    try (SourceSession running = new SourceSession(context, plan, reading, start, health)) {
      begunWith = plan;
      session = running;
      while (!stopping) {
        running.step();
        restMs = health.error() == null ? SHORTEST_REST_MS : restMs;
      }
    } finally {
      session = null;
    }
  }

  private void note(SourcePlan plan, Throwable failure) {
    LOG.debug("A session of source {} has ended", name, failure);
    if (stopping) {
      return;
    }
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof Superseded
          || cause instanceof WakeupException
          || cause instanceof CommitFailedException
          || cause instanceof RebalanceInProgressException) {
        return;
      }
      if (cause instanceof TopicAuthorizationException denial
          && denial.unauthorizedTopics().contains(plan.entry().topic())) {
        health.fails(String.valueOf(new SourceTopic(context, plan).denied(cause).getMessage()));
        return;
      }
    }
    boolean explained = failure instanceof SheafException || failure instanceof Refusal;
    health.fails(
        String.valueOf((explained ? failure : context.kafka().explain(failure)).getMessage()));
    restMs = Math.min(LONGEST_REST_MS, restMs * 2);
  }

  /** A change of the entry ends the rest. Another topic or birth starts with no fault. */
  private void rest(SourcePlan plan) {
    for (long rested = 0;
        rested < restMs && !stopping && plan.equals(plan());
        rested += SHORTEST_REST_MS) {
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(SHORTEST_REST_MS));
    }
    SourcePlan next = plan();
    if (next != null && !plan.readsLike(next)) {
      health.works();
    }
  }

  private @Nullable SourcePlan plan() {
    return SourcePlan.of(context.config().snapshot(), name);
  }
}
