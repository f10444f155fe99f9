package dev.sheaf.cli.internal;

import picocli.CommandLine.Help;
import picocli.CommandLine.Help.Ansi.Text;
import picocli.CommandLine.Model.CommandSpec;

/** Help that names each flag's environment variable after its description. */
final class VariableHelp extends Help {
  VariableHelp(CommandSpec command, ColorScheme colors) {
    super(command, colors);
    // The arguments are parsed by now, and descriptions may use ${DEFAULT-VALUE}.
    command.interpolateVariables(true);
    command
        .usageMessage()
        .abbreviateSynopsis(true)
        .sortOptions(false)
        .descriptionHeading("%n")
        .parameterListHeading("%nArguments:%n")
        .optionListHeading("%nFlags:%n")
        .commandListHeading("%nCommands:%n");
  }

  @Override
  public IOptionRenderer createDefaultOptionRenderer() {
    IOptionRenderer plain = super.createDefaultOptionRenderer();
    return (option, labels, colors) -> {
      Text[][] rows = plain.render(option, labels, colors);
      String variable = EnvironmentDefaults.variable(option);
      if (variable != null) {
        Text[] last = rows[rows.length - 1];
        last[last.length - 1] = last[last.length - 1].concat(" [" + variable + "]");
      }
      return rows;
    };
  }
}
