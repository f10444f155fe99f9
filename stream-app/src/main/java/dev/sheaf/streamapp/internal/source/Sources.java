package dev.sheaf.streamapp.internal.source;

import dev.sheaf.streamapp.internal.metrics.SourceMeters;
import dev.sheaf.streamapp.internal.topics.ConfigCopy;
import dev.sheaf.streamapp.internal.topics.Offsets;
import dev.sheaf.streamapp.internal.topics.OptionalTopic;
import dev.sheaf.streamapp.internal.valve.OfferTail;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Runs the configuration's sources on this instance, and tells the others what stops one. */
public final class Sources implements AutoCloseable {
  private static final Duration STOP_WITHIN = Duration.ofSeconds(5);

  private record Reported(String error, long at) {}

  private final SourceContext context;
  private final SourceListing listing;
  private final String instance = UUID.randomUUID().toString();
  private final Map<String, SourceRunner> runners = new ConcurrentHashMap<>();
  private final Map<String, Reported> reported = new ConcurrentHashMap<>();
  private boolean closed;

  public Sources(
      Offsets offsets,
      SourceSettings settings,
      ConfigCopy config,
      OptionalTopic notesTopic,
      OfferTail offers,
      int shards,
      SourceMeters meters) {
    context =
        new SourceContext(
            instance,
            offsets,
            settings,
            config,
            notesTopic,
            new NoteWriter(offsets.kafka()),
            new IntakeWatch(offsets, offers, shards),
            meters);
    listing = new SourceListing(offsets.kafka(), offsets.admin());
  }

  /** Starts a runner for each source that has none. To be called often; it never waits. */
  public synchronized void follow() {
    if (closed) {
      return;
    }
    Set<String> names = context.config().configuration().sources().keySet();
    context.meters().keepOnly(names);
    runners.values().removeIf(SourceRunner::hasEnded);
    runners.values().forEach(SourceRunner::follow);
    names.forEach(name -> runners.computeIfAbsent(name, unused -> new SourceRunner(context, name)));
  }

  /**
   * Writes each fault that is new, over or due to be repeated. To be called often, by one thread.
   */
  public void report() {
    if (context.notesTopic().partitions() == 0) {
      return;
    }
    for (String name : List.copyOf(reported.keySet())) {
      SourceRunner runner = runners.get(name);
      if (runner == null || runner.error() == null) {
        context.notes().put(SourceNotes.faultKey(name, instance), null);
        reported.remove(name);
      }
    }
    runners.forEach((name, runner) -> report(name, runner.error()));
  }

  /**
   * Only the instance that is {@code inCharge} shows the gauges, so that their sum is the whole.
   */
  public void measure(boolean inCharge) {
    ConfigCopy.Snapshot config = context.config().snapshot();
    List<SourceStatus> all = List.of();
    try {
      if (inCharge && context.notesTopic().partitions() == 0) {
        all = listing.withoutNotes(config.configuration().sources().values());
      } else if (inCharge) {
        all =
            listing.of(
                config.configuration(),
                config.stored(),
                notes ->
                    notes
                        .abandoned(System.currentTimeMillis())
                        .forEach(context.notes()::removeSoon));
      }
    } finally {
      // If Kafka does not answer, an old figure must not pass for the present one.
      context
          .meters()
          .show(
              all.stream()
                  .map(
                      source ->
                          new SourceMeters.State(
                              source.name(),
                              source.lag(),
                              source.state() == SourceStatus.State.FAILING,
                              source.state() == SourceStatus.State.PAUSED))
                  .toList());
    }
  }

  @Override
  public synchronized void close() {
    if (closed) {
      return;
    }
    closed = true;
    runners.values().forEach(SourceRunner::stop);
    long deadline = System.nanoTime() + STOP_WITHIN.toNanos();
    runners.values().forEach(runner -> runner.join(Duration.ofNanos(deadline - System.nanoTime())));
    reported
        .keySet()
        .forEach(name -> context.notes().removeSoon(SourceNotes.faultKey(name, instance)));
    context.notes().close();
  }

  private void report(String name, @Nullable String error) {
    Reported last = reported.get(name);
    long now = System.nanoTime();
    if (error != null
        && (last == null
            || !last.error.equals(error)
            || now - last.at >= SourceNotes.REPEAT.toNanos())) {
      context.notes().put(SourceNotes.faultKey(name, instance), new SourceNotes.Fault(error));
      reported.put(name, new Reported(error, now));
    }
  }
}
