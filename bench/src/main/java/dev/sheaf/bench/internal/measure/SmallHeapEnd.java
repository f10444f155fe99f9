package dev.sheaf.bench.internal.measure;

import dev.sheaf.bench.internal.rig.Export;
import dev.sheaf.bench.internal.rig.Programs;
import dev.sheaf.bench.internal.rig.Tally;
import dev.sheaf.client.Connection;
import dev.sheaf.client.SheafClient;
import dev.sheaf.worker.Worker;
import java.io.IOException;
import java.nio.file.Path;

/** A client or a worker of {@link HeapLimits}, in a JVM that exits if its 256 MB run out. */
public final class SmallHeapEnd {
  private SmallHeapEnd() {}

  /** Sends the largest payloads, none waiting for the one before. */
  static void send(Connection to, Export.Shape shape, int payloads)
      throws IOException, InterruptedException {
    run(to, payloads, "send", shape.name());
  }

  /** Handles that many, with a slot for each. Only those with this checksum count. */
  static void work(Connection to, int checksum, int payloads)
      throws IOException, InterruptedException {
    run(to, payloads, "work", String.valueOf(checksum));
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Closing the client throws if any has failed.
  public static void main(String[] args) throws IOException {
    Connection connection = Connection.to(args[0]).namespace(args[1]);
    int payloads = Integer.parseInt(args[2]);
    if (args[3].equals("send")) {
      Export export = Export.of(Export.Shape.valueOf(args[4]), HeapLimits.BYTES);
      try (SheafClient client = SheafClient.connect(connection)) {
        for (int number = 0; number < payloads; number++) {
          client.enqueue(Export.KIND.job(export.numbered(number)));
        }
      }
      return;
    }
    Tally tally = new Tally();
    Worker worker =
        Worker.builder(connection)
            .concurrency(payloads)
            .handle(
                Export.KIND,
                work -> {
                  if (work.payload().checksum() == Integer.parseInt(args[4])) {
                    tally.see(work.payload().number());
                  }
                })
            .start();
    try (worker) {
      tally.await(payloads);
    }
  }

  private static void run(Connection to, int payloads, String role, String argument)
      throws IOException, InterruptedException {
    Programs.run(
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-Xmx256m",
            "-XX:+ExitOnOutOfMemoryError",
            "-XX:+DisplayVMOutputToStderr",
            "-cp",
            System.getProperty("java.class.path"),
            SmallHeapEnd.class.getName(),
            to.bootstrapServers(),
            to.namespace(),
            String.valueOf(payloads),
            role,
            argument));
  }
}
