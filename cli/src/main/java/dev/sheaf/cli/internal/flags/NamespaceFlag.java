package dev.sheaf.cli.internal.flags;

import dev.sheaf.client.Connection;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/**
 * The {@code --namespace} flag, which picks one of the Sheaf services that share a Kafka cluster.
 */
public final class NamespaceFlag {
  @Spec(Spec.Target.MIXEE)
  CommandSpec command;

  @Option(
      names = "--namespace",
      order = 80,
      paramLabel = "NAME",
      description = "The prefix of every topic and group. Default: sheaf.")
  String namespace = "sheaf";

  public Connection on(String bootstrapServers) {
    return FlagValues.checked(command, () -> Connection.to(bootstrapServers).namespace(namespace));
  }
}
