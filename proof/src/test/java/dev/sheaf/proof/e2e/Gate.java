package dev.sheaf.proof.e2e;

import dev.sheaf.client.internal.kafka.Threads;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import org.apache.kafka.common.utils.Utils;

/** A port before the shared broker. It takes connections, and is silent until it is opened. */
public final class Gate implements AutoCloseable {
  private final String broker = Kafka.bootstrapServers();
  private final ServerSocket server = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());

  public Gate() throws IOException {}

  public String address() {
    return "127.0.0.1:" + server.getLocalPort();
  }

  public void open() {
    Threads.start("gate", this::accept);
  }

  private void accept() {
    try {
      while (true) {
        Socket near = server.accept();
        Socket far = new Socket(Utils.getHost(broker), Utils.getPort(broker));
        Threads.start("gate", () -> copy(near, far));
        Threads.start("gate", () -> copy(far, near));
      }
    } catch (IOException closed) {
      // The test is over.
    }
  }

  private static void copy(Socket from, Socket to) {
    try (from;
        to) {
      from.getInputStream().transferTo(to.getOutputStream());
    } catch (IOException closed) {
      // One side has hung up, and now the other knows.
    }
  }

  @Override
  public void close() throws IOException {
    server.close();
  }
}
