package dev.sheaf.proof.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sheaf.cli.internal.Main;
import dev.sheaf.cli.internal.broker.ClusterNode;
import dev.sheaf.client.Connection;
import java.io.IOException;
import java.io.Writer;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import org.apache.kafka.common.utils.Utils;

/**
 * Starts brokers, instances and workers, and ends them all when it is closed. Their logs stay in
 * its directory.
 */
final class ProcessRig implements AutoCloseable {
  /** Only ever reached by a failure. */
  private static final Duration PATIENCE = Duration.ofSeconds(120);

  /** Sheaf gives up at its start after 8 s, which a JVM on starved cores may spend on loading. */
  static final Map<String, String> PATIENT = Map.of("default.api.timeout.ms", "60000");

  private final Path directory;
  private final Setup setup;
  private final Host.Source hosts;
  private final Host brokerHost;
  private final List<ClusterNode> nodes;
  private final List<Child> children = new CopyOnWriteArrayList<>();
  private final Thread onExit = new Thread(this::killAll, "rig-exit");

  /** Everything runs on loopback. */
  ProcessRig(Path directory, Setup setup) throws IOException {
    this(directory, setup, () -> Host.LOOPBACK);
  }

  /** The brokers share one of the hosts. Every other process gets its own. */
  ProcessRig(Path directory, Setup setup, Host.Source hosts) throws IOException {
    this.hosts = hosts;
    brokerHost = hosts.next();
    this.directory = directory.toAbsolutePath();
    Utils.delete(directory.toFile());
    this.setup = setup;
    nodes = ClusterNode.cluster(setup.brokers());
    Runtime.getRuntime().addShutdownHook(onExit);
  }

  Connection connection() {
    return Connection.to(
            nodes.stream()
                .map(node -> brokerHost.address() + ":" + node.port())
                .collect(Collectors.joining(",")))
        .properties(PATIENT);
  }

  Host brokerHost() {
    return brokerHost;
  }

  Host newHost() throws IOException {
    return hosts.next();
  }

  Path data(String name) throws IOException {
    return Files.createDirectories(directory.resolve("data")).resolve(name);
  }

  /** {@code index} counts from 0. A broker that ran before finds its data again. */
  Child startBroker(int index) throws IOException {
    return start(
        "broker",
        brokerHost,
        List.of(),
        BrokerProcess.class,
        BrokerProcess.arguments(data("kafka-" + index), brokerHost, nodes.get(index), setup));
  }

  void awaitUp(Child broker) {
    until(broker.name() + " is up", () -> broker.output().contains(BrokerProcess.UP));
  }

  /** Its Kafka clients are named for its state directory. */
  InstanceProcess startInstance(Path stateDir, String... flags) throws IOException {
    return startInstance(stateDir, Map.of(), List.of(), flags);
  }

  InstanceProcess startInstance(
      Path stateDir, Map<String, String> kafka, List<String> jvmFlags, String... flags)
      throws IOException {
    Properties config = new Properties();
    config.putAll(kafka);
    config.putAll(PATIENT);
    if (!setup.keepsHistory()) {
      // Or an instance that is back would wait a minute for shards, and for its next kill.
      config.put("acceptable.recovery.lag", "1000000000");
    }
    config.put("client.id", stateDir.getFileName().toString());
    Path configFile = Path.of(stateDir + ".properties");
    try (Writer out = Files.newBufferedWriter(configFile)) {
      config.store(out, null);
    }
    int port;
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    List<String> arguments =
        new ArrayList<>(
            List.of(
                "serve",
                "--bootstrap-server=" + connection().bootstrapServers(),
                "--command-config=" + configFile,
                "--state-dir=" + stateDir,
                "--http-port=" + port,
                "--standby-replicas=" + setup.standbys(),
                "--log-level=info"));
    Host host = newHost();
    if (!host.equals(Host.LOOPBACK)) {
      arguments.addAll(List.of("--http-host=" + host.address(), "--http-no-auth"));
    }
    arguments.addAll(List.of(flags));
    return new InstanceProcess(
        start("instance", host, jvmFlags, Main.class, arguments), host, port, stateDir);
  }

  Child startWorker(Host host, Path journal) throws IOException {
    return start(
        "worker",
        host,
        List.of(),
        WorkerProcess.class,
        List.of(connection().bootstrapServers(), journal.toString()));
  }

  Child startPayloadProcess(Object role) throws IOException {
    return start(
        "payloads",
        Host.LOOPBACK,
        List.of(),
        PayloadProcess.class,
        List.of(connection().bootstrapServers(), role.toString()));
  }

  /** Waits for the condition, and fails at once if a process ends that nobody ended. */
  void until(String what, Callable<Boolean> condition) {
    await(what + " (logs in " + directory + ")")
        .atMost(PATIENCE)
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(250))
        .dontCatchUncaughtExceptions()
        .failFast(this::requireNoSurprise)
        .until(condition);
  }

  @Override
  public void close() throws IOException {
    killAll();
    Runtime.getRuntime().removeShutdownHook(onExit);
    Utils.delete(directory.resolve("data").toFile());
  }

  private void requireNoSurprise() {
    assertThat(children.stream().filter(Child::diedByItself).map(Child::name))
        .as("processes that ended by themselves (logs in %s)", directory)
        .isEmpty();
  }

  private Child start(
      String kind, Host host, List<String> jvmFlags, Class<?> main, List<String> arguments)
      throws IOException {
    Child child =
        new Child(
            "%02d-%s".formatted(children.size(), kind),
            directory,
            host.launcher(),
            jvmFlags,
            main,
            arguments);
    children.add(child);
    return child;
  }

  private void killAll() {
    for (Child child : children) {
      try {
        child.kill();
      } catch (IOException | InterruptedException | AssertionError e) {
        System.err.println("While ending " + child.name() + ": " + e);
      }
    }
  }
}
