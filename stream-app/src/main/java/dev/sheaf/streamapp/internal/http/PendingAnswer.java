package dev.sheaf.streamapp.internal.http;

import dev.sheaf.streamapp.internal.http.call.BodyBudget;
import dev.sheaf.streamapp.internal.http.call.Format;
import dev.sheaf.streamapp.internal.http.call.Response;
import io.javalin.http.Context;
import jakarta.servlet.AsyncContext;
import jakarta.servlet.AsyncEvent;
import jakarta.servlet.AsyncListener;
import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A request that waits for its answer. If the caller leaves first, Jetty recycles the request, and
 * nothing may touch it after that.
 */
final class PendingAnswer implements AsyncListener {
  private static final Logger LOG = LoggerFactory.getLogger(PendingAnswer.class);

  private static final int PIECE_BYTES = 262_144;
  private static final long SKIP_NANOS = TimeUnit.SECONDS.toNanos(5);

  private final Context context;
  private final AsyncContext async;
  private boolean over;

  private PendingAnswer(Context context) {
    this.context = context;
    this.async = context.req().getAsyncContext();
  }

  /** The request must be asynchronous already. */
  static PendingAnswer of(Context context) {
    PendingAnswer pending = new PendingAnswer(context);
    pending.async.addListener(pending);
    return pending;
  }

  /** Blocks while the caller is slow to read, unless that keeps others from their turn. */
  synchronized void send(Response response, BodyBudget.Share share) {
    if (over) {
      return;
    }
    try {
      if (!response.equals(Response.STREAMED)) {
        write(context, response, share);
      }
      if (response.status() == 413) {
        share.close();
        skipRestOfBody();
      }
    } catch (RuntimeException e) {
      LOG.error("An HTTP answer could not be written", e);
      context.status(500);
    } finally {
      end();
    }
  }

  static void write(Context context, Response response) {
    write(context, response, null);
  }

  private static void write(Context context, Response response, BodyBudget.@Nullable Share share) {
    context.status(response.status());
    response.headers().forEach(context::header);
    byte[] content = response.content();
    if (response.json() != null) {
      Format format = Format.accepted(context.header("Accept"));
      context.contentType(format.type());
      content = format.write(response.json());
    }
    if (content == null) {
      context.res().setContentType(null);
      return;
    }
    try {
      context.res().setContentLength(content.length);
      long began = System.nanoTime();
      // Jetty breaks off an answer that ends short of its length.
      for (int at = 0;
          at < content.length && (share == null || !share.isTooSlow(at, System.nanoTime() - began));
          at += PIECE_BYTES) {
        context
            .res()
            .getOutputStream()
            .write(content, at, Math.min(PIECE_BYTES, content.length - at));
      }
    } catch (IOException e) {
      LOG.debug("A caller left before its answer: {}", e.toString());
    }
  }

  @Override
  public void onError(AsyncEvent event) {
    end();
  }

  @Override
  public void onTimeout(AsyncEvent event) {
    end();
  }

  @Override
  public synchronized void onComplete(AsyncEvent event) {
    over = true;
  }

  @Override
  public void onStartAsync(AsyncEvent event) {}

  /**
   * Many clients read nothing until they have sent all. If the connection were closed on them now,
   * they would see a broken pipe in place of the answer.
   */
  private void skipRestOfBody() {
    if (context.header("Expect") != null) {
      return;
    }
    long began = System.nanoTime();
    byte[] piece = new byte[8_192];
    try {
      InputStream body = context.req().getInputStream();
      int length = 0;
      while (length >= 0 && System.nanoTime() - began < SKIP_NANOS) {
        length = body.read(piece);
      }
    } catch (IOException e) {
      LOG.debug("A refused body broke off: {}", e.toString());
    }
  }

  private synchronized void end() {
    if (over) {
      return;
    }
    over = true;
    try {
      async.complete();
    } catch (IllegalStateException e) {
      LOG.debug("Jetty is ending the request already: {}", e.toString());
    }
  }
}
