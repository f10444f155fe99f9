package dev.sheaf.spring;

import static dev.sheaf.spring.Apps.PUSH;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sheaf.client.JobKind;
import dev.sheaf.client.SheafClient;
import dev.sheaf.client.UnavailableException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import javax.sql.DataSource;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.test.util.ReflectionTestUtils;

/** An application whose Kafka does not answer. */
class WithoutKafkaTest {
  @AutoClose
  private final ServerSocket silent = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());

  private final ApplicationContextRunner app =
      Apps.plain()
          .withPropertyValues("spring.kafka.bootstrap-servers=127.0.0.1:" + silent.getLocalPort())
          .withBean("push", SheafHandler.class, () -> SheafHandler.of(PUSH, batch -> {}));

  WithoutKafkaTest() throws IOException {}

  @Test
  void startsAndStopsAndAnEnqueueSaysWhyItFailed() {
    app.withPropertyValues("sheaf.timeout=1s")
        .run(
            context -> {
              assertThat(health(context)).isEqualTo("UNKNOWN {worker=connecting}");
              assertThat(context.getBean(SheafClient.class).enqueue(PUSH.job(Apps.push("a"))))
                  .failsWithin(Duration.ofMinutes(1))
                  .withThrowableThat()
                  .withCauseInstanceOf(UnavailableException.class)
                  .withMessageContaining("not connected");
            });
    await()
        .atMost(Duration.ofMinutes(1))
        .untilAsserted(
            () ->
                assertThat(Thread.getAllStackTraces().keySet())
                    .noneMatch(thread -> thread.getName().matches("sheaf-(keeper|connect).*")));
  }

  @Test
  void healthShowsWhyTheWorkerAndTheRelayCannotWork() {
    app.withPropertyValues("spring.kafka.security.protocol=PLAIN", "sheaf.outbox.enabled=true")
        .withBean(DataSource.class, () -> new DriverManagerDataSource("jdbc:h2:mem:"))
        .run(
            context ->
                await()
                    .atMost(Duration.ofMinutes(1))
                    .untilAsserted(
                        () ->
                            assertThat(health(context))
                                .startsWith("DOWN")
                                .containsPattern("worker=.*security.protocol")
                                .contains("outbox=sheaf_outbox must be a table in PostgreSQL")));
  }

  @Test
  void secondHandlerOfATypeFailsTheStart() {
    app.withBean("again", SheafHandler.class, () -> SheafHandler.of(PUSH, batch -> {}))
        .run(
            context ->
                assertThat(context)
                    .getFailure()
                    .hasRootCauseMessage("type \"push\" has a handler already"));
  }

  @Test
  void handledKindWithAMisspeltPathFailsTheStart() {
    var kind = JobKind.of("other", Apps.Push.class).batch(".devices", String.class).limit(2);
    app.withBean("other", SheafHandler.class, () -> SheafHandler.of(kind, batch -> {}))
        .run(
            context ->
                assertThat(context)
                    .getFailure()
                    .hasMessageContaining("\".devices\" matches nothing in Push"));
  }

  private static String health(ApplicationContext context) {
    Object indicator = context.getBean("sheafHealthIndicator");
    assertThat(indicator)
        .isInstanceOf(
            Apps.moved("actuate.health.HealthIndicator", "health.contributor.HealthIndicator"));
    return String.valueOf((Object) ReflectionTestUtils.invokeMethod(indicator, "health"));
  }
}
