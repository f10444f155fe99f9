package dev.sheaf.streamapp.internal.http.call;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.wire.JobId;
import io.javalin.http.Context;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** One request, as a route sees it. Read it before waiting for anything. */
public final class Call implements AutoCloseable {
  public static final int MAX_BODY_BYTES = 8 << 20;

  private final Context context;
  private final Route route;
  private final Query query;
  private final Semaphore bodyBudget;
  private final AtomicInteger bodyBytes = new AtomicInteger();

  /** {@code bodyBudget} has a permit for each byte of the bodies that may be in hand at once. */
  public Call(Context context, Route route, Semaphore bodyBudget) {
    this.context = context;
    this.route = route;
    this.query = new Query(context.queryString(), route.parameters());
    this.bodyBudget = bodyBudget;
  }

  public Query query() {
    return query;
  }

  /** The decoded segment that the route's path calls {@code {name}}. */
  public String path(String name) {
    int index = Arrays.asList(route.path().split("/", -1)).indexOf("{" + name + "}");
    return Query.decode(context.path().split("/", -1)[index].replace("+", "%2B"));
  }

  /** The path's {@code {id}}. One that is malformed is 404, like one that is unknown. */
  public JobId id() {
    JobId id = JobId.parse(path("id"));
    if (id == null) {
      throw noSuchJob(path("id"));
    }
    return id;
  }

  public static HttpFailure noSuchJob(Object id) {
    return new HttpFailure(404, "there is no job " + Json.quote(id.toString()));
  }

  public @Nullable String header(String name) {
    return context.header(name);
  }

  /** For a route that streams. */
  public Context context() {
    return context;
  }

  public boolean hasBody() {
    return read().length > 0;
  }

  /** The body, which must be an object. An empty body counts as an empty object. */
  public JsonNode body() {
    return body(Format::read);
  }

  /**
   * Like {@link #body()}, for a worker's result. An error's text may hold any bytes, and to refuse
   * it would leave the job in flight.
   */
  public JsonNode bodyWithAnyText() {
    return body(Format::readAnyText);
  }

  private JsonNode body(BiFunction<Format, byte[], JsonNode> parser) {
    String encoding = header("Content-Encoding");
    if (encoding != null && !encoding.equalsIgnoreCase("identity")) {
      throw new HttpFailure(415, "send the body uncompressed, not as " + Json.quote(encoding));
    }
    byte[] bytes = read();
    JsonNode body =
        bytes.length == 0
            ? Json.object()
            : parser.apply(Format.ofContentType(header("Content-Type")), bytes);
    if (!body.isObject()) {
      throw new HttpFailure(400, "the body must be an object, not " + Json.show(body));
    }
    return body;
  }

  /** Gives the body's bytes back to the budget. */
  @Override
  public void close() {
    bodyBudget.release(bodyBytes.getAndSet(0));
  }

  private byte[] read() {
    checkSize(context.req().getContentLengthLong());
    ByteArrayOutputStream body = new ByteArrayOutputStream();
    byte[] chunk = new byte[8_192];
    try {
      InputStream in = context.req().getInputStream();
      for (int length = in.read(chunk); length >= 0; length = in.read(chunk)) {
        checkSize((long) body.size() + length);
        if (!bodyBudget.tryAcquire(length)) {
          throw new HttpFailure(503, "too many large requests are in progress");
        }
        bodyBytes.addAndGet(length);
        body.write(chunk, 0, length);
      }
    } catch (IOException e) {
      throw new HttpFailure(
          e.getCause() instanceof TimeoutException ? 503 : 400, "the body did not arrive whole");
    }
    return body.toByteArray();
  }

  private static void checkSize(long bytes) {
    if (bytes > MAX_BODY_BYTES) {
      throw new HttpFailure(
          413, "the body is too large; the limit is " + MAX_BODY_BYTES + " bytes");
    }
  }
}
