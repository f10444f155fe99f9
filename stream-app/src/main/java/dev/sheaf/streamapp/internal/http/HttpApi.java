package dev.sheaf.streamapp.internal.http;

import dev.sheaf.client.Connection;
import dev.sheaf.client.internal.query.CronQueries;
import dev.sheaf.client.internal.query.JobQueries;
import dev.sheaf.client.internal.send.Channel;
import dev.sheaf.client.internal.send.Gateway;
import dev.sheaf.streamapp.internal.http.call.Route;
import dev.sheaf.streamapp.internal.http.dashboard.DashboardRoutes;
import dev.sheaf.streamapp.internal.http.routes.ConfigRoutes;
import dev.sheaf.streamapp.internal.http.routes.CronRoutes;
import dev.sheaf.streamapp.internal.http.routes.EnqueueRoutes;
import dev.sheaf.streamapp.internal.http.routes.JobRoutes;
import dev.sheaf.streamapp.internal.http.routes.QueueRoutes;
import dev.sheaf.streamapp.internal.http.routes.ResetRoutes;
import dev.sheaf.streamapp.internal.http.routes.ResultRoutes;
import dev.sheaf.streamapp.internal.http.routes.SelectionRoutes;
import dev.sheaf.streamapp.internal.http.routes.SourceRoutes;
import dev.sheaf.streamapp.internal.http.routes.StatusRoutes;
import dev.sheaf.streamapp.internal.http.take.TakeRoutes;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;

/** One instance's HTTP API. It reaches all shards through Kafka, even those of its own instance. */
public final class HttpApi implements AutoCloseable {
  /** With {@link #SEND_ALLOWANCE}, keeps a failure within the 10 seconds that callers expect. */
  private static final Duration ANSWER_TIMEOUT = Duration.ofSeconds(8);

  private static final Duration SEND_ALLOWANCE = Duration.ofSeconds(1);

  /** The last opened is the first closed. */
  private final Deque<Runnable> closers = new ArrayDeque<>();

  private final List<Route> routes = new ArrayList<>();
  private int port;

  private HttpApi() {}

  /**
   * Listens on return. The service's topics must exist.
   *
   * @throws SheafException if the port is busy or Kafka cannot be used
   */
  public static HttpApi start(HttpSettings settings, Connection connection, StatusRoutes status) {
    HttpApi api = new HttpApi();
    try {
      api.open(settings, connection, status);
      return api;
    } catch (RuntimeException e) {
      api.close();
      throw e;
    }
  }

  public int port() {
    return port;
  }

  /** In the order in which they are matched. */
  public List<Route> routes() {
    return List.copyOf(routes);
  }

  /** Ends the take streams, hands their jobs back and stops listening. */
  @Override
  public synchronized void close() {
    while (!closers.isEmpty()) {
      closers.pop().run();
    }
  }

  private void open(HttpSettings settings, Connection connection, StatusRoutes status) {
    Duration timeout = Collections.min(List.of(connection.timeout(), ANSWER_TIMEOUT));
    Gateway gateway = new Gateway(connection.timeout(timeout));
    closers.push(gateway::close);
    Channel channel = new TimedChannel(gateway, timeout.plus(SEND_ALLOWANCE));
    // From here on, closing the channel closes the gateway.
    closers.pop();
    closers.push(channel::close);
    JobQueries queries = new JobQueries(channel);
    TakeRoutes takes = new TakeRoutes(gateway.kafka(), queries);
    closers.push(takes::close);

    DashboardRoutes dashboard = new DashboardRoutes(gateway.kafka(), channel);
    closers.push(dashboard::close);

    ConfigRoutes config = new ConfigRoutes(gateway.kafka());
    closers.push(config::close);
    SourceRoutes sources = new SourceRoutes(gateway.kafka());
    closers.push(sources::close);
    routes.addAll(sources.routes());
    routes.addAll(config.routes());
    routes.addAll(dashboard.routes());
    routes.addAll(status.routes());
    routes.addAll(new EnqueueRoutes(channel).routes());
    routes.addAll(new ResultRoutes(channel, takes).routes());
    routes.addAll(new SelectionRoutes(queries).routes());
    routes.addAll(
        new ResetRoutes(queries, new CronQueries(channel), settings.allowsReset()).routes());
    routes.addAll(takes.routes());
    routes.addAll(new QueueRoutes(queries).routes());
    routes.addAll(new CronRoutes(new CronQueries(channel)).routes());
    // After the routes whose fixed segment, such as "count", would pass for an id.
    routes.addAll(new JobRoutes(queries).routes());

    WebServer server = new WebServer(settings, routes);
    closers.push(server::close);
    // Again, to come first: the server waits for open requests, and a take stream never ends.
    closers.push(takes::close);
    port = server.port();
  }
}
