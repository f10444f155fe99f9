package dev.sheaf.proof.e2e.command;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.cli.internal.broker.ClusterNode;
import dev.sheaf.cli.internal.broker.EmbeddedBroker;
import dev.sheaf.client.Connection;
import dev.sheaf.client.internal.kafka.KafkaClients;
import dev.sheaf.proof.e2e.Launched;
import dev.sheaf.proof.e2e.Sheaf;
import dev.sheaf.proof.e2e.SourceTopics;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclBindingFilter;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;

/** A broker whose clients need SASL over TLS and ACLs, and that creates no topic by itself. */
final class SecuredKafka implements AutoCloseable {
  /** Every password here contains this, so that a leak of any can be searched for. */
  static final String SECRET = "s3cr3t";

  private static final String PLAIN =
      "org.apache.kafka.common.security.plain.PlainLoginModule required ";

  private final Path folder;
  private final Path keys;
  private final EmbeddedBroker broker;
  private final Admin admin;
  private final SourceTopics topics;

  SecuredKafka(Path folder, List<String> users) throws Exception {
    this.folder = folder;
    keys = folder.resolve("keys.p12");
    String keytool = Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
    List<String> command =
        List.of(
            keytool,
            "-genkeypair",
            "-keyalg",
            "EC",
            "-dname",
            "CN=test",
            "-ext",
            "san=ip:127.0.0.1",
            "-keystore",
            keys.toString(),
            "-storepass",
            SECRET + "-keys");
    new Launched(folder, Map.of(), command).exitsWith(0);

    ClusterNode node = ClusterNode.cluster(1).get(0);
    String inside;
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      inside = "127.0.0.1:" + free.getLocalPort();
    }
    String listeners = "CLIENTS://127.0.0.1:" + node.port() + ",PLAINTEXT://" + inside;
    Map<String, String> settings = new HashMap<>();
    settings.put(
        "listeners", listeners + ",CONTROLLER://127.0.0.1:" + node.controllerPorts().get(0));
    settings.put("advertised.listeners", listeners);
    settings.put(
        "listener.security.protocol.map",
        "CLIENTS:SASL_SSL,PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT");
    settings.put("listener.name.clients.sasl.enabled.mechanisms", "PLAIN");
    settings.put(
        "listener.name.clients.plain.sasl.jaas.config",
        users.stream()
            .map(user -> "user_" + user + "=\"" + SECRET + user + "\"")
            .collect(Collectors.joining(" ", PLAIN, ";")));
    settings.put("ssl.keystore.location", keys.toString());
    settings.put("ssl.keystore.password", SECRET + "-keys");
    settings.put(
        "authorizer.class.name", "org.apache.kafka.metadata.authorizer.StandardAuthorizer");
    // The broker itself and this class's admin, on the inner listener.
    settings.put("super.users", "User:ANONYMOUS;User:admin");
    settings.put("auto.create.topics.enable", "false");
    broker = EmbeddedBroker.start(folder.resolve("kafka"), node, settings);
    admin = Admin.create(Map.of("bootstrap.servers", inside));
    topics = new SourceTopics(new KafkaClients(Connection.to(inside)));
  }

  /** The variables under which the command is this user. */
  Map<String, String> as(String user) throws IOException {
    return with("username=\"" + user + "\" password=\"" + SECRET + user + "\";");
  }

  Map<String, String> with(String credentials) throws IOException {
    Path file = Files.createTempFile(folder, "client", ".properties");
    Files.write(
        file,
        List.of(
            "security.protocol=SASL_SSL",
            "sasl.mechanism=PLAIN",
            "sasl.jaas.config=" + PLAIN + credentials,
            "ssl.truststore.location=" + keys,
            "ssl.truststore.password=" + SECRET + "-keys"));
    return Map.of(
        "SHEAF_BOOTSTRAP_SERVER",
        broker.bootstrapServers(),
        "SHEAF_COMMAND_CONFIG",
        file.toString());
  }

  /** Makes a topic of some other application's, with one record. */
  void createTopic(String name, String record) {
    topics.create(name, 1);
    topics.send(name, 0, record);
  }

  /** Grants a user these rows of a plan's ACLs. */
  void grant(String user, Stream<JsonNode> rows) throws Exception {
    List<AclBinding> bindings =
        rows.flatMap(
                row ->
                    row.get("operations")
                        .valueStream()
                        .map(operation -> binding(user, row, operation.asText())))
            .toList();
    admin.createAcls(bindings).all().get();
    Sheaf.eventually()
        .until(() -> admin.describeAcls(AclBindingFilter.ANY).values().get().containsAll(bindings));
  }

  private static AclBinding binding(String user, JsonNode row, String operation) {
    return new AclBinding(
        new ResourcePattern(
            ResourceType.fromString(row.get("resource").asText().replace('-', '_')),
            row.get("name").asText(),
            PatternType.fromString(row.get("pattern").asText().toUpperCase(Locale.ROOT))),
        new AccessControlEntry(
            "User:" + user,
            "*",
            AclOperation.fromString(operation.replaceAll("(?<=.)(?=[A-Z])", "_")),
            AclPermissionType.ALLOW));
  }

  @Override
  public void close() {
    topics.close();
    admin.close();
    broker.close();
  }
}
