package dev.sheaf.cli.internal.work;

import dev.sheaf.cli.internal.console.Terminal;
import dev.sheaf.client.internal.kafka.Threads;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/**
 * Copies a program's standard output or error in whole lines, so that the lines of programs that
 * run at once are not mixed. It keeps the last of the text, to explain a failure.
 */
final class Relay {
  private static final int LONGEST_LINE = 2 << 20;
  private static final int TAIL_BYTES = 3_000;
  private static final long QUIET_MS = 500;

  /** Where the bytes go. */
  interface Target {
    void write(byte[] bytes) throws Terminal.OutputFailure;
  }

  private final Target target;
  private final Thread thread;
  private final ByteArrayOutputStream line = new ByteArrayOutputStream();
  private byte[] tail = new byte[0];
  private volatile Terminal.@Nullable OutputFailure failure;
  private volatile boolean writing;

  Relay(InputStream source, Target target) {
    this.target = target;
    this.thread = Threads.named("relay").newThread(() -> copy(source));
    thread.start();
  }

  /**
   * Once the program has exited, waits until its output is passed on. It does not wait for a
   * background process that keeps the stream open.
   */
  void finish() throws InterruptedException {
    for (int quiet = 0; quiet < 2 && thread.isAlive(); quiet = writing ? 0 : quiet + 1) {
      thread.join(QUIET_MS);
    }
    flush();
  }

  /** Set if some of the output was lost. */
  Terminal.@Nullable OutputFailure failure() {
    return failure;
  }

  synchronized String tail() {
    return new String(tail, StandardCharsets.UTF_8).strip();
  }

  private void copy(InputStream source) {
    byte[] buffer = new byte[8_192];
    try (source) {
      for (int length; failure == null && (length = source.read(buffer)) >= 0; ) {
        accept(buffer, length);
      }
    } catch (IOException closedWithTheProgram) {
      // What was read before is still passed on.
      flush();
    }
  }

  private synchronized void accept(byte[] buffer, int length) {
    int whole = length;
    while (whole > 0 && buffer[whole - 1] != '\n') {
      whole--;
    }
    line.write(buffer, 0, whole);
    if (whole > 0 || line.size() > LONGEST_LINE) {
      flush();
    }
    line.write(buffer, whole, length - whole);
  }

  private synchronized void flush() {
    byte[] bytes = line.toByteArray();
    line.reset();
    int fresh = Math.min(bytes.length, TAIL_BYTES);
    int kept = Math.min(tail.length, TAIL_BYTES - fresh);
    tail =
        ByteBuffer.allocate(kept + fresh)
            .put(tail, tail.length - kept, kept)
            .put(bytes, bytes.length - fresh, fresh)
            .array();
    writing = true;
    try {
      if (bytes.length > 0) {
        target.write(bytes);
      }
    } catch (Terminal.OutputFailure e) {
      failure = e;
    } finally {
      writing = false;
    }
  }
}
