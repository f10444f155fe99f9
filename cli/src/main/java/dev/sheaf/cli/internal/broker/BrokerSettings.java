package dev.sheaf.cli.internal.broker;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.StringJoiner;

/**
 * The settings in which the embedded broker differs from Kafka's defaults. Limits on clients keep
 * their defaults, as on a real cluster.
 */
final class BrokerSettings {
  static final String CONTROLLER_LISTENER = "CONTROLLER";

  private BrokerSettings() {}

  static Map<String, String> of(ClusterNode node, Path log, boolean ipv6) {
    Map<String, String> settings = new HashMap<>();
    settings.put("process.roles", "broker,controller");
    settings.put("node.id", String.valueOf(node.id()));
    settings.put("log.dirs", log.toString());
    addListeners(settings, node, ipv6);

    int replicas = Math.min(3, node.controllerPorts().size());
    String inSync = String.valueOf(replicas / 2 + 1);
    settings.put("default.replication.factor", String.valueOf(replicas));
    settings.put("min.insync.replicas", inSync);
    settings.put("transaction.state.log.min.isr", inSync);
    settings.put("share.coordinator.state.topic.min.isr", inSync);
    for (String topic :
        new String[] {"offsets.topic", "transaction.state.log", "share.coordinator.state.topic"}) {
      settings.put(topic + ".replication.factor", String.valueOf(replicas));
      settings.put(topic + ".num.partitions", String.valueOf(replicas));
    }

    // The last node of several has no quorum to take its leave of, and would try for five minutes.
    settings.put("controlled.shutdown.enable", String.valueOf(replicas == 1));

    // After a crash, a broker waits out its former session and re-reads its last segments, and
    // readers wait for the transactions that were left open.
    settings.put("broker.session.timeout.ms", "2000");
    settings.put("broker.heartbeat.interval.ms", "500");
    settings.put("log.segment.bytes", String.valueOf(128 << 20));
    settings.put("transaction.abort.timed.out.transaction.cleanup.interval.ms", "1000");
    settings.put("group.initial.rebalance.delay.ms", "0");
    settings.put("server.max.startup.time.ms", "120000");

    // The broker shares its process with the service, often on a laptop.
    settings.put("log.cleaner.dedupe.buffer.size", String.valueOf(16 << 20));
    settings.put("metadata.max.idle.interval.ms", "0");
    settings.put("num.network.threads", "2");
    settings.put("num.io.threads", "4");
    settings.put("background.threads", "2");
    return settings;
  }

  private static void addListeners(Map<String, String> settings, ClusterNode node, boolean ipv6) {
    String address = Loopback.IPV4 + ":" + node.port();
    String listeners = "PLAINTEXT://" + address;
    String advertised = listeners;
    if (ipv6) {
      // Many clients try ::1 first for "localhost", and complain if nothing answers there.
      listeners += ",IPV6://" + Loopback.IPV6 + ":" + node.port();
      advertised += ",IPV6://" + address;
    }
    String controller = CONTROLLER_LISTENER + "://" + Loopback.IPV4 + ":" + node.controllerPort();
    settings.put("listeners", listeners + "," + controller);
    settings.put("advertised.listeners", advertised);
    settings.put("inter.broker.listener.name", "PLAINTEXT");
    settings.put("controller.listener.names", CONTROLLER_LISTENER);
    settings.put(
        "listener.security.protocol.map",
        "PLAINTEXT:PLAINTEXT,IPV6:PLAINTEXT," + CONTROLLER_LISTENER + ":PLAINTEXT");

    StringJoiner voters = new StringJoiner(",");
    for (int i = 0; i < node.controllerPorts().size(); i++) {
      voters.add((i + 1) + "@" + Loopback.IPV4 + ":" + node.controllerPorts().get(i));
    }
    settings.put("controller.quorum.voters", voters.toString());
  }
}
