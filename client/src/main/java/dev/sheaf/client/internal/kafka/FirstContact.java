package dev.sheaf.client.internal.kafka;

import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.kafka.clients.admin.Admin;

/**
 * Tells a slow broker from one that is not there, which Kafka's clients report as the same timeout.
 * A slow one accepts a connection and keeps it open. With a wrong address none is accepted, and
 * with wrong security settings each is soon closed.
 */
enum FirstContact {
  /** The call has ended, though perhaps with an error. */
  ANSWERED,
  SLOW,
  ABSENT;

  /** Waits at most {@code limit} for the first call of a new client. */
  static FirstContact of(Admin admin, Future<?> call, Duration limit) throws InterruptedException {
    Duration half = limit.dividedBy(2);
    if (endsWithin(call, half)) {
      return ANSWERED;
    }
    double closed = count(admin, "connection-close-total");
    if (endsWithin(call, half)) {
      return ANSWERED;
    }
    // A client with wrong security settings reconnects at least once a second, so it would have
    // lost two connections or more during the second half of the wait.
    boolean keptOpen =
        count(admin, "connection-creation-total") > 0
            && count(admin, "connection-close-total") - closed < 2;
    return keptOpen ? SLOW : ABSENT;
  }

  private static boolean endsWithin(Future<?> call, Duration limit) throws InterruptedException {
    try {
      call.get(limit.toMillis(), TimeUnit.MILLISECONDS);
      return true;
    } catch (ExecutionException e) {
      return true;
    } catch (TimeoutException e) {
      return false;
    }
  }

  private static double count(Admin admin, String name) {
    return admin.metrics().values().stream()
        .filter(metric -> metric.metricName().name().equals(name))
        .mapToDouble(metric -> ((Number) metric.metricValue()).doubleValue())
        .sum();
  }
}
