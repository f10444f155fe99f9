package dev.sheaf.streamapp.internal.source.registry;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.streamapp.internal.source.map.RegistryFailure;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

class RegistryApiTest {
  @Test
  void registryThatNeverAnswersIsGivenUp() throws IOException {
    try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      String url = "http://127.0.0.1:" + silent.getLocalPort();
      RegistryApi api = new RegistryApi(RegistrySettings.of(url, Map.of()), Duration.ofMillis(200));

      assertThatThrownBy(() -> api.schemaAt("/schemas/ids/1"))
          .isInstanceOf(RegistryFailure.class)
          .hasMessageContaining(url)
          .hasMessageFindingMatch("did not answer within|timed out");
    }
  }
}
