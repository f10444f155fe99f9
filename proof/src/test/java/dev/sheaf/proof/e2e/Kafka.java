package dev.sheaf.proof.e2e;

import dev.sheaf.cli.internal.broker.EmbeddedBroker;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.kafka.KafkaContainer;

/**
 * The one real broker that the tests of a JVM share. Each test keeps to a namespace of its own.
 *
 * <p>It runs in a container where a Docker engine answers, and in this process where none does.
 * {@code -Dsheaf.kafka=container} or {@code embedded} forces either. The container is untested.
 */
public final class Kafka {
  private static final String IMAGE = "apache/kafka:4.4.0";

  private static String bootstrapServers;

  private Kafka() {}

  public static synchronized String bootstrapServers() {
    if (bootstrapServers == null) {
      boolean container =
          usesContainer(
              System.getProperty("sheaf.kafka", "auto"),
              () -> dockerIsSetUp() && DockerClientFactory.instance().isDockerAvailable());
      bootstrapServers = container ? startContainer() : startEmbedded();
      // Made now, or a test would wait for it with its leases running.
      ClassArchive.flags();
    }
    return bootstrapServers;
  }

  /** A new folder under the build's output. */
  public static Path scratch(String prefix) {
    try {
      return Files.createTempDirectory(
          Files.createDirectories(Path.of("target", "scratch").toAbsolutePath()), prefix);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static boolean usesContainer(String choice, BooleanSupplier engineAnswers) {
    return switch (choice) {
      case "container" -> true;
      case "embedded" -> false;
      case "auto" -> engineAnswers.getAsBoolean();
      default ->
          throw new IllegalArgumentException(
              "sheaf.kafka must be auto, container or embedded, not " + choice);
    };
  }

  /** With no sign of an engine, Testcontainers' search would only cost time and log errors. */
  private static boolean dockerIsSetUp() {
    Path home = Path.of(System.getProperty("user.home"));
    return System.getenv("DOCKER_HOST") != null
        || Stream.of(
                Path.of("/var/run/docker.sock"),
                Path.of(System.getenv().getOrDefault("XDG_RUNTIME_DIR", "/run"), "docker.sock"),
                home.resolve(".docker/run/docker.sock"),
                home.resolve(".docker/desktop/docker.sock"),
                home.resolve(".testcontainers.properties"))
            .anyMatch(Files::exists);
  }

  /** Testcontainers removes the container when this JVM ends. */
  private static String startContainer() {
    KafkaContainer container =
        new KafkaContainer(IMAGE)
            .withEnv("KAFKA_TRANSACTION_ABORT_TIMED_OUT_TRANSACTION_CLEANUP_INTERVAL_MS", "1000");
    container.start();
    return container.getBootstrapServers();
  }

  private static String startEmbedded() {
    try {
      return EmbeddedBroker.start(scratch("broker"), 0).bootstrapServers();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
