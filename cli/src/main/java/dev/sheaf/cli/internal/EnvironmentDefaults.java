package dev.sheaf.cli.internal;

import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.IDefaultValueProvider;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.OptionSpec;

/**
 * Gives {@code --some-flag} the value of {@code SHEAF_SOME_FLAG} when the flag is absent. An empty
 * variable counts as unset.
 */
final class EnvironmentDefaults implements IDefaultValueProvider {
  private final Map<String, String> environment;

  EnvironmentDefaults(Map<String, String> environment) {
    this.environment = environment;
  }

  /** Null for help and version: a SHEAF_VERSION that names a release must not stop a server. */
  static @Nullable String variable(OptionSpec option) {
    if (option.usageHelp() || option.versionHelp()) {
      return null;
    }
    String name = option.longestName();
    return "SHEAF_"
        + name.substring(name.startsWith("--") ? 2 : 1).replace('-', '_').toUpperCase(Locale.ROOT);
  }

  @Override
  public @Nullable String defaultValue(ArgSpec argument) {
    String variable = argument instanceof OptionSpec option ? variable(option) : null;
    String value = variable == null ? null : environment.get(variable);
    if (value == null || value.isEmpty()) {
      return null;
    }
    if (argument.typeInfo().isBoolean()) {
      return switch (value.toLowerCase(Locale.ROOT)) {
        case "1", "yes", "on" -> "true";
        case "0", "no", "off" -> "false";
        default -> value;
      };
    }
    return value;
  }

  boolean gave(OptionSpec option, @Nullable String value) {
    return value != null && value.equals(defaultValue(option));
  }
}
