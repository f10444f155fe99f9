package dev.sheaf.proof.e2e;

import static dev.sheaf.proof.e2e.Sheaf.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.client.Connection;
import dev.sheaf.client.Enqueue;
import dev.sheaf.streamapp.internal.service.Service;
import dev.sheaf.streamapp.internal.service.ServiceSettings;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.junit.jupiter.api.Test;

/** What a rolling update waits for. */
class StandbyIT {
  private static final CountDownLatch MAY_READ = new CountDownLatch(1);
  private static final int ACCEPTABLE_LAG = 20;

  /** Slows the reading of the changelog. To stop it would keep every new task from starting. */
  public static final class Held extends PollInterceptor {
    @Override
    public ConsumerRecords<byte[], byte[]> onConsume(ConsumerRecords<byte[], byte[]> records) {
      try {
        MAY_READ.await(200, TimeUnit.MILLISECONDS);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
      return records;
    }
  }

  @Test
  void instanceIsReadyWhileItsStandbyIsBehindAndCaughtUpOnlyAfterwards() {
    try (Sheaf sheaf = Sheaf.namespace(1)) {
      Connection connection =
          sheaf.connection().properties(Map.of("acceptable.recovery.lag", ACCEPTABLE_LAG));
      Service first = sheaf.own(serve(connection, new SimpleMeterRegistry()));
      // Each idempotency key is a record of the changelog, where the jobs share a few.
      sheaf.submitAll(
          IntStream.range(0, 1_000).mapToObj(i -> Enqueue.of("t", i).idempotencyKey("key " + i)));
      eventually().untilAsserted(() -> assertThat(first.whyNotCaughtUp()).isEmpty());

      MeterRegistry meters = new SimpleMeterRegistry();
      Map<String, Object> held =
          Map.of(
              "restore.consumer.interceptor.classes",
              Held.class.getName(),
              "restore.consumer.max.poll.records",
              1);
      Service second = sheaf.own(serve(connection.properties(held), meters));
      try {
        eventually()
            .untilAsserted(
                () -> {
                  assertThat(second.isReady()).isTrue();
                  assertThat(second.whyNotCaughtUp().orElse("")).contains("offsets behind");
                  assertThat(meters.find("sheaf.streams.standby.lag").gauges())
                      .anyMatch(lag -> lag.value() > ACCEPTABLE_LAG);
                });
      } finally {
        MAY_READ.countDown();
      }
      eventually().untilAsserted(() -> assertThat(second.whyNotCaughtUp()).isEmpty());
    }
  }

  private static Service serve(Connection connection, MeterRegistry meters) {
    return Service.start(
        new ServiceSettings(connection, Kafka.scratch("state"), 1, Set.of(), true, 1, 1), meters);
  }
}
