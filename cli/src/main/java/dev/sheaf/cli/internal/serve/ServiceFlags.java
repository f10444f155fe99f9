package dev.sheaf.cli.internal.serve;

import dev.sheaf.cli.internal.flags.FlagValues;
import dev.sheaf.cli.internal.flags.RegistryFlag;
import dev.sheaf.client.Connection;
import dev.sheaf.protocol.internal.enqueue.Names;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.streamapp.internal.http.HttpSettings;
import dev.sheaf.streamapp.internal.http.tls.TlsFiles;
import dev.sheaf.streamapp.internal.service.ServiceSettings;
import dev.sheaf.streamapp.internal.source.SourceSettings;
import dev.sheaf.streamapp.internal.source.registry.SchemaRegistry;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The flags that {@code serve} and {@code dev} share. */
final class ServiceFlags {
  @Spec(Spec.Target.MIXEE)
  CommandSpec command;

  @Option(
      names = "--shards",
      paramLabel = "N",
      description = "Fixed when the topics are made. Default: as the topics have, or 8.")
  int shards;

  @Option(
      names = "--state-dir",
      paramLabel = "DIR",
      description =
          "This instance's state. Default: .sheaf/state, or for dev, state in the data directory.")
  @Nullable Path stateDir;

  @Option(
      names = "--direct-queues",
      paramLabel = "QUEUE",
      split = Names.COMMA,
      splitSynopsisLabel = ",",
      description = "Queues whose jobs go to a plain topic, for ordinary consumer groups.")
  List<String> directQueues = List.of();

  @Option(names = "--threads", paramLabel = "N", description = "Stream threads. Default: 1.")
  int threads = 1;

  @Option(
      names = "--standby-replicas",
      paramLabel = "N",
      description = "Warm copies of each shard on other instances. Default: 0.")
  int standbyReplicas;

  @Option(names = "--no-create-topics", description = "Use only topics that exist already.")
  boolean noCreateTopics;

  @Option(
      names = "--source-topics",
      paramLabel = "REGEX",
      description = "Sources may read only topics whose whole name matches. Default: any.")
  String sourceTopics = ".*";

  @Option(
      names = "--http-host",
      paramLabel = "HOST",
      description =
          "Default: 127.0.0.1. An address beyond loopback needs --http-token, --http-client-ca or --http-no-auth.")
  String httpHost = HttpSettings.DEFAULT_HOST;

  @Option(
      names = "--http-port",
      paramLabel = "PORT",
      converter = FlagValues.AsPort.class,
      description = "For the API, the dashboard and metrics; 0 picks a free one. Default: 7890.")
  int httpPort = HttpSettings.DEFAULT_PORT;

  @Option(
      names = "--http-token",
      paramLabel = "TOKEN",
      description = "The bearer token that requests need. Prefer the variable: ps shows flags.")
  @Nullable String httpToken;

  @Option(
      names = "--http-read-token",
      paramLabel = "TOKEN",
      description = "A second bearer token, which can look but change nothing and take no job.")
  @Nullable String httpReadToken;

  @Option(
      names = "--http-tls-cert",
      paramLabel = "FILE",
      description =
          "Serve TLS with this PEM certificate and its chain. Read again when it changes.")
  @Nullable Path httpTlsCert;

  @Option(
      names = "--http-tls-key",
      paramLabel = "FILE",
      description = "The certificate's PEM key, with no passphrase.")
  @Nullable Path httpTlsKey;

  @Option(
      names = "--http-client-ca",
      paramLabel = "FILE",
      description =
          "Demand a client certificate from one of these PEM authorities, in place of --http-token.")
  @Nullable Path httpClientCa;

  @Option(names = "--http-no-auth", description = "Serve beyond loopback without a token.")
  boolean httpNoAuth;

  @Mixin final RegistryFlag registry = new RegistryFlag();

  @Option(
      names = "--http-allow-reset",
      description = "Let POST /reset delete all jobs and schedules, as dev always does.")
  boolean httpAllowReset;

  ServiceSettings service(Connection kafka, Path defaultStateDir) {
    Connection connection = registry.on(kafka);
    return FlagValues.checked(
        command,
        () ->
            new ServiceSettings(
                connection,
                Objects.requireNonNullElse(stateDir, defaultStateDir),
                shards,
                Set.copyOf(directQueues),
                !noCreateTopics,
                threads,
                standbyReplicas,
                new SourceSettings(sourceTopics(), SchemaRegistry.of(connection))));
  }

  private Pattern sourceTopics() {
    try {
      return Pattern.compile(sourceTopics);
    } catch (PatternSyntaxException e) {
      throw new IllegalArgumentException(
          "--source-topics %s is not a regular expression: %s; for example, shop\\..*|clicks"
              .formatted(Json.quote(sourceTopics), e.getDescription()),
          e);
    }
  }

  HttpSettings http() {
    return FlagValues.checked(
        command,
        () ->
            new HttpSettings(
                httpHost,
                httpPort,
                httpToken,
                httpNoAuth,
                httpReadToken,
                TlsFiles.ofFlags(httpTlsCert, httpTlsKey, httpClientCa),
                httpAllowReset));
  }
}
