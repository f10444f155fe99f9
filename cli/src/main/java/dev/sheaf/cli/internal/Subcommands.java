package dev.sheaf.cli.internal;

import dev.sheaf.cli.internal.config.ConfigCommand;
import dev.sheaf.cli.internal.demo.DemoCommand;
import dev.sheaf.cli.internal.enqueue.EnqueueCommand;
import dev.sheaf.cli.internal.inspect.CronsCommand;
import dev.sheaf.cli.internal.inspect.JobsCommand;
import dev.sheaf.cli.internal.inspect.QueuesCommand;
import dev.sheaf.cli.internal.inspect.RejectedCommand;
import dev.sheaf.cli.internal.inspect.SetAsideCommand;
import dev.sheaf.cli.internal.inspect.SourcesCommand;
import dev.sheaf.cli.internal.serve.DevCommand;
import dev.sheaf.cli.internal.serve.ServeCommand;
import dev.sheaf.cli.internal.topics.TopicsCommand;
import dev.sheaf.cli.internal.work.WorkCommand;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;

/**
 * The commands of {@code sheaf}. Each is a {@code Callable<Integer>}, and may take the terminal as
 * its constructor's only argument. Help loads every class in the list, so they keep loggers and
 * Kafka out of their static fields and constructors.
 */
final class Subcommands {
  private static final List<Class<?>> ALL =
      List.of(
          DemoCommand.class,
          DevCommand.class,
          ServeCommand.class,
          EnqueueCommand.class,
          WorkCommand.class,
          JobsCommand.class,
          QueuesCommand.class,
          SourcesCommand.class,
          CronsCommand.class,
          RejectedCommand.class,
          SetAsideCommand.class,
          ConfigCommand.class,
          TopicsCommand.class,
          CompletionCommand.class);

  private Subcommands() {}

  /**
   * Reading every command's flags would nearly double the time to start. So a command that the
   * arguments do not name is only listed, unless they ask for the completion script.
   */
  static void addTo(CommandLine line, List<String> args) {
    boolean all = args.contains(CompletionCommand.class.getAnnotation(Command.class).name());
    for (Class<?> type : ALL) {
      Command command = type.getAnnotation(Command.class);
      if (all || args.contains(command.name())) {
        line.addSubcommand(type);
      } else {
        CommandSpec listed = CommandSpec.create().name(command.name());
        listed.usageMessage().description(command.description());
        line.addSubcommand(listed);
      }
    }
  }
}
