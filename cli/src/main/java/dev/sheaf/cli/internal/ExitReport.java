package dev.sheaf.cli.internal;

import dev.sheaf.cli.internal.console.CommandFailure;
import dev.sheaf.cli.internal.console.Terminal;
import dev.sheaf.client.SheafException;
import dev.sheaf.protocol.internal.enqueue.Suggestion;
import org.apache.kafka.common.utils.Utils;
import picocli.CommandLine;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Tells the user why a command did not run or did not finish, and picks the exit status. */
final class ExitReport {
  private final Terminal terminal;
  private final EnvironmentDefaults defaults;
  private final LogOptions log;

  ExitReport(Terminal terminal, EnvironmentDefaults defaults, LogOptions log) {
    this.terminal = terminal;
    this.defaults = defaults;
    this.log = log;
  }

  int wrongUsage(ParameterException e) {
    CommandLine command = e.getCommandLine();
    String message = String.valueOf(e.getMessage());
    if (e instanceof UnmatchedArgumentException unmatched && !unmatched.getUnmatched().isEmpty()) {
      message = unknown(unmatched);
    } else if (e.getArgSpec() instanceof OptionSpec option && defaults.gave(option, e.getValue())) {
      message += " (set by " + EnvironmentDefaults.variable(option) + ")";
    }
    terminal.error(message);
    if (!command.getSubcommands().isEmpty()) {
      terminal.note("Commands: " + String.join(", ", command.getSubcommands().keySet()));
    }
    terminal.note("Run '" + command.getCommandSpec().qualifiedName() + " --help' for usage.");
    return ExitCode.USAGE;
  }

  private static String unknown(UnmatchedArgumentException e) {
    String word = e.getUnmatched().get(0);
    String what =
        e.isUnknownOption()
            ? "unknown flag"
            : e.getCommandLine().getSubcommands().isEmpty()
                ? "unexpected argument"
                : "unknown command";
    // What follows the sign may be a secret.
    String shown = e.isUnknownOption() ? word.replaceFirst("(?s)=.*", "") : word;
    String hint =
        Suggestion.nearMiss(shown, e.getSuggestions())
            .map(near -> "; did you mean " + near + "?")
            .orElse("");
    return what + " '" + shown + "'" + hint;
  }

  int failure(Throwable e) {
    if (e instanceof Terminal.OutputFailure output && output.readerHasGone()) {
      // As with other tools, "| head" is not worth a message.
      return ExitCode.SOFTWARE;
    }
    if (e instanceof CommandFailure
        || e instanceof SheafException
        || e instanceof Terminal.OutputFailure) {
      terminal.error(String.valueOf(e.getMessage()));
    } else {
      String hint = log.showsTraces() ? "" : " (--log-level debug shows where)";
      terminal.error("unexpected failure: " + e + hint);
    }
    if (log.showsTraces()) {
      terminal.detail(Utils.stackTrace(e));
    }
    return ExitCode.SOFTWARE;
  }
}
