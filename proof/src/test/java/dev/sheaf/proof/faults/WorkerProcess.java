package dev.sheaf.proof.faults;

import dev.sheaf.client.Connection;
import dev.sheaf.client.Job;
import dev.sheaf.client.JobKind;
import dev.sheaf.worker.Work;
import dev.sheaf.worker.Worker;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.stream.Collectors;

/**
 * A worker on the public library. Arguments: the brokers, and the file in which it notes each run.
 * A note is one unbuffered write, so that it survives {@code kill -9}. {@link Journal} reads them.
 */
public final class WorkerProcess {
  private static final int SLOTS = 8;

  private final OutputStream journal;

  private WorkerProcess(OutputStream journal) {
    this.journal = journal;
  }

  public static void main(String[] args) throws IOException {
    try (OutputStream journal = new FileOutputStream(args[1], true)) {
      WorkerProcess process = new WorkerProcess(journal);
      Worker.builder(Connection.to(args[0]).properties(ProcessRig.PATIENT))
          .concurrency(SLOTS)
          .handle(
              JobKind.of(Load.LIST, Load.Body.class).batch(".ids", Long.class).limit(Load.LIMIT),
              batch -> {
                batch.items().stream()
                    .filter(item -> Load.isPoison(item.value()))
                    .forEach(item -> item.reject("poison"));
                process.run(batch);
              })
          .handleOthers(process::run)
          .run();
    }
  }

  private void run(Work<?> work) throws IOException, InterruptedException {
    Job job = work.job();
    Load.Body body = job.payload(Load.Body.class);
    String items = body.ids().stream().map(String::valueOf).collect(Collectors.joining(","));
    note("start", job, job.attempts() + " " + items);
    Journal.End end = Journal.End.INTERRUPTED;
    try {
      Thread.sleep(body.workMs());
      while (body.gate() != null && Files.exists(Path.of(body.gate()))) {
        Thread.sleep(20);
      }
      if (job.attempts() == 0 && Load.failsOnce(body.ids().get(0))) {
        end = Journal.End.FAILED;
        work.retryAt(Instant.now().plusMillis(200), "fails once");
      } else {
        end = Journal.End.DONE;
      }
    } finally {
      note("end", job, end.name());
    }
  }

  private synchronized void note(String event, Job job, String detail) throws IOException {
    String line = event + " " + System.currentTimeMillis() + " " + job.id() + " " + detail + "\n";
    journal.write(line.getBytes(StandardCharsets.US_ASCII));
  }
}
