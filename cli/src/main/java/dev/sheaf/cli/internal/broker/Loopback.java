package dev.sheaf.cli.internal.broker;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.ArrayList;
import java.util.List;

/** Finds and checks ports on this machine's loopback addresses. */
final class Loopback {
  static final String IPV4 = "127.0.0.1";
  static final String IPV6 = "[::1]";

  private Loopback() {}

  /** Distinct ports that nothing listens on at this moment. */
  static List<Integer> freePorts(int count) throws IOException {
    List<ServerSocket> held = new ArrayList<>();
    try {
      while (held.size() < count) {
        held.add(listen(IPV4, 0));
      }
      return held.stream().map(ServerSocket::getLocalPort).toList();
    } finally {
      for (ServerSocket socket : held) {
        socket.close();
      }
    }
  }

  static boolean hasIpv6() {
    try {
      listen(IPV6, 0).close();
      return true;
    } catch (IOException e) {
      return false;
    }
  }

  static void requireFree(String host, int port) throws IOException {
    try {
      listen(host, port).close();
    } catch (IOException | IllegalArgumentException e) {
      throw new IOException(
          "the Kafka broker cannot listen on " + host + ":" + port + ": " + e.getMessage(), e);
    }
  }

  private static ServerSocket listen(String host, int port) throws IOException {
    return new ServerSocket(port, 1, InetAddress.getByName(host));
  }
}
