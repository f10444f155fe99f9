package dev.sheaf.spring;

import static dev.sheaf.spring.Apps.PUSH;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.client.SheafClient;
import dev.sheaf.testkit.TestSheaf;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.test.annotation.DirtiesContext;
import org.springframework.transaction.support.TransactionTemplate;

@SpringBootTest(classes = WholeApplicationTest.App.class, properties = "sheaf.outbox.enabled=true")
@AutoConfigureSheaf
@DirtiesContext
@EnabledIfSystemProperty(
    named = "sheaf.boot",
    matches = ".+",
    disabledReason = "all of auto-configuration needs a class path with one line of Boot")
class WholeApplicationTest {
  @Configuration(proxyBeanMethods = false)
  @EnableAutoConfiguration
  static class App {
    @Bean
    SheafHandler push() {
      return SheafHandler.of(PUSH, batch -> {});
    }
  }

  @Test
  void kitTakesThePlaceOfTheClientTheWorkerAndTheRelay(@Autowired ApplicationContext context) {
    TestSheaf kit = context.getBean(TestSheaf.class);
    assertThat(context.getBeansOfType(SheafClient.class).values()).containsExactly(kit.client());
    assertThat(context.getBeanDefinitionNames())
        .doesNotContain("sheafWorkerLifecycle", "sheafOutboxRelay");
    context
        .getBean(TransactionTemplate.class)
        .executeWithoutResult(
            status -> context.getBean(SheafOutbox.class).enqueue(PUSH.job(Apps.push("a"))));
    assertThat(kit.runReady()).hasSize(1);
  }
}
