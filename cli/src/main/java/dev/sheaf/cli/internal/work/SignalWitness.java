package dev.sheaf.cli.internal.work;

import java.io.IOException;

/**
 * Finds out whether a signal went to the worker alone or to its commands too, as Ctrl-C does. A
 * command's exit status does not show that, since it may catch the signal and exit as it likes. So
 * the worker starts one more child, which does nothing: if that has died, all were signalled.
 */
final class SignalWitness implements AutoCloseable {
  private final ProcessBuilder builder =
      new ProcessBuilder("/bin/sh", "-c", "while read -r line; do echo; done")
          .redirectError(ProcessBuilder.Redirect.DISCARD);
  private Process shell;

  SignalWitness() throws IOException {
    shell = builder.start();
  }

  /** Asks for an echo, since the news of its death may come later than that of a command's. */
  synchronized boolean wasSignalled() {
    try {
      shell.getOutputStream().write('\n');
      shell.getOutputStream().flush();
      return shell.getInputStream().read() < 0;
    } catch (IOException gone) {
      return true;
    }
  }

  /** Replaces a witness that died of something other than a request to stop. */
  synchronized void keepAlive() throws IOException {
    if (!shell.isAlive()) {
      shell = builder.start();
    }
  }

  @Override
  public void close() {
    shell.destroyForcibly();
  }
}
