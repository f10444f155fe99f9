package dev.sheaf.spring.internal.kafka;

import dev.sheaf.client.Connection;
import dev.sheaf.spring.internal.SheafProperties.OwnKafka;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.SslBundles;
import org.springframework.context.ApplicationContext;

/**
 * Connects as the application's producers do. It reads {@code spring.kafka} itself, since Boot's
 * classes for that differ between its lines, and may need Spring for Apache Kafka.
 */
public final class ApplicationKafka {
  /** Boot's names under {@code ssl}, and Kafka's. */
  private static final Map<String, String> SSL =
      Map.of(
          "key-password", "ssl.key.password",
          "key-store-certificate-chain", "ssl.keystore.certificate.chain",
          "key-store-key", "ssl.keystore.key",
          "key-store-location", "ssl.keystore.location",
          "key-store-password", "ssl.keystore.password",
          "key-store-type", "ssl.keystore.type",
          "trust-store-certificates", "ssl.truststore.certificates",
          "trust-store-location", "ssl.truststore.location",
          "trust-store-password", "ssl.truststore.password",
          "trust-store-type", "ssl.truststore.type");

  private final ApplicationContext context;
  private final Binder binder;
  private final Map<String, Object> properties = new HashMap<>();
  private List<String> servers = List.of("localhost:9092");

  private ApplicationKafka(ApplicationContext context) {
    this.context = context;
    this.binder = Binder.get(context.getEnvironment());
  }

  public static Connection connection(OwnKafka own, ApplicationContext context) {
    ApplicationKafka kafka = new ApplicationKafka(context);
    if (own.bootstrapServers().isEmpty()) {
      kafka.read("spring.kafka", ".*");
      // The producers' other properties are for the application's records, and not for consumers.
      kafka.read("spring.kafka.producer", "(ssl|sasl|security)\\..*");
      kafka.take(ServiceConnection.in(context));
    } else {
      kafka.servers = own.bootstrapServers();
    }
    return Connection.to(String.join(",", kafka.servers))
        .properties(kafka.properties)
        .properties(own.properties());
  }

  private void read(String prefix, String wantedProperties) {
    servers =
        binder
            .bind(prefix + ".bootstrap-servers", Bindable.listOf(String.class))
            .orElseGet(() -> servers);
    copy(prefix + ".security.protocol", "security.protocol");
    copy(prefix + ".ssl.protocol", "ssl.protocol");
    SSL.forEach((boots, kafkas) -> copy(prefix + ".ssl." + boots, kafkas));
    binder
        .bind(prefix + ".ssl.bundle", String.class)
        .ifBound(
            name -> {
              if (!name.isBlank()) {
                use(context.getBean(SslBundles.class).getBundle(name));
              }
            });
    binder
        .bind(prefix + ".properties", Bindable.mapOf(String.class, String.class))
        .orElseGet(Map::of)
        .forEach(
            (name, value) -> {
              if (name.matches(wantedProperties)) {
                properties.put(name, value);
              }
            });
  }

  private void copy(String boots, String kafkas) {
    binder
        .bind(boots, String.class)
        .ifBound(
            value -> {
              if (!value.isEmpty()) {
                properties.put(kafkas, kafkas.endsWith(".location") ? file(boots, value) : value);
              }
            });
  }

  private String file(String setting, String resource) {
    try {
      return context.getResource(resource).getFile().getAbsolutePath();
    } catch (IOException e) {
      throw new UncheckedIOException(setting + " must be a file, not " + resource, e);
    }
  }

  private void take(@Nullable ServiceConnection service) {
    if (service == null) {
      return;
    }
    servers = service.servers();
    if (service.protocol() != null && !service.protocol().isEmpty()) {
      properties.put("security.protocol", service.protocol());
    }
    if (service.bundle() != null) {
      use(service.bundle());
    }
  }

  private void use(SslBundle bundle) {
    properties.put("ssl.engine.factory.class", BundleEngines.class);
    properties.put(BundleEngines.BUNDLE, bundle);
  }
}
