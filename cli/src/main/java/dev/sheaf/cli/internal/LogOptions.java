package dev.sheaf.cli.internal;

import java.util.Locale;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The logging flags, which every command has. */
final class LogOptions {
  enum Level {
    ERROR,
    WARN,
    INFO,
    DEBUG,
    TRACE;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  enum Format {
    TEXT,
    JSON;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  @Option(
      names = "--log-level",
      order = 90,
      paramLabel = "LEVEL",
      scope = ScopeType.INHERIT,
      description =
          "error, warn (the default), info, debug or trace. Kafka's warnings show from info on, "
              + "stack traces from debug on.")
  Level level = Level.WARN;

  @Option(
      names = "--log-format",
      order = 90,
      paramLabel = "FORMAT",
      scope = ScopeType.INHERIT,
      description = "text (the default) or json.")
  Format format = Format.TEXT;

  boolean showsTraces() {
    return level == Level.DEBUG || level == Level.TRACE;
  }
}
