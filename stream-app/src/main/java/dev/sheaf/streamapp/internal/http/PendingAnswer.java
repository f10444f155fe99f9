package dev.sheaf.streamapp.internal.http;

import dev.sheaf.streamapp.internal.http.call.Format;
import dev.sheaf.streamapp.internal.http.call.Response;
import io.javalin.http.Context;
import jakarta.servlet.AsyncContext;
import jakarta.servlet.AsyncEvent;
import jakarta.servlet.AsyncListener;
import java.io.IOException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A request that waits for its answer. If the caller leaves first, Jetty recycles the request, and
 * nothing may touch it after that.
 */
final class PendingAnswer implements AsyncListener {
  private static final Logger LOG = LoggerFactory.getLogger(PendingAnswer.class);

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

  /** Blocks while the caller is slow to read. */
  synchronized void send(Response response) {
    if (over) {
      return;
    }
    try {
      if (!response.equals(Response.STREAMED)) {
        write(context, response);
      }
    } catch (RuntimeException e) {
      LOG.error("An HTTP answer could not be written", e);
      context.status(500);
    } finally {
      end();
    }
  }

  static void write(Context context, Response response) {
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
      context.res().getOutputStream().write(content);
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
