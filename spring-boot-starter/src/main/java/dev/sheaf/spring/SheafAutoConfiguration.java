package dev.sheaf.spring;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.client.BatchKind;
import dev.sheaf.client.Connection;
import dev.sheaf.client.JobKind;
import dev.sheaf.client.SheafClient;
import dev.sheaf.client.Tracing;
import dev.sheaf.spring.internal.SheafProperties;
import dev.sheaf.spring.internal.health.HealthConfiguration;
import dev.sheaf.spring.internal.json.MapperChoice;
import dev.sheaf.spring.internal.kafka.ApplicationKafka;
import dev.sheaf.spring.internal.outbox.OutboxConfiguration;
import dev.sheaf.spring.internal.work.WorkerLifecycle;
import dev.sheaf.worker.Batch;
import dev.sheaf.worker.Handler;
import dev.sheaf.worker.Work;
import dev.sheaf.worker.Worker;
import io.micrometer.core.instrument.MeterRegistry;
import io.opentelemetry.api.OpenTelemetry;
import java.util.List;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;

/**
 * Makes a {@link SheafClient}, a worker for the {@link SheafHandler} beans and, if it is enabled, a
 * {@link SheafOutbox}. None of them needs Kafka to be up. An application's own {@link Connection},
 * {@link Tracing}, client or outbox takes the place of the one that is made here.
 */
@AutoConfiguration
@ConditionalOnBooleanProperty(name = "sheaf.enabled", matchIfMissing = true)
@Import({OutboxConfiguration.class, HealthConfiguration.class})
public final class SheafAutoConfiguration {
  SheafAutoConfiguration() {}

  @Bean
  static MapperChoice sheafMapperChoice() {
    return new MapperChoice();
  }

  @Bean
  @ConditionalOnMissingBean
  Connection sheafConnection(
      SheafProperties properties, ApplicationContext context, ObjectProvider<Tracing> tracing) {
    return ApplicationKafka.connection(properties.kafka(), context)
        .namespace(properties.namespace())
        .timeout(properties.timeout())
        .tracing(tracing.getIfAvailable(Tracing::global));
  }

  @Bean
  @ConditionalOnMissingBean
  SheafClient sheafClient(Connection connection) {
    return SheafClient.connectLater(connection);
  }

  @Bean
  @ConditionalOnBooleanProperty(name = "sheaf.worker.enabled", matchIfMissing = true)
  @ConditionalOnMissingBean(type = "dev.sheaf.testkit.TestSheaf")
  WorkerLifecycle sheafWorkerLifecycle(
      SheafProperties properties,
      Connection connection,
      ObjectProvider<SheafHandler> handlers,
      ObjectProvider<MeterRegistry> meters) {
    List<SheafHandler> all = handlers.stream().toList();
    Worker.Builder worker = properties.worker().applyTo(Worker.builder(connection));
    meters.ifAvailable(worker::meterRegistry);
    all.forEach(handler -> handler.addTo(new WorkerRunner(worker)));
    return new WorkerLifecycle(all.isEmpty() ? null : worker);
  }

  /** Not on the public class, where JDK 17's Javadoc would fail on the internal record. */
  @Configuration(proxyBeanMethods = false)
  @EnableConfigurationProperties(SheafProperties.class)
  static class WithProperties {}

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(OpenTelemetry.class)
  static class WithOpenTelemetry {
    @Bean
    @ConditionalOnMissingBean
    Tracing sheafTracing(ObjectProvider<OpenTelemetry> bean) {
      OpenTelemetry own = bean.getIfAvailable();
      return own == null ? Tracing.global() : Tracing.of(own);
    }
  }

  private record WorkerRunner(Worker.Builder worker) implements SheafHandler.Runner {
    @Override
    public <P> void handle(JobKind<P> kind, Handler<Work<P>> handler) {
      worker.handle(kind, handler);
    }

    @Override
    public <P, I> void handle(BatchKind<P, I> kind, Handler<Batch<P, I>> handler) {
      worker.handle(kind, handler);
    }

    @Override
    public void handleOthers(Handler<Work<JsonNode>> handler) {
      worker.handleOthers(handler);
    }
  }
}
