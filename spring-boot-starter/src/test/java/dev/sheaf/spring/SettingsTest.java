package dev.sheaf.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.client.Connection;
import dev.sheaf.client.SheafClient;
import dev.sheaf.testkit.TestSheaf;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import javax.net.ssl.SSLEngine;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.common.security.auth.SslEngineFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.SpringBootVersion;
import org.springframework.boot.ssl.DefaultSslBundleRegistry;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.SslBundleKey;
import org.springframework.boot.ssl.SslBundles;
import org.springframework.boot.ssl.SslOptions;
import org.springframework.boot.ssl.SslStoreBundle;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

/** The applications here have a client of their own and no handler, so they connect to nothing. */
class SettingsTest {
  private final SheafClient own = TestSheaf.create().client();
  private final ApplicationContextRunner app = Apps.plain().withBean(SheafClient.class, () -> own);

  @Test
  @EnabledIfSystemProperty(named = "sheaf.boot", matches = ".+")
  void classPathHasTheLineThatTheBuildMeant() {
    assertThat(SpringBootVersion.getVersion()).isEqualTo(System.getProperty("sheaf.boot"));
  }

  @Test
  void defaultsAreBootsAndTheClients() {
    Connection connection = connection(app);
    Connection plain = Connection.to("localhost:9092");
    assertThat(connection).hasToString(plain.toString());
    assertThat(connection.timeout()).isEqualTo(plain.timeout());
    assertThat(connection.properties()).isEmpty();
  }

  @Test
  void connectsAsTheApplicationsProducersDo() {
    Connection connection =
        connection(
            app,
            "spring.kafka.bootstrap-servers=common:1",
            "spring.kafka.producer.bootstrapServers[0]=a:1",
            "spring.kafka.producer.bootstrapServers[1]=b:2",
            "spring.kafka.security.protocol=SASL_SSL",
            "spring.kafka.ssl.trust-store-location=file:/etc/trust.p12",
            "spring.kafka.ssl.trust-store-password=secret",
            "spring.kafka.properties.sasl.mechanism=PLAIN",
            "spring.kafka.properties[client.rack]=one",
            "spring.kafka.producer.properties.sasl.jaas.config=Login required;",
            "spring.kafka.producer.properties.interceptor.classes=ForProducers",
            "spring.kafka.consumer.group-id=theirs",
            "sheaf.kafka.properties.client.rack=two",
            "sheaf.namespace=jobs",
            "sheaf.timeout=5s");
    assertThat(connection).hasToString("jobs on a:1,b:2");
    assertThat(connection.timeout()).isEqualTo(Duration.ofSeconds(5));
    assertThat(connection.properties())
        .isEqualTo(
            Map.of(
                "security.protocol", "SASL_SSL",
                "ssl.truststore.location", "/etc/trust.p12",
                "ssl.truststore.password", "secret",
                "sasl.mechanism", "PLAIN",
                "sasl.jaas.config", "Login required;",
                "client.rack", "two"));
  }

  @Test
  void anotherClusterGetsNoneOfTheApplicationsSecrets() {
    Connection connection =
        connection(
            app,
            "spring.kafka.bootstrap-servers=theirs:1",
            "spring.kafka.properties.sasl.jaas.config=secret",
            "sheaf.kafka.bootstrap-servers=a:1, b:2");
    assertThat(connection.bootstrapServers()).isEqualTo("a:1,b:2");
    assertThat(connection.properties()).isEmpty();
  }

  @Test
  void serviceConnectionWinsOverTheProperties() {
    Class<?> details =
        Apps.moved(
            "autoconfigure.kafka.KafkaConnectionDetails",
            "kafka.autoconfigure.KafkaConnectionDetails");
    assertThat(connection(withContainer(details), "spring.kafka.bootstrap-servers=theirs:1"))
        .hasToString("sheaf on container:1");
  }

  @Test
  void sslBundleMakesKafkasEngines() {
    SslBundle bundle =
        SslBundle.of(
            SslStoreBundle.NONE, SslBundleKey.NONE, SslOptions.of(null, new String[] {"TLSv1.2"}));
    Connection connection =
        connection(
            app.withBean(SslBundles.class, () -> new DefaultSslBundleRegistry("kafka", bundle)),
            "spring.kafka.ssl.bundle=kafka",
            "spring.kafka.properties.bootstrap.servers=a:1");
    SSLEngine engine =
        new AdminClientConfig(connection.properties())
            .getConfiguredInstance("ssl.engine.factory.class", SslEngineFactory.class)
            .createClientSslEngine("a", 1, "https");
    assertThat(engine.getEnabledProtocols()).containsExactly("TLSv1.2");
    assertThat(engine.getEnabledCipherSuites()).isNotEmpty();
    assertThat(engine.getUseClientMode()).isTrue();
    assertThat(engine.getSSLParameters().getEndpointIdentificationAlgorithm()).isEqualTo("https");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          sheaf.worker.concurency=8                     | sheaf.worker.concurency
          sheaf.worker.concurrency=0                    | concurrency must be from 1
          sheaf.worker.pool=a b                         | pool
          sheaf.namespace=a b                           | namespace
          sheaf.timeout=30                              | timeout must be from 1 second
          sheaf.outbox.table=t; drop table t            | the table must be
          sheaf.outbox.poll-interval=0                  | the poll interval must be
          sheaf.outbox.enabled=true                     | DataSource
          spring.kafka.ssl.key-store-location=classpath:no | key-store-location must be a file
          """)
  void badSettingFailsTheStartWithItsCause(String setting, String cause) {
    app.withPropertyValues(setting)
        .run(context -> assertThat(context).getFailure().hasStackTraceContaining(cause));
  }

  @Test
  void beansStepAsideForTheApplicationsOwn() {
    Connection connection = Connection.to("own:1");
    app.withBean(Connection.class, () -> connection)
        .withBean("sheafHealthIndicator", String.class, () -> "own")
        .run(
            context -> {
              assertThat(context).getBean(SheafClient.class).isSameAs(own);
              assertThat(context).getBean(Connection.class).isSameAs(connection);
              assertThat(context).getBean("sheafHealthIndicator").isEqualTo("own");
              assertThat(context).doesNotHaveBean(SheafOutbox.class);
            });
  }

  @ParameterizedTest
  @CsvSource({
    "sheaf.enabled=false, sheafConnection",
    "sheaf.worker.enabled=false, sheafWorkerLifecycle",
    "management.health.sheaf.enabled=false, sheafHealthIndicator",
    "management.health.defaults.enabled=off, sheafHealthIndicator"
  })
  void partCanBeTurnedOff(String setting, String bean) {
    app.run(context -> assertThat(context).hasBean(bean));
    app.withPropertyValues(setting)
        .run(context -> assertThat(context).hasNotFailed().doesNotHaveBean(bean));
  }

  private <T> ApplicationContextRunner withContainer(Class<T> details) {
    InvocationHandler answers =
        (proxy, method, arguments) ->
            method.getName().equals("getBootstrapServers")
                ? List.of("container:1")
                : method.isDefault()
                    ? InvocationHandler.invokeDefault(proxy, method, arguments)
                    : method.invoke(this, arguments);
    Object bean =
        Proxy.newProxyInstance(details.getClassLoader(), new Class<?>[] {details}, answers);
    return app.withBean(details, () -> details.cast(bean));
  }

  private static Connection connection(ApplicationContextRunner runner, String... settings) {
    Connection[] made = new Connection[1];
    runner.withPropertyValues(settings).run(context -> made[0] = context.getBean(Connection.class));
    return made[0];
  }
}
