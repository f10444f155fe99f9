package dev.sheaf.client;

import dev.sheaf.client.internal.libraries.LeastVersions;
import dev.sheaf.client.internal.trace.Tracer;
import dev.sheaf.protocol.internal.wire.Topics;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/** Where a Sheaf service is, and how to reach it. Immutable; each setter returns a copy. */
public final class Connection {
  private final String bootstrapServers;
  private final String namespace;
  private final Map<String, Object> properties;
  private final Duration timeout;
  private final Tracing tracing;

  private Connection(
      String bootstrapServers,
      String namespace,
      Map<String, Object> properties,
      Duration timeout,
      Tracing tracing) {
    this.tracing = tracing;
    this.bootstrapServers = bootstrapServers;
    this.namespace = namespace;
    this.properties = Map.copyOf(properties);
    this.timeout = timeout;
  }

  /** Kafka's bootstrap servers, as {@code host:port}, separated by commas. */
  public static Connection to(String bootstrapServers) {
    LeastVersions.check();
    return new Connection(
        bootstrapServers, "sheaf", Map.of(), Duration.ofSeconds(30), Tracing.global());
  }

  /** The prefix of the service's topics and groups. The default is {@code sheaf}. */
  public Connection namespace(String name) {
    return new Connection(
        bootstrapServers, Topics.checkPart("namespace", name), properties, timeout, tracing);
  }

  public String namespace() {
    return namespace;
  }

  /**
   * Adds Kafka client properties, such as those for TLS and SASL. Those that Sheaf's guarantees
   * rest on ({@code acks}, {@code isolation.level}, group ids, serializers) cannot be changed.
   */
  public Connection properties(Map<?, ?> more) {
    Map<String, Object> all = new HashMap<>(properties);
    more.forEach((name, value) -> all.put(name.toString(), value));
    return new Connection(bootstrapServers, namespace, all, timeout, tracing);
  }

  public Map<String, Object> properties() {
    return properties;
  }

  /**
   * How long a client waits for Kafka to take an enqueue, for a receipt or for an answer. The
   * default is 30 seconds, and the least is 1.
   */
  public Connection timeout(Duration limit) {
    if (limit.compareTo(Duration.ofSeconds(1)) < 0 || limit.compareTo(Duration.ofDays(1)) > 0) {
      throw new IllegalArgumentException("timeout must be from 1 second to 1 day, not " + limit);
    }
    return new Connection(bootstrapServers, namespace, properties, limit, tracing);
  }

  public Duration timeout() {
    return timeout;
  }

  /**
   * The OpenTelemetry of the clients and workers that use this. The default is {@link
   * Tracing#global}.
   */
  public Connection tracing(Tracing chosen) {
    return new Connection(bootstrapServers, namespace, properties, timeout, Tracer.of(chosen));
  }

  public Tracing tracing() {
    return tracing;
  }

  public String bootstrapServers() {
    return bootstrapServers;
  }

  /** Leaves out the properties, which may hold secrets. */
  @Override
  public String toString() {
    return namespace + " on " + bootstrapServers;
  }
}
