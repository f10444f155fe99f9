package dev.sheaf.cli.internal.flags;

import dev.sheaf.client.Connection;
import dev.sheaf.streamapp.internal.source.registry.SchemaRegistry;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The flag that names the schema registry. */
public final class RegistryFlag {
  @Spec(Spec.Target.MIXEE)
  CommandSpec command;

  @Option(
      names = "--schema-registry",
      paramLabel = "URL",
      description =
          "For sources of the format registry. Default: schema.registry.url in the client properties.")
  @Nullable String urls;

  /** The connection with the flag among its properties, which are checked. */
  public Connection on(Connection connection) {
    Connection named =
        urls == null ? connection : connection.properties(Map.of(SchemaRegistry.URL, urls));
    FlagValues.checked(command, () -> SchemaRegistry.of(named));
    return named;
  }
}
