package dev.sheaf.cli.internal.broker;

import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.kafka.common.Uuid;

/**
 * One node's place in a loopback cluster in which every node is both broker and controller.
 *
 * @param clusterId shared by all nodes; a data directory keeps the id that it was first given
 * @param id from 1 to the number of nodes
 * @param port where this node serves clients
 * @param controllerPorts every node's controller port, in order of id
 */
public record ClusterNode(String clusterId, int id, int port, List<Integer> controllerPorts) {
  public ClusterNode {
    controllerPorts = List.copyOf(controllerPorts);
    if (id < 1 || id > controllerPorts.size()) {
      throw new IllegalArgumentException(
          "node id " + id + " is not between 1 and " + controllerPorts.size());
    }
  }

  /** The nodes of a new cluster, on ports that are free now. */
  public static List<ClusterNode> cluster(int size) throws IOException {
    List<Integer> ports = Loopback.freePorts(2 * size);
    String clusterId = Uuid.randomUuid().toString();
    return IntStream.range(0, size)
        .mapToObj(
            i -> new ClusterNode(clusterId, i + 1, ports.get(size + i), ports.subList(0, size)))
        .toList();
  }

  /** The only node of a cluster; port 0 picks a free one. */
  static ClusterNode alone(int port) throws IOException {
    List<Integer> free = Loopback.freePorts(2);
    int clientPort = port == 0 ? free.get(0) : port;
    int controllerPort = free.get(1) == clientPort ? free.get(0) : free.get(1);
    return new ClusterNode(Uuid.randomUuid().toString(), 1, clientPort, List.of(controllerPort));
  }

  int controllerPort() {
    return controllerPorts.get(id - 1);
  }
}
