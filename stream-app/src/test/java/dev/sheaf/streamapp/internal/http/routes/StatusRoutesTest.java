package dev.sheaf.streamapp.internal.http.routes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.streamapp.internal.http.call.Route;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class StatusRoutesTest {
  private final StatusRoutes status =
      new StatusRoutes(
          new PrometheusMeterRegistry(PrometheusConfig.DEFAULT),
          Optional::empty,
          () -> Optional.of("a standby is behind"));

  @Test
  void instanceWhoseStandbyIsBehindIsReadyButNotCaughtUp() {
    assertThat(probe("/ready")).isEqualTo(200);
    assertThat(probe("/caught-up")).isEqualTo(503);
  }

  private int probe(String path) {
    Route route =
        status.routes().stream().filter(each -> each.path().equals(path)).findAny().orElseThrow();
    assertThat(route.open()).as("needs no token").isTrue();
    return route.action().answer(null).join().status();
  }
}
