package dev.sheaf.cli.internal.broker;

import com.fasterxml.jackson.databind.util.ClassUtil;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.lang.reflect.Field;
import java.net.BindException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import kafka.server.ControllerServer;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.common.utils.internals.Exit;
import org.apache.kafka.metadata.KRaftMetadataCache;
import org.apache.kafka.metadata.storage.Formatter;
import org.jspecify.annotations.Nullable;
import scala.Option;

/**
 * Apache Kafka in KRaft mode, in this process, on loopback only. Its data outlives it, and its
 * ports may differ from one start to the next.
 *
 * <p>A failure to start is an {@link IOException} whose message is one line for the user. A fault
 * that Kafka cannot outlive, such as a failed disk, ends the process with status 1 and one line on
 * standard error.
 *
 * <p>This is the only class that uses the broker's internals.
 */
public final class EmbeddedBroker implements AutoCloseable {
  private static final int PORT_ATTEMPTS = 3;
  private static final Duration FORMER_SESSION_LIMIT = Duration.ofSeconds(30);
  private static final LastError LAST_ERROR = new LastError();

  private final KafkaRaftServer server;
  private final DataDirectory directory;
  private final int port;
  private boolean closed;

  private EmbeddedBroker(KafkaRaftServer server, DataDirectory directory, int port) {
    this.server = server;
    this.directory = directory;
    this.port = port;
  }

  /** Starts a cluster of one and returns once it serves clients. Port 0 picks a free port. */
  public static EmbeddedBroker start(Path dataDir, int port) throws IOException {
    return start(dataDir, port, Map.of());
  }

  /** As {@link #start(Path, int)}, with broker settings that replace the built-in ones. */
  public static EmbeddedBroker start(Path dataDir, int port, Map<String, String> overrides)
      throws IOException {
    for (int attempt = 1; ; attempt++) {
      try {
        return start(dataDir, ClusterNode.alone(port), overrides);
      } catch (IOException e) {
        // Another socket can take a port between our choosing it and Kafka's binding it.
        if (attempt == PORT_ATTEMPTS || !(ClassUtil.getRootCause(e) instanceof BindException)) {
          throw e;
        }
      }
    }
  }

  /**
   * Starts one node of a cluster. It returns only once most of the nodes are up, so start each on a
   * thread or in a process of its own.
   */
  public static EmbeddedBroker start(Path dataDir, ClusterNode node, Map<String, String> overrides)
      throws IOException {
    boolean ipv6 = Loopback.hasIpv6();
    Loopback.requireFree(Loopback.IPV4, node.port());
    Loopback.requireFree(Loopback.IPV4, node.controllerPort());
    if (ipv6) {
      Loopback.requireFree(Loopback.IPV6, node.port());
    }
    DataDirectory directory = DataDirectory.acquire(dataDir);
    reportFatalFaults();
    KafkaRaftServer server = null;
    try {
      Map<String, String> settings = BrokerSettings.of(node, directory.log(), ipv6);
      settings.putAll(overrides);
      KafkaConfig config = new KafkaConfig(settings, false);
      boolean ranBefore = directory.clusterId().isPresent();
      format(directory, node);
      server = new KafkaRaftServer(config, Time.SYSTEM);
      if (ranBefore) {
        outwaitFormerSession(server, node.id());
      }
      server.startup();
      return new EmbeddedBroker(server, directory, node.port());
    } catch (Exception e) {
      try (directory) {
        if (server != null) {
          server.shutdown();
        }
      } catch (IOException | RuntimeException alsoFailed) {
        e.addSuppressed(alsoFailed);
      }
      Throwable root = ClassUtil.getRootCause(e);
      String cause = Objects.requireNonNullElse(root.getMessage(), root.toString());
      throw new IOException(
          oneLine("the Kafka broker in " + dataDir + " did not start: " + cause), e);
    }
  }

  public String bootstrapServers() {
    return Loopback.IPV4 + ":" + port;
  }

  public int port() {
    return port;
  }

  /** Stops the broker and frees its ports and directory. Further calls do nothing. */
  @Override
  public synchronized void close() {
    if (closed) {
      return;
    }
    closed = true;
    try (directory) {
      server.shutdown();
      server.awaitShutdown();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void format(DataDirectory directory, ClusterNode node) throws Exception {
    String log = directory.log().toString();
    new Formatter()
        .setPrintStream(
            new PrintStream(OutputStream.nullOutputStream(), false, StandardCharsets.UTF_8))
        .setNodeId(node.id())
        .setClusterId(directory.clusterId().orElse(node.clusterId()))
        .setControllerListenerName(BrokerSettings.CONTROLLER_LISTENER)
        .addDirectory(log)
        .setMetadataLogDirectory(log)
        .setIgnoreFormatted(true)
        .run();
  }

  /**
   * Starts the controller alone, until it has given up on a broker that crashed here. The new
   * broker would otherwise lead its partitions, lose them and lead them again, all within seconds.
   * Kafka's group coordinator then takes the end of its first load for that of the second, and may
   * miss a transaction's end: those offsets stay pending, and their shards stop, until a restart.
   */
  private static void outwaitFormerSession(KafkaRaftServer server, int id)
      throws ReflectiveOperationException, InterruptedException {
    Field field = KafkaRaftServer.class.getDeclaredField("controller");
    field.setAccessible(true);
    ControllerServer controller = (ControllerServer) ((Option<?>) field.get(server)).get();
    controller.startup();
    KRaftMetadataCache metadata = controller.metadataCache();
    long deadline = System.nanoTime() + FORMER_SESSION_LIMIT.toNanos();
    // Past the limit, the broker's own start says what is wrong.
    while ((metadata.currentImage().isEmpty() || metadata.hasAliveBroker(id))
        && System.nanoTime() - deadline < 0) {
      Thread.sleep(10);
    }
  }

  private static void reportFatalFaults() {
    LAST_ERROR.listen();
    Exit.setHaltProcedure((status, message) -> halt(message));
    Exit.setExitProcedure((status, message) -> halt(message));
  }

  // Shutdown hooks are passed over: one that closes the broker would wait for the calling thread.
  private static void halt(@Nullable String message) {
    String cause = message == null ? LAST_ERROR.text() : message;
    System.err.println(oneLine("sheaf: the embedded Kafka broker failed: " + cause));
    Runtime.getRuntime().halt(1);
  }

  private static String oneLine(String text) {
    return text.replaceAll("\\p{Cc}+", " ");
  }
}
