package dev.sheaf.bench.internal.rig;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;

/** Runs other programs to their end. */
public final class Programs {
  private Programs() {}

  /** Returns the standard output. Throws if the program fails or takes ten minutes. */
  public static String run(ProcessBuilder program) throws IOException, InterruptedException {
    Path output = Files.createTempFile("sheaf-bench", ".out");
    try {
      Process process =
          program
              .redirectOutput(output.toFile())
              .redirectError(ProcessBuilder.Redirect.INHERIT)
              .start();
      if (!process.waitFor(10, TimeUnit.MINUTES) || process.exitValue() != 0) {
        process.destroyForcibly();
        throw new IOException(String.join(" ", program.command()) + " failed");
      }
      return Files.readString(output);
    } finally {
      Files.delete(output);
    }
  }

  /** One that is free on loopback now. */
  public static int freePort() throws IOException {
    try (java.net.ServerSocket socket =
        new java.net.ServerSocket(0, 1, java.net.InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }
}
