package dev.sheaf.cli.internal;

import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The logging flags, which every command has. */
final class LogOptions {
  enum Level {
    error,
    warn,
    info,
    debug,
    trace
  }

  enum Format {
    text,
    json
  }

  @Option(
      names = "--log-level",
      order = 90,
      paramLabel = "LEVEL",
      scope = ScopeType.INHERIT,
      description =
          "error, warn (the default), info, debug or trace. Kafka's warnings show from info on, "
              + "stack traces from debug on.")
  Level level = Level.warn;

  @Option(
      names = "--log-format",
      order = 90,
      paramLabel = "FORMAT",
      scope = ScopeType.INHERIT,
      description = "text (the default) or json.")
  Format format = Format.text;

  boolean showsTraces() {
    return level == Level.debug || level == Level.trace;
  }
}
