package dev.sheaf.cli.internal;

import dev.sheaf.cli.internal.console.Terminal;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.Callable;
import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** Prints the shell completion script. */
@Command(
    name = "completion",
    description = {
      "Print a completion script for bash and zsh.",
      "To use it: source <(sheaf completion)"
    })
final class CompletionCommand implements Callable<Integer> {
  private final Terminal terminal;

  @Spec CommandSpec spec;

  CompletionCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() throws Terminal.OutputFailure {
    String script = AutoComplete.bash(spec.root().name(), spec.root().commandLine());
    terminal.printExactly(script.getBytes(StandardCharsets.UTF_8));
    return 0;
  }
}
