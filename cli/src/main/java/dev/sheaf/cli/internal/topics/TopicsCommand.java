package dev.sheaf.cli.internal.topics;

import dev.sheaf.cli.internal.console.Terminal;
import dev.sheaf.cli.internal.flags.FlagValues;
import dev.sheaf.cli.internal.flags.KafkaFlags;
import dev.sheaf.client.internal.kafka.KafkaClients;
import dev.sheaf.engine.internal.stage.Layout;
import dev.sheaf.protocol.internal.enqueue.Names;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.wire.Topics;
import dev.sheaf.streamapp.internal.topics.AccessPlan;
import dev.sheaf.streamapp.internal.topics.Durability;
import dev.sheaf.streamapp.internal.topics.OptionalTopic;
import dev.sheaf.streamapp.internal.topics.SmallCluster;
import dev.sheaf.streamapp.internal.topics.TopicPlan;
import dev.sheaf.streamapp.internal.topics.TopicSetup;
import dev.sheaf.streamapp.internal.topics.TopicSpec;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import org.apache.kafka.clients.admin.Admin;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/**
 * Lists, creates or checks the service's topics. It is for clusters where the service may not
 * create them itself, or where rights must be granted.
 */
@Command(
    name = "topics",
    customSynopsis = "sheaf topics plan|create|check [OPTIONS]",
    description = {
      "Plan, create or check the topics.",
      "plan prints the topics, their settings and the ACLs, and needs no broker. create makes what is missing and mends settings. check changes nothing, and exits with 1 if the service could not run."
    },
    footerHeading = "%nExamples:%n",
    footer = {
      "  sheaf topics plan --pools default,io --no-create-topics",
      "  sheaf topics create --shards 16 --command-config admin.properties"
    })
public final class TopicsCommand implements Callable<Integer> {
  enum Action {
    plan,
    create,
    check
  }

  private final Terminal terminal;

  @Spec CommandSpec command;
  @Mixin final KafkaFlags kafka = new KafkaFlags();

  @Parameters(paramLabel = "ACTION", description = "plan, create or check.")
  Action action;

  @Option(names = "--shards", paramLabel = "N", description = "Default: as the topics have, or 8.")
  int shards;

  @Option(
      names = "--direct-queues",
      paramLabel = "QUEUE",
      split = Names.COMMA,
      splitSynopsisLabel = ",",
      description = "As for serve.")
  List<String> directQueues = List.of();

  @Option(
      names = "--pools",
      paramLabel = "POOL",
      split = Names.COMMA,
      splitSynopsisLabel = ",",
      description = "Worker pools beside default.")
  List<String> pools = List.of();

  @Option(
      names = "--mailboxes",
      paramLabel = "N",
      description =
          "The least partitions of each pool: the most workers that it can serve, unless the service may add more. Default: as it has, or 8.")
  @Nullable Integer mailboxes;

  @Option(
      names = "--replication-factor",
      paramLabel = "N",
      description = "Default: as the topics have, or 3, or as many as there are brokers.")
  int replicas;

  @Option(
      names = "--no-create-topics",
      description = "Plan the ACLs for a service that runs with this flag.")
  boolean noCreateTopics;

  @Option(
      names = "--read-topics",
      paramLabel = "TOPIC",
      split = Names.COMMA,
      splitSynopsisLabel = ",",
      description = "Plan the ACLs for sources that read these topics.")
  List<String> readTopics = List.of();

  @Option(names = "--json", description = "Print the plan as one JSON object.")
  boolean json;

  public TopicsCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() throws IOException {
    KafkaClients clients = new KafkaClients(kafka.connection());
    TopicPlan asked = FlagValues.checked(command, () -> asked(clients.topics()));
    if (action == Action.plan) {
      PlanText text =
          new PlanText(
              asked,
              replicas != 0 ? replicas : TopicPlan.REPLICAS,
              FlagValues.checked(
                  command, () -> new AccessPlan(clients.topics(), !noCreateTopics, readTopics)));
      terminal.print(json ? List.of(Json.text(text.json())) : text.lines());
      return 0;
    }
    Admin admin = clients.patientAdmin();
    try {
      SmallCluster.obstacles(clients, admin).forEach(terminal::note);
      TopicSetup setup = new TopicSetup(clients, admin, replicas);
      return apply(
          setup,
          new TopicPlan(
              setup.layout(shards, asked.layout().directQueues()),
              asked.pools(),
              asked.mailboxes()));
    } finally {
      admin.close(Duration.ZERO);
    }
  }

  private int apply(TopicSetup setup, TopicPlan plan) throws IOException {
    List<String> names = plan.topics().stream().map(TopicSpec::name).toList();
    Set<String> before = setup.visible(names).keySet();
    List<String> problems = setup.check(plan, action == Action.create);
    if (problems.isEmpty() && mailboxes != null) {
      problems = setup.checkMailboxes(plan, action == Action.create);
    }
    problems.forEach(terminal::error);
    if (!problems.isEmpty()) {
      return 1;
    }
    List<String> inOrder = new ArrayList<>(names);
    List<String> featuresOff = new ArrayList<>();
    for (OptionalTopic.Feature feature : OptionalTopic.Feature.values()) {
      TopicSpec topic = feature.topic(plan);
      for (String problem : setup.checkOptional(topic, action == Action.create)) {
        inOrder.remove(topic.name());
        featuresOff.add(feature.off() + problem);
      }
    }
    terminal.print(
        inOrder.stream()
            .map(name -> name + (before.contains(name) ? " is in order" : " is created"))
            .toList());
    Durability.weaknesses(setup, plan).forEach(terminal::note);
    featuresOff.forEach(terminal::note);
    return action == Action.create && !featuresOff.isEmpty() ? 1 : 0;
  }

  private TopicPlan asked(Topics topics) {
    if (replicas < 0 || replicas > Short.MAX_VALUE) {
      throw new IllegalArgumentException(
          "the replication factor must be from 1 to " + Short.MAX_VALUE + ", not " + replicas);
    }
    return new TopicPlan(
        new Layout(
            topics, shards != 0 ? shards : TopicPlan.DEFAULT_SHARDS, Set.copyOf(directQueues)),
        Set.copyOf(pools),
        mailboxes != null ? mailboxes : TopicPlan.FIRST_MAILBOXES);
  }
}
