package dev.sheaf.proof.e2e;

import static dev.sheaf.proof.e2e.Sheaf.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.examples.Mailer;
import dev.sheaf.examples.PushExample;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the Java of the README and the manual against a real broker. */
class ExamplesIT {
  @Test
  void examplesRunAgainstARealBroker(@TempDir Path folder) throws Exception {
    try (Sheaf sheaf = Sheaf.startInDefaultNamespace()) {
      assertThat(firstBatchOfPushExample(folder)).isEqualTo("one call for [a, b, c]");

      Set<String> sent = ConcurrentHashMap.newKeySet();
      List<String> addresses = IntStream.range(0, 500).mapToObj(n -> "reader" + n).toList();
      Mailer mailer =
          new Mailer(
              address -> sent.add(address) ? Mailer.Delivery.SENT : Mailer.Delivery.THROTTLED);
      sheaf.own(mailer.start(sheaf.connection()));
      sheaf.client().enqueue(Mailer.NEWSLETTER.job(new Mailer.Newsletter(1, addresses)));
      eventually().until(() -> sent.containsAll(addresses));
    }
  }

  private static String firstBatchOfPushExample(Path folder) throws Exception {
    List<String> command =
        List.of(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            Launched.QUICK_START,
            "-cp",
            System.getProperty("java.class.path"),
            PushExample.class.getName(),
            Kafka.bootstrapServers());
    try (Launched example = new Launched(folder, Map.of(), command)) {
      Predicate<String> isCall = line -> line.startsWith("one call");
      return eventually()
          .until(() -> example.out().lines().filter(isCall).findFirst(), Optional::isPresent)
          .orElseThrow();
    }
  }
}
