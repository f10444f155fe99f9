package dev.sheaf.cli.internal.flags;

import dev.sheaf.client.Connection;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Properties;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The flags that say how to reach Kafka. */
public final class KafkaFlags {
  @Spec(Spec.Target.MIXEE)
  CommandSpec command;

  @Option(
      names = "--bootstrap-server",
      order = 80,
      paramLabel = "HOST:PORT",
      description = "Kafka's brokers, separated by commas. Default: localhost:9092.")
  @Nullable String bootstrapServers;

  @Option(
      names = "--command-config",
      order = 80,
      paramLabel = "FILE",
      description = "A file of Kafka client properties, such as those for TLS and SASL.")
  @Nullable Path config;

  @Mixin final NamespaceFlag namespace = new NamespaceFlag();

  @Option(
      names = "--request-timeout",
      order = 80,
      paramLabel = "DURATION",
      converter = FlagValues.AsDuration.class,
      description = "How long to wait for a receipt or an answer. Default: 30s.")
  Duration timeout = Duration.ofSeconds(30);

  public Connection connection() {
    Properties properties = config == null ? new Properties() : ConfigFile.load(config);
    String servers =
        bootstrapServers != null
            ? bootstrapServers
            : properties.getProperty("bootstrap.servers", "localhost:9092").strip();
    return FlagValues.checked(
        command, () -> namespace.on(servers).properties(properties).timeout(timeout));
  }
}
