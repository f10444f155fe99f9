package dev.sheaf.proof.faults;

import dev.sheaf.protocol.internal.wire.JobId;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The handler runs of one worker process, read from its file as that grows. */
final class Journal {
  enum End {
    DONE,
    FAILED,
    INTERRUPTED
  }

  /** One run of a handler. {@code end} stays null if its process was killed first. */
  static final class Run {
    final Journal worker;
    final JobId job;
    final int attempts;
    final long[] items;
    final long startedAt;
    long endedAt;
    End end;

    private Run(Journal worker, String[] note) {
      this.worker = worker;
      startedAt = Long.parseLong(note[1]);
      job = JobId.parse(note[2]);
      attempts = Integer.parseInt(note[3]);
      items = Stream.of(note[4].split(",")).mapToLong(Long::parseLong).toArray();
    }

    /** Whether this is a later run of the same job. */
    boolean follows(Run earlier) {
      return startedAt > earlier.startedAt && job.equals(earlier.job);
    }
  }

  private final Path file;
  private final List<Run> runs = new ArrayList<>();
  private final Map<JobId, Deque<Run>> unfinished = new HashMap<>();
  private long position;

  Journal(Path file) throws IOException {
    this.file = Files.createFile(file);
  }

  Path file() {
    return file;
  }

  /** Every run that has started so far, oldest first. */
  List<Run> runs() {
    try (RandomAccessFile in = new RandomAccessFile(file.toFile(), "r")) {
      byte[] fresh = new byte[(int) (in.length() - position)];
      in.seek(position);
      in.readFully(fresh);
      String text = new String(fresh, StandardCharsets.US_ASCII);
      String whole = text.substring(0, text.lastIndexOf('\n') + 1);
      position += whole.length();
      whole.lines().forEach(line -> read(line.split(" ")));
      return runs;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void read(String[] note) {
    Deque<Run> open = unfinished.computeIfAbsent(JobId.parse(note[2]), job -> new ArrayDeque<>(1));
    if (note[0].equals("start")) {
      Run run = new Run(this, note);
      runs.add(run);
      open.add(run);
    } else {
      Run run = open.remove();
      run.endedAt = Long.parseLong(note[1]);
      run.end = End.valueOf(note[3]);
    }
  }
}
