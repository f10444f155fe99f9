package dev.sheaf.client.internal.config;

import dev.sheaf.client.Connection;
import dev.sheaf.client.UnavailableException;
import dev.sheaf.client.internal.query.JobQueries;
import dev.sheaf.client.internal.send.Channel;
import dev.sheaf.client.internal.send.Gateway;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.wire.Command;
import dev.sheaf.protocol.internal.wire.JobFilter;
import dev.sheaf.protocol.internal.wire.JobView;
import java.time.Duration;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/**
 * Refuses one change if it gives a new queue, tenant or key to a type that has jobs. Only the
 * shards know that. If none answers, the change goes ahead with a warning.
 */
final class RegroupCheck {
  private static final Duration ANSWER_WITHIN = Duration.ofSeconds(5);
  private static final String EFFECT =
      "starts new batches, lines of order, unique keys and idempotency keys";

  private final Connection connection;
  private final boolean forced;
  private final Set<String> seen = new HashSet<>();
  private final Set<String> unchecked = new TreeSet<>();

  RegroupCheck(Connection connection, boolean forced) {
    this.connection =
        connection.timeout(Collections.min(List.of(connection.timeout(), ANSWER_WITHIN)));
    this.forced = forced;
  }

  /** Asks about each type once. Throws {@link ConfigRefusal}. */
  void check(List<String> regrouped) {
    Set<String> types = new TreeSet<>(regrouped);
    types.removeAll(seen);
    seen.addAll(types);
    if (forced || types.isEmpty()) {
      return;
    }
    try (Gateway gateway = new Gateway(connection)) {
      if (!isAnyShardUp(gateway)) {
        unchecked.addAll(types);
        return;
      }
      List<JobView> found = firstJob(gateway, types);
      if (!found.isEmpty()) {
        throw new ConfigRefusal(
            "type %s has jobs, and a new queue, tenant or key for it %s; nothing was changed. Wait until they are gone, or use --force (?force=true)"
                .formatted(Json.quote(found.get(0).policy().type()), EFFECT));
      }
    }
  }

  List<String> warnings() {
    return unchecked.isEmpty()
        ? List.of()
        : List.of(
            "the service does not answer, so it is not known whether there are jobs of %s; a new queue, tenant or key %s"
                .formatted(QueueAdvice.named("type", unchecked), EFFECT));
  }

  private static boolean isAnyShardUp(Channel channel) {
    CompletableFuture<?>[] calls =
        IntStream.range(0, channel.shards())
            .mapToObj(shard -> channel.call(shard, new Command.Errors(0)))
            .toArray(CompletableFuture<?>[]::new);
    try {
      Channel.await(CompletableFuture.anyOf(calls));
      return true;
    } catch (UnavailableException e) {
      return false;
    }
  }

  private static List<JobView> firstJob(Channel channel, Set<String> types) {
    try {
      return Channel.await(
              new JobQueries(channel)
                  .list(new JobFilter(null, null, types, null), null, false, 1, false))
          .jobs();
    } catch (UnavailableException e) {
      throw new UnavailableException(
          "a shard has not said whether there are jobs of %s, so nothing was changed; try again, or use --force (?force=true)"
              .formatted(QueueAdvice.named("type", types)),
          e);
    }
  }
}
