package dev.sheaf.spring;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.client.BatchKind;
import dev.sheaf.client.Connection;
import dev.sheaf.client.JobKind;
import dev.sheaf.client.SheafClient;
import dev.sheaf.spring.internal.SheafProperties;
import dev.sheaf.spring.internal.test.FreshStart;
import dev.sheaf.spring.internal.test.MemoryOutbox;
import dev.sheaf.testkit.TestSheaf;
import dev.sheaf.worker.Batch;
import dev.sheaf.worker.Handler;
import dev.sheaf.worker.Work;
import java.util.List;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Primary;
import org.springframework.transaction.PlatformTransactionManager;

/** What {@link AutoConfigureSheaf} adds. */
@AutoConfiguration(before = SheafAutoConfiguration.class)
final class TestKitConfiguration {
  @Bean
  @ConditionalOnMissingBean
  TestSheaf testSheaf() {
    return TestSheaf.create();
  }

  /** Primary, so that an application with a client of its own sends nothing to a real service. */
  @Bean
  @Primary
  SheafClient testSheafClient(TestSheaf kit) {
    return kit.client();
  }

  @Bean
  @ConditionalOnMissingBean
  @ConditionalOnBooleanProperty("sheaf.outbox.enabled")
  SheafOutbox testSheafOutbox(TestSheaf kit, Connection connection, ApplicationContext context) {
    return new MemoryOutbox(
        kit.client(),
        connection.tracing(),
        context.getBeanNamesForType(PlatformTransactionManager.class).length > 0);
  }

  /** The handlers come last, since they may need beans that need the client. */
  @Bean
  SmartInitializingSingleton testSheafHandlers(
      TestSheaf kit,
      SheafProperties properties,
      Connection connection,
      ObjectProvider<SheafHandler> handlers) {
    kit.tracing(connection.tracing());
    List<String> queues = properties.worker().queues();
    if (!queues.isEmpty()) {
      kit.queues(queues.get(0), queues.stream().skip(1).toArray(String[]::new));
    }
    return () -> handlers.forEach(handler -> handler.addTo(new KitRunner(kit)));
  }

  @Bean
  FreshStart.Reset testSheafReset(TestSheaf kit) {
    return kit::reset;
  }

  private record KitRunner(TestSheaf kit) implements SheafHandler.Runner {
    @Override
    public <P> void handle(JobKind<P> kind, Handler<Work<P>> handler) {
      kit.handle(kind, handler);
    }

    @Override
    public <P, I> void handle(BatchKind<P, I> kind, Handler<Batch<P, I>> handler) {
      kit.handle(kind, handler);
    }

    @Override
    public void handleOthers(Handler<Work<JsonNode>> handler) {
      kit.handleOthers(handler);
    }
  }
}
