package dev.sheaf.cli.internal.inspect;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sheaf.cli.internal.console.Terminal;
import dev.sheaf.cli.internal.console.TextTable;
import dev.sheaf.cli.internal.console.Words;
import dev.sheaf.cli.internal.flags.FlagValues;
import dev.sheaf.client.internal.query.JobQueries;
import dev.sheaf.client.internal.query.QueueTotals;
import dev.sheaf.client.internal.query.TenantListing;
import dev.sheaf.client.internal.send.Channel;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.wire.QueueView;
import dev.sheaf.protocol.internal.wire.Status;
import dev.sheaf.protocol.internal.wire.TenantView;
import dev.sheaf.protocol.internal.wire.WaitReason;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/**
 * Shows queues and their tenants, and pauses and resumes queues. The actions are arguments and not
 * subcommands, so that the Kafka flags count wherever they stand.
 */
@Command(
    name = "queues",
    customSynopsis = "sheaf queues [OPTIONS] [pause|resume QUEUE... | tenants QUEUE]",
    description = {
      "Show each queue's backlog and what holds it, or pause or resume queues.",
      "A paused queue goes on folding enqueues, and hands out no jobs. Resuming also lifts throttles.",
      "'tenants' lists a queue's 100 largest backlogs."
    },
    footerHeading = "%nExamples:%n",
    footer = {"  sheaf queues", "  sheaf queues pause push mail", "  sheaf queues tenants push"})
public final class QueuesCommand extends Inspection {
  enum Action {
    pause,
    resume,
    tenants
  }

  @Parameters(
      index = "0",
      arity = "0..1",
      paramLabel = "ACTION",
      description = "pause, resume or tenants.")
  @Nullable Action action;

  @Parameters(
      index = "1..*",
      paramLabel = "QUEUE",
      converter = FlagValues.AsName.class,
      description = "The queues to pause or resume, or the one whose tenants to list.")
  List<String> names = List.of();

  public QueuesCommand(Terminal terminal) {
    super(terminal);
  }

  @Override
  public Integer call() throws IOException {
    if (action == Action.tenants) {
      require(names.size() == 1, "name one queue whose tenants to list");
      return ask(queries -> showTenants(queries, names.get(0)));
    }
    require(action == null || !names.isEmpty(), "name the queues to " + action);
    return ask(
        queries -> {
          List<QueueView> queues = Channel.await(queries.queues());
          long now = System.currentTimeMillis();
          if (action != null) {
            for (String name : names) {
              setPaused(queries, name, queues.stream().anyMatch(q -> q.name().equals(name)));
            }
          } else {
            String none = "There are no queues. One appears with its first job.";
            show(queues, queue -> asJson(queue, now), all -> table(all, now), none);
          }
          return 0;
        });
  }

  private int showTenants(JobQueries queries, String queue) throws IOException {
    List<TenantView> tenants = Channel.await(queries.tenants(queue));
    long now = System.currentTimeMillis();
    String none = "Queue " + Json.quote(queue) + " has no jobs that are ready or in flight.";
    show(tenants, TenantListing::json, all -> tenantTable(all, now), none);
    return 0;
  }

  private void setPaused(JobQueries queries, String name, boolean known)
      throws Terminal.OutputFailure {
    boolean paused = action == Action.pause;
    Channel.await(queries.setPaused(name, paused));
    if (!known) {
      String state = paused ? " has no jobs yet" : " has no jobs and no pause to end";
      terminal.note("Queue " + Json.quote(name) + state + "; is it spelt right?");
    }
    terminal.print(
        json
            ? Json.text(Json.object().put("name", name).put("paused", paused))
            : name + (paused ? " is paused" : " is running"));
  }

  private static ObjectNode asJson(QueueView queue, long now) {
    ObjectNode json = Json.object().put("name", queue.name()).put("paused", queue.paused());
    ObjectNode jobs = json.putObject("jobs");
    ObjectNode items = json.putObject("items");
    for (Status status : Status.values()) {
      jobs.put(status.label(), queue.jobs(status));
      items.put(status.label(), queue.items(status));
    }
    json.put("overdue_ms", queue.overdueMs(now));
    WaitReason held = QueueTotals.heldBy(queue, now);
    if (held != null) {
      json.put("held", held.label());
    }
    return queue.throttledUntil() == 0 ? json : json.put("throttled_until", queue.throttledUntil());
  }

  private static List<String> table(List<QueueView> queues, long now) {
    TextTable table =
        new TextTable(
            "QUEUE",
            "STATE",
            ">READY",
            ">SCHEDULED",
            ">IN FLIGHT",
            ">DEAD",
            ">WAITING ITEMS",
            ">OVERDUE");
    for (QueueView queue : queues) {
      long overdue = queue.overdueMs(now);
      table.add(
          queue.name(),
          state(queue, now),
          Words.number(queue.jobs(Status.READY)),
          Words.number(queue.jobs(Status.SCHEDULED)),
          Words.number(queue.jobs(Status.IN_FLIGHT)),
          Words.number(queue.jobs(Status.DEAD)),
          Words.number(queue.items(Status.READY) + queue.items(Status.SCHEDULED)),
          overdue == 0 ? "-" : Moments.span(overdue));
    }
    return table.lines();
  }

  private static String state(QueueView queue, long now) {
    WaitReason held = QueueTotals.heldBy(queue, now);
    if (held == null) {
      return "running";
    }
    return switch (held) {
      case PAUSE -> "paused";
      case THROTTLE ->
          queue.throttledUntil() == 0
              ? "held by a tenant's throttle"
              : "throttled for " + Moments.span(queue.throttledUntil() - now);
      case ORDER_KEY -> "held by an order key";
      default -> "held by " + held.label();
    };
  }

  private static List<String> tenantTable(List<TenantView> tenants, long now) {
    TextTable table =
        new TextTable("TENANT", ">READY", ">ITEMS", ">IN FLIGHT", ">WEIGHT", ">OVERDUE", "HELD BY");
    for (TenantView tenant : tenants) {
      long deadline = tenant.earliestDeadline();
      table.add(
          Objects.requireNonNullElse(tenant.tenant(), "(no tenant)"),
          Words.number(tenant.jobs()),
          Words.number(tenant.items()),
          Words.number(tenant.inFlight()),
          Words.number(tenant.weight()),
          deadline == 0 || deadline >= now ? "-" : Moments.span(now - deadline),
          tenant.held() == null ? "-" : tenant.held().label());
    }
    return table.lines();
  }
}
