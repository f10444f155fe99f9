package dev.sheaf.client.internal.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import org.apache.kafka.clients.admin.Admin;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class FirstContactTest {
  private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();
  private static final Duration LIMIT = Duration.ofSeconds(2);

  private Admin admin;

  @AfterEach
  void close() {
    admin.close(Duration.ZERO);
  }

  @Test
  void portThatRefusesConnectionsIsAbsent() throws Exception {
    try (Socket unused = new Socket()) {
      unused.bind(new InetSocketAddress(LOOPBACK, 0));
      Future<?> call = call(unused.getLocalPort());
      assertThat(FirstContact.of(admin, call, Duration.ofMillis(200)))
          .isEqualTo(FirstContact.ABSENT);
    }
  }

  /** So a broker treats a client whose security settings are wrong. */
  @Test
  void serverThatHangsUpEachTimeIsAbsent() throws Exception {
    try (ServerSocket server = new ServerSocket(0, 50, LOOPBACK)) {
      CountDownLatch hungUp = new CountDownLatch(2);
      Threads.start("hanging-up", () -> hangUp(server, hungUp));
      Future<?> call = call(server.getLocalPort());
      hungUp.await();
      assertThat(FirstContact.of(admin, call, LIMIT)).isEqualTo(FirstContact.ABSENT);
    }
  }

  private Future<?> call(int port) {
    admin =
        Admin.create(
            Map.of(
                "bootstrap.servers", "127.0.0.1:" + port,
                "reconnect.backoff.ms", 10,
                "reconnect.backoff.max.ms", 10,
                "retry.backoff.ms", 10));
    return admin.describeCluster().nodes();
  }

  private static void hangUp(ServerSocket server, CountDownLatch hungUp) {
    try {
      while (true) {
        server.accept().close();
        hungUp.countDown();
      }
    } catch (IOException closed) {
      // The test is over.
    }
  }
}
