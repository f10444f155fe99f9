package dev.sheaf.streamapp.internal.http.take;

import dev.sheaf.client.internal.chunk.JobLine;
import dev.sheaf.protocol.internal.wire.Mail;
import dev.sheaf.streamapp.internal.http.call.Format;
import dev.sheaf.streamapp.internal.http.call.HttpJob;
import dev.sheaf.streamapp.internal.http.call.Response;
import io.javalin.http.Context;
import jakarta.servlet.AsyncEvent;
import jakarta.servlet.AsyncListener;
import jakarta.servlet.ServletOutputStream;
import jakarta.servlet.WriteListener;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import org.eclipse.jetty.ee10.servlet.ServletContextRequest;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.util.BufferUtil;
import org.eclipse.jetty.util.Callback;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A response that never ends, written without blocking and with no thread of its own. */
final class TakeStream implements Reader, WriteListener, AsyncListener {
  private static final Logger LOG = LoggerFactory.getLogger(TakeStream.class);

  private final Format format;
  private final Runnable wake;
  private final ServletOutputStream out;
  private final CompletableFuture<Response> ended = new CompletableFuture<>();
  private final boolean chunked;
  private volatile boolean gone;
  private boolean unflushed = true;

  /**
   * Jetty sends the line end that closes a chunk only with the next chunk, and some clients, such
   * as Python's requests, hold a chunk back until it is closed. So a heartbeat follows the last
   * job.
   */
  private boolean jobInOpenChunk;

  private TakeStream(Format format, boolean chunked, ServletOutputStream out, Runnable wake) {
    this.chunked = chunked;
    this.format = format;
    this.out = out;
    this.wake = wake;
  }

  /** {@code wake} runs when the reader goes, and when it can be written to again. */
  static TakeStream open(Context context, Runnable wake) {
    Format format = Format.accepted(context.header("Accept"));
    context.status(200).contentType(format.streamType()).header("X-Accel-Buffering", "no");
    boolean chunked = context.protocol().equals("HTTP/1.1");
    TakeStream stream = new TakeStream(format, chunked, outputOf(context), wake);
    ServletContextRequest request = ServletContextRequest.getServletContextRequest(context.req());
    request.addFailureListener(stream::onError);
    context.req().getAsyncContext().addListener(stream);
    if (context.protocol().startsWith("HTTP/1")) {
      context.header("Connection", "close");
      if (chunked) {
        context.header("Transfer-Encoding", "chunked");
      }
      stream.watch(request.getConnectionMetaData().getConnection().getEndPoint());
    }
    stream.out.setWriteListener(stream);
    return stream;
  }

  /** Completes when the stream is over. */
  CompletableFuture<Response> ended() {
    return ended;
  }

  @Override
  public byte[] frame(Mail.Leased job) {
    if (!JobLine.isLarge(job.job())) {
      return format.frame(format.write(HttpJob.taken(job)));
    }
    byte[] line =
        JobLine.of(
            job.job(),
            view ->
                HttpJob.taken(
                    new Mail.Leased(job.token(), job.suspect(), job.rank(), view, false, 0)));
    return format == Format.JSON ? line : StreamedPacking.frame(line);
  }

  @Override
  public byte[] heartbeat() {
    return format.frame(new byte[0]);
  }

  @Override
  public synchronized boolean write(byte[] frame) {
    try {
      if (gone || !out.isReady()) {
        return false;
      }
      out.write(frame);
      unflushed = true;
      jobInOpenChunk |= chunked && !Arrays.equals(frame, heartbeat());
      return true;
    } catch (IOException | IllegalStateException e) {
      onError(e);
      return false;
    }
  }

  @Override
  public synchronized void flush() {
    try {
      // If the output is not ready, onWritePossible leads back here.
      while ((unflushed || jobInOpenChunk) && !gone && out.isReady()) {
        if (unflushed) {
          unflushed = false;
          out.flush();
        } else {
          jobInOpenChunk = false;
          write(heartbeat());
        }
      }
    } catch (IOException | IllegalStateException e) {
      onError(e);
    }
  }

  @Override
  public boolean isGone() {
    return gone;
  }

  @Override
  public void end() {
    leave();
    ended.complete(Response.STREAMED);
  }

  @Override
  public void onWritePossible() {
    wake.run();
  }

  @Override
  public void onError(Throwable cause) {
    LOG.debug("A take stream's reader has gone: {}", cause.toString());
    leave();
  }

  @Override
  public void onError(AsyncEvent event) {
    leave();
  }

  /** Jetty gives the output to another request after this, so no write may be under way. */
  @Override
  public synchronized void onComplete(AsyncEvent event) {
    leave();
  }

  @Override
  public void onTimeout(AsyncEvent event) {
    leave();
  }

  @Override
  public void onStartAsync(AsyncEvent event) {}

  private void leave() {
    gone = true;
    wake.run();
  }

  /**
   * Reads the connection, to notice at once when the client closes it. Jetty does not read an
   * HTTP/1 connection while it answers, so it would notice only when the second heartbeat after the
   * close failed. The connection serves no other request, so it is safe to read here.
   */
  private void watch(EndPoint connection) {
    connection.tryFillInterested(
        Callback.from(
            () -> {
              try {
                if (connection.fill(BufferUtil.allocate(512)) < 0) {
                  leave();
                } else if (!gone) {
                  watch(connection);
                }
              } catch (IOException e) {
                onError(e);
              }
            },
            this::onError));
  }

  private static ServletOutputStream outputOf(Context context) {
    try {
      return context.res().getOutputStream();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
