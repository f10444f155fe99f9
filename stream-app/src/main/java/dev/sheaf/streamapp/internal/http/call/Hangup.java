package dev.sheaf.streamapp.internal.http.call;

import dev.sheaf.client.internal.query.JobQueries;
import dev.sheaf.client.internal.query.ScanWatcher;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.eclipse.jetty.ee10.servlet.ServletContextRequest;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.util.BufferUtil;
import org.jspecify.annotations.Nullable;

/** Cancels the scans of a request whose caller has left. */
public final class Hangup implements ScanWatcher {
  /** Null for HTTP/2, where Jetty reports a reset stream or a closed connection unasked. */
  private final @Nullable EndPoint unread;

  private volatile boolean left;
  private volatile boolean swallowed;

  private Hangup(@Nullable EndPoint unread) {
    this.unread = unread;
  }

  /** Answers with what {@code scan} does, on queries that stop once the caller hangs up. */
  public static CompletableFuture<Response> stops(
      Call call, JobQueries queries, Function<JobQueries, CompletableFuture<Response>> scan) {
    ServletContextRequest request =
        ServletContextRequest.getServletContextRequest(call.context().req());
    Hangup hangup =
        new Hangup(
            call.context().protocol().startsWith("HTTP/1")
                ? request.getConnectionMetaData().getConnection().getEndPoint()
                : null);
    request.addFailureListener(failure -> hangup.left = true);
    return scan.apply(queries.watchedBy(hangup))
        .thenApply(response -> hangup.swallowed ? response.with("Connection", "close") : response);
  }

  /**
   * Jetty does not read an HTTP/1 connection while it answers, so this does, without blocking. If
   * it gets a pipelined request instead of the end, the answer closes the connection, which tells
   * the client to send that request again.
   */
  @Override
  public synchronized boolean isCancelled() {
    if (unread != null && !left) {
      try {
        int bytes = unread.fill(BufferUtil.allocate(4_096));
        left = bytes < 0;
        swallowed = swallowed || bytes > 0;
      } catch (IOException e) {
        left = true;
      }
    }
    return left;
  }
}
