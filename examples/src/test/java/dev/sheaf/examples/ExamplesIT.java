package dev.sheaf.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sheaf.cli.internal.broker.EmbeddedBroker;
import dev.sheaf.client.Connection;
import dev.sheaf.client.SheafClient;
import dev.sheaf.streamapp.internal.service.Service;
import dev.sheaf.streamapp.internal.service.ServiceSettings;
import dev.sheaf.worker.Worker;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class ExamplesIT {
  @Test
  @Timeout(value = 3, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void examplesRunAgainstARealBroker(@TempDir Path folder) throws Exception {
    try (EmbeddedBroker broker = EmbeddedBroker.start(folder.resolve("kafka"), 0)) {
      Connection connection = Connection.to(broker.bootstrapServers());
      try (Service service =
          Service.start(
              ServiceSettings.of(connection, folder.resolve("state")), new SimpleMeterRegistry())) {
        service.awaitReady(Duration.ofMinutes(1));
        assertThat(firstBatchOfPushExample(broker)).isEqualTo("one call for [a, b, c]");

        Set<String> sent = ConcurrentHashMap.newKeySet();
        List<String> addresses = IntStream.range(0, 500).mapToObj(n -> "reader" + n).toList();
        Mailer mailer =
            new Mailer(
                address -> sent.add(address) ? Mailer.Delivery.SENT : Mailer.Delivery.THROTTLED);
        try (SheafClient client = SheafClient.connect(connection);
            Worker worker = mailer.start(connection)) {
          client.enqueue(Mailer.NEWSLETTER.job(new Mailer.Newsletter(1, addresses)));
          await().atMost(Duration.ofMinutes(1)).until(() -> sent.containsAll(addresses));
        }
      }
    }
  }

  private static String firstBatchOfPushExample(EmbeddedBroker broker) throws IOException {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    Process example =
        new ProcessBuilder(
                java,
                "-cp",
                System.getProperty("java.class.path"),
                PushExample.class.getName(),
                broker.bootstrapServers())
            .redirectErrorStream(true)
            .start();
    CompletableFuture.delayedExecutor(2, TimeUnit.MINUTES).execute(example::destroyForcibly);
    try {
      return example
          .inputReader()
          .lines()
          .filter(line -> line.startsWith("one call"))
          .findFirst()
          .orElse("nothing");
    } finally {
      example.destroy();
      example.onExit().join();
    }
  }
}
