package dev.sheaf.streamapp.internal.http.call;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.json.JsonFault;
import dev.sheaf.protocol.internal.json.Utf8;
import dev.sheaf.protocol.internal.wire.JobId;
import io.javalin.http.Context;
import java.util.Arrays;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One request, as a route sees it. Read it before waiting for anything. */
public final class Call {
  private final Context context;
  private final Route route;
  private final Query query;
  private final BodyBudget.Share share;
  private final RequestBody body;
  private final boolean mayChange;

  public Call(Context context, Route route, BodyBudget.Share share, boolean mayChange) {
    this.mayChange = mayChange;
    this.context = context;
    this.route = route;
    this.query = new Query(context.queryString(), route.parameters());
    this.share = share;
    this.body = new RequestBody(context.req(), share);
  }

  /** For a route whose answer is large. It is held until the answer is written. */
  public BodyBudget.Share share() {
    return share;
  }

  /** False for the read-only token, and for every caller of an open route. */
  public boolean mayChange() {
    return mayChange;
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
    return body.read().length > 0;
  }

  /**
   * A body of enqueues, which may be large, and then waits its turn. It must be an object; an empty
   * body counts as an empty one.
   *
   * @param parser gets it as JSON
   */
  public JsonNode enqueues(Function<byte[], JsonNode> parser) {
    Format format = format();
    byte[] json = format.toJson(body.readLarge(format.weight()));
    return json.length == 0 ? Json.object() : object(parser.apply(json));
  }

  /**
   * Likewise for a worker's result, which is never large. An error's text may hold any bytes, and
   * to refuse it would leave the job in flight.
   */
  public JsonNode bodyWithAnyText() {
    Format format = format();
    byte[] bytes = body.read();
    return bytes.length == 0 ? Json.object() : object(format.readAnyText(bytes));
  }

  /** A body that must be one JSON or MessagePack object. */
  public JsonNode body() {
    byte[] json = format().toJson(body.read());
    if (!Utf8.isValid(json, 0, json.length)) {
      throw new HttpFailure(400, "the body is not valid UTF-8");
    }
    try {
      return object(Json.parse(json, 0, json.length));
    } catch (JsonFault e) {
      throw new HttpFailure(400, "the body is not valid JSON: " + e.getMessage());
    }
  }

  /** The body as it came, whatever its content type. */
  public byte[] document() {
    refuseCompressed();
    return body.read();
  }

  private Format format() {
    refuseCompressed();
    return Format.ofContentType(header("Content-Type"));
  }

  private void refuseCompressed() {
    String encoding = header("Content-Encoding");
    if (encoding != null && !encoding.equalsIgnoreCase("identity")) {
      throw new HttpFailure(415, "send the body uncompressed, not as " + Json.quote(encoding));
    }
  }

  private static JsonNode object(JsonNode body) {
    if (!body.isObject()) {
      throw new HttpFailure(400, "the body must be an object, not " + Json.show(body));
    }
    return body;
  }
}
