package dev.sheaf.proof.faults;

import dev.sheaf.cli.internal.broker.ClusterNode;
import dev.sheaf.cli.internal.broker.EmbeddedBroker;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** One node of a cluster. Its arguments are those of {@link #arguments}. */
public final class BrokerProcess {
  static final String UP = "The broker is up";

  private BrokerProcess() {}

  static List<String> arguments(Path directory, Host host, ClusterNode node, Setup setup) {
    return Stream.concat(
            Stream.of(
                directory,
                node.clusterId(),
                node.id(),
                node.port(),
                setup.abortCheckMs(),
                host.address()),
            node.controllerPorts().stream())
        .map(Object::toString)
        .toList();
  }

  public static void main(String[] args) throws IOException, InterruptedException {
    ClusterNode node =
        new ClusterNode(
            args[1],
            Integer.parseInt(args[2]),
            Integer.parseInt(args[3]),
            Stream.of(args).skip(6).map(Integer::valueOf).toList());
    Map<String, String> settings = new HashMap<>();
    settings.put("transaction.abort.timed.out.transaction.cleanup.interval.ms", args[4]);
    if (!args[5].equals(Host.LOOPBACK.address())) {
      String clients = "PLAINTEXT://" + args[5] + ":" + node.port();
      int controller = node.controllerPorts().get(node.id() - 1);
      settings.put("listeners", clients + ",CONTROLLER://127.0.0.1:" + controller);
      settings.put("advertised.listeners", clients);
    }
    if (node.controllerPorts().size() > 1) {
      // Kafka's defaults, which decide how soon a lost broker's partitions get new leaders.
      settings.put("broker.session.timeout.ms", "9000");
      settings.put("broker.heartbeat.interval.ms", "2000");
    }
    try (EmbeddedBroker broker = EmbeddedBroker.start(Path.of(args[0]), node, settings)) {
      System.out.println(UP + " on port " + broker.port());
      Thread.currentThread().join();
    }
  }
}
