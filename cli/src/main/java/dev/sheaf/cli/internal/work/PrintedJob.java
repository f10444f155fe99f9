package dev.sheaf.cli.internal.work;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sheaf.cli.internal.console.Terminal;
import dev.sheaf.client.internal.chunk.JobLine;
import dev.sheaf.protocol.internal.wire.JobJson;
import dev.sheaf.protocol.internal.wire.JobView;

/** Prints a job as {@link Terminal#print} would, but a large one a piece at a time. */
final class PrintedJob {
  private static final int PIECE_BYTES = 1 << 20;

  private PrintedJob() {}

  static void print(JobView job, Terminal terminal) throws Terminal.OutputFailure {
    byte[] line = JobLine.of(job, JobJson::job);
    int end = line.length - 1;
    // The terminal's own lock, which keeps other lines out from between the pieces.
    synchronized (terminal) {
      int from = 0;
      while (end - from > PIECE_BYTES) {
        int to = from + PIECE_BYTES;
        while ((line[to] & 0xc0) == 0x80) {
          to--; // Back to the first byte of a character.
        }
        terminal.passOutput(
            Terminal.safe(new String(line, from, to - from, UTF_8)).getBytes(UTF_8));
        from = to;
      }
      terminal.print(new String(line, from, end - from, UTF_8));
    }
  }
}
