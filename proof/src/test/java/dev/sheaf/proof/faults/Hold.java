package dev.sheaf.proof.faults;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.stream.Collectors;

/** Jobs whose handlers go on until they are released, so that a fault is sure to meet them. */
final class Hold {
  private final ProcessCluster cluster;
  private final Path gate;
  private final Set<Long> items = new HashSet<>();

  /** Returns once at least this many workers each run such a job, and have said so. */
  Hold(ProcessCluster cluster, int workers)
      throws IOException, InterruptedException, ExecutionException {
    this.cluster = cluster;
    gate = Files.createTempFile(cluster.rig.data("."), "hold", "");
    while (workers().size() < workers) {
      long item = cluster.load.sendJobHeldBy(gate);
      items.add(item);
      cluster.rig.until(
          "the held job runs",
          () ->
              running().stream()
                  .anyMatch(run -> run.items[0] == item && cluster.evidence.wasAnnounced(run.job)));
    }
  }

  Set<Journal> workers() {
    return running().stream().map(run -> run.worker).collect(Collectors.toSet());
  }

  /** The runs that have not ended, on workers that have not been killed. */
  List<Journal.Run> running() {
    return cluster.workers.stream()
        .flatMap(worker -> worker.journal().runs().stream())
        .filter(run -> run.end == null && items.contains(run.items[0]))
        .toList();
  }

  void release() throws IOException {
    Files.delete(gate);
  }
}
