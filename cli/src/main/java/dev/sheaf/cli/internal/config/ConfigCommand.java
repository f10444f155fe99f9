package dev.sheaf.cli.internal.config;

import picocli.CommandLine.Command;

/** The commands about the configuration. */
@Command(
    name = "config",
    description = "Change and show the configuration: types' defaults and queues' limits.",
    synopsisSubcommandLabel = "COMMAND",
    subcommands = {ConfigApplyCommand.class, ConfigGetCommand.class, ConfigDeleteCommand.class},
    footerHeading = "%nExamples:%n",
    footer = {"  sheaf config apply sheaf.yaml", "  sheaf config delete queues push"})
public final class ConfigCommand {}
