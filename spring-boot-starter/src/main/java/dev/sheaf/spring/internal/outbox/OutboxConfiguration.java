package dev.sheaf.spring.internal.outbox;

import dev.sheaf.client.Connection;
import dev.sheaf.spring.SheafOutbox;
import dev.sheaf.spring.internal.SheafProperties;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import javax.sql.DataSource;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.sql.init.dependency.DependsOnDatabaseInitialization;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** The outbox and its relay, unless the test kit stands in for them. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnBooleanProperty("sheaf.outbox.enabled")
@ConditionalOnMissingBean(type = "dev.sheaf.testkit.TestSheaf")
public final class OutboxConfiguration {
  private OutboxConfiguration() {}

  @Bean
  @DependsOnDatabaseInitialization
  OutboxTable sheafOutboxTable(SheafProperties properties, BeanFactory beans) {
    String name = properties.outbox().dataSource();
    return new OutboxTable(
        name == null ? beans.getBean(DataSource.class) : beans.getBean(name, DataSource.class),
        properties.outbox().table());
  }

  @Bean
  @ConditionalOnBooleanProperty(name = "sheaf.outbox.relay", matchIfMissing = true)
  OutboxRelay sheafOutboxRelay(
      OutboxTable table,
      Connection connection,
      SheafProperties properties,
      ObjectProvider<MeterRegistry> meters) {
    return new OutboxRelay(
        table,
        connection,
        properties.outbox().pollInterval(),
        meters.getIfAvailable(CompositeMeterRegistry::new));
  }

  @Bean
  @ConditionalOnMissingBean
  SheafOutbox sheafOutbox(
      OutboxTable table, Connection connection, ObjectProvider<OutboxRelay> relay) {
    OutboxRelay local = relay.getIfAvailable();
    return new TableOutbox(table, connection.tracing(), local == null ? () -> {} : local::wake);
  }
}
