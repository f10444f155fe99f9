package dev.sheaf.cli.internal.inspect;

import picocli.CommandLine.Command;

/** The commands about jobs. */
@Command(
    name = "jobs",
    description = "Find, show, edit, retry and delete jobs.",
    synopsisSubcommandLabel = "COMMAND",
    subcommands = {
      GetCommand.class,
      ListCommand.class,
      EditCommand.class,
      RetryCommand.class,
      DeleteCommand.class
    },
    footerHeading = "%nExamples:%n",
    footer = {"  sheaf jobs list --status dead", "  sheaf jobs retry --queue push"})
public final class JobsCommand {}
