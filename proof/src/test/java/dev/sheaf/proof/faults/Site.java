package dev.sheaf.proof.faults;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;

/** A cluster in a sandbox: each process has its own host, and each instance a small state disk. */
final class Site implements AutoCloseable {
  final ProcessCluster cluster;
  final Cuts cuts;
  final FullDisks fullDisks;

  private final Network network;
  private final ProcessFaults faults;

  Site(Sandbox sandbox, Path directory, Setup setup, Duration shortestCut) throws IOException {
    network = new Network(sandbox);
    cluster = new ProcessCluster(directory, setup, network);
    faults = new ProcessFaults(cluster);
    cuts = new Cuts(cluster, faults, network, shortestCut);
    fullDisks = new FullDisks(cluster, faults, sandbox);
  }

  Findings findings() throws Exception {
    return Findings.of(cluster, faults);
  }

  @Override
  public void close() throws IOException {
    try (network;
        cluster) {
      fullDisks.close();
    }
  }
}
