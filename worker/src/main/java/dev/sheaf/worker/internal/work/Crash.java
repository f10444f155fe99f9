package dev.sheaf.worker.internal.work;

import dev.sheaf.client.SheafException;

/** Puts into words what one of a worker's own threads threw. */
final class Crash {
  private Crash() {}

  /** Names the calling thread, so call it on the thread that threw. */
  static SheafException of(Throwable thrown) {
    if (thrown instanceof SheafException explained) {
      return explained;
    }
    // An ExceptionInInitializerError, for one, says nothing without its cause.
    String cause = thrown.getCause() == null ? "" : ", caused by " + thrown.getCause();
    String message = "thread " + Thread.currentThread().getName() + " failed: " + thrown + cause;
    return new SheafException(message.replaceAll("\\s+", " "), thrown);
  }
}
