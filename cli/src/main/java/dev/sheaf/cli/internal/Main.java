package dev.sheaf.cli.internal;

import dev.sheaf.cli.internal.console.Terminal;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IFactory;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.RunLast;
import picocli.CommandLine.ScopeType;

/**
 * The {@code sheaf} command. It exits with 0 on success, 1 on failure or refused input, and 2 on
 * wrong usage.
 */
@Command(
    name = "sheaf",
    description = "A batching job service on Kafka.",
    synopsisSubcommandLabel = "COMMAND",
    versionProvider = Main.Version.class,
    footer = "%nRun 'sheaf COMMAND --help' for a command's flags.")
public final class Main {
  @Option(
      names = {"-h", "--help"},
      order = 100,
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  @Option(
      names = {"-V", "--version"},
      order = 100,
      versionHelp = true,
      description = "Show the version.")
  boolean version;

  @Mixin final LogOptions log = new LogOptions();

  private Main() {}

  public static void main(String[] args) {
    Terminal terminal = Terminal.system();
    // A lambda, because a method reference would load Logback for help as well.
    System.exit(run(terminal, System.getenv(), log -> Logging.configure(log), args));
  }

  /** Runs a command in this process, whose logging it leaves alone, and gives the exit status. */
  public static int run(Terminal terminal, Map<String, String> environment, String... args) {
    return run(terminal, environment, log -> {}, args);
  }

  /** Runs a command line, with more subcommands than the built-in ones if any are given. */
  static int run(
      Terminal terminal,
      Map<String, String> environment,
      Consumer<LogOptions> startLogging,
      String[] args,
      Object... moreCommands) {
    Main main = new Main();
    CommandLine line = new CommandLine(main, factory(terminal));
    Subcommands.addTo(line, List.of(args));
    for (Object command : moreCommands) {
      line.addSubcommand(command);
    }
    EnvironmentDefaults defaults = new EnvironmentDefaults(environment);
    ExitReport report = new ExitReport(terminal, defaults, main.log);
    line.setOut(terminal.helpWriter())
        // Arguments may be another program's, or secrets: "@file" and "${name}" stay as typed.
        .setExpandAtFiles(false)
        .setInterpolateVariables(false)
        // Otherwise a switch would mean the opposite of its variable when both are given.
        .setToggleBooleanFlags(true)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setUsageHelpWidth(100)
        .setUsageHelpLongOptionsMaxWidth(30)
        .setDefaultValueProvider(defaults)
        .setHelpFactory(VariableHelp::new)
        .setParameterExceptionHandler((e, given) -> report.wrongUsage(e))
        .setExecutionExceptionHandler((e, command, parsed) -> report.failure(e))
        .setExecutionStrategy(
            parsed -> {
              Integer helped = CommandLine.executeHelpRequest(parsed);
              if (helped != null) {
                return helped;
              }
              if (!parsed.hasSubcommand()) {
                throw new ParameterException(line, "a command is needed");
              }
              startLogging.accept(main.log);
              return new RunLast().execute(parsed);
            });
    try {
      return line.execute(args);
    } catch (Error e) {
      return report.failure(e);
    }
  }

  private static IFactory factory(Terminal terminal) {
    return new IFactory() {
      @Override
      public <K> K create(Class<K> type) throws Exception {
        try {
          return type.getDeclaredConstructor(Terminal.class).newInstance(terminal);
        } catch (NoSuchMethodException e) {
          return CommandLine.defaultFactory().create(type);
        }
      }
    };
  }

  /** The version in the jar's manifest. */
  static final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() {
      String version = Main.class.getPackage().getImplementationVersion();
      return new String[] {"sheaf " + Objects.requireNonNullElse(version, "(not packaged)")};
    }
  }
}
