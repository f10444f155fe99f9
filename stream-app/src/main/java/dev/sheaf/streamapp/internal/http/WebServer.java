package dev.sheaf.streamapp.internal.http;

import dev.sheaf.client.SheafException;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.streamapp.internal.http.call.BodyBudget;
import dev.sheaf.streamapp.internal.http.call.Format;
import dev.sheaf.streamapp.internal.http.call.Route;
import dev.sheaf.streamapp.internal.http.tls.ServerTls;
import io.javalin.Javalin;
import io.javalin.compression.CompressionStrategy;
import io.javalin.config.JavalinConfig;
import io.javalin.util.JavalinException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.time.Duration;
import java.util.List;
import org.eclipse.jetty.alpn.server.ALPNServerConnectionFactory;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.http.UriCompliance;
import org.eclipse.jetty.http2.server.HTTP2CServerConnectionFactory;
import org.eclipse.jetty.http2.server.HTTP2ServerConnectionFactory;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.SecureRequestCustomizer;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.server.handler.ErrorHandler;
import org.eclipse.jetty.server.handler.GracefulHandler;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Serves routes over HTTP/1.1 and HTTP/2 on one port, in cleartext or with TLS. */
final class WebServer implements AutoCloseable {
  /** A connection on which no byte moves for this long is closed. */
  private static final Duration IDLE_TIMEOUT = Duration.ofSeconds(30);

  private static final Duration DRAIN_TIMEOUT = Duration.ofSeconds(10);
  private static final Duration IDLE_TIMEOUT_WHILE_DRAINING = Duration.ofMillis(250);
  private static final Logger LOG = LoggerFactory.getLogger(WebServer.class);
  private static final int MAX_THREADS = 200;
  private static final int MAX_HEADER_BYTES = 65_536;
  private static final int MAX_STREAMS_IN_CONNECTION = 1_024;

  private final Javalin javalin;
  private final @Nullable ServerTls tls;

  /** Throws {@link SheafException} if it cannot listen, or use the files for TLS. */
  WebServer(HttpSettings settings, List<Route> routes) {
    tls = settings.tls() == null ? null : new ServerTls(settings.tls());
    ServerSocketChannel socket = listen(settings);
    javalin = Javalin.create(config -> configure(config, settings, routes, socket)).start();
    if (tls != null) {
      tls.watch();
    }
  }

  int port() {
    return javalin.port();
  }

  /** Answers the requests in progress first, so that no sender of an enqueue is left in doubt. */
  @Override
  public void close() {
    if (tls != null) {
      tls.close();
    }
    try {
      javalin.stop();
    } catch (JavalinException e) {
      LOG.warn("Some HTTP requests were cut off: {}", String.valueOf(e.getCause()));
    }
  }

  private void configure(
      JavalinConfig config, HttpSettings settings, List<Route> routes, ServerSocketChannel socket) {
    QueuedThreadPool threads = new QueuedThreadPool(MAX_THREADS, 4);
    threads.setName("sheaf-http");
    threads.setDaemon(true);
    config.startup.showJavalinBanner = false;
    config.startup.showOldJavalinVersionWarning = false;
    config.startup.startupWatcherEnabled = false;
    config.http.asyncTimeout = 0;
    config.http.compressionStrategy = CompressionStrategy.NONE;
    // DELETE /jobs/$ID with an empty variable must not become DELETE /jobs.
    config.router.ignoreTrailingSlashes = false;
    config.jetty.threadPool = threads;
    config.jetty.modifyServer(
        server -> {
          server.setErrorHandler(WebServer::malformed);
          server.setHandler(new GracefulHandler());
          server.setStopTimeout(DRAIN_TIMEOUT.toMillis());
        });
    config.jetty.modifyServletContextHandler(
        handler -> handler.getServletHandler().setDecodeAmbiguousURIs(true));
    config.jetty.addConnector((server, http) -> connector(server, http, socket));
    new Exchanges(new AccessCheck(settings, tls), threads).install(config.routes, routes);
  }

  /** Binds before Jetty starts, so that a busy port leaves nothing behind to stop. */
  private static ServerSocketChannel listen(HttpSettings settings) {
    try {
      ServerSocketChannel socket = ServerSocketChannel.open();
      try {
        socket.setOption(StandardSocketOptions.SO_REUSEADDR, true);
        return socket.bind(new InetSocketAddress(settings.host(), settings.port()), 1_024);
      } catch (IOException e) {
        socket.close();
        throw e;
      }
    } catch (IOException e) {
      throw new SheafException(
          "cannot listen for HTTP on %s:%d (%s); check --http-host and --http-port"
              .formatted(settings.host(), settings.port(), e.getMessage()),
          e);
    }
  }

  private ServerConnector connector(
      Server server, HttpConfiguration http, ServerSocketChannel socket) {
    http.setSendServerVersion(false);
    http.setRequestHeaderSize(MAX_HEADER_BYTES);
    // Jetty caches a connection's headers. Ignoring case, it would replace a bearer token by an
    // earlier one that differs only in case.
    http.setHeaderCacheCaseSensitive(true);
    // A queue's name may hold an escaped slash, dot or percent sign. No path names a file.
    http.setUriCompliance(UriCompliance.from(UriCompliance.AMBIGUOUS_VIOLATIONS));
    HTTP2ServerConnectionFactory h2 =
        tls == null
            ? new HTTP2CServerConnectionFactory(http)
            : new HTTP2ServerConnectionFactory(http);
    h2.setMaxConcurrentStreams(MAX_STREAMS_IN_CONNECTION);
    // Bodies that wait their turn each keep a stream's window unread. Jetty reopens the
    // connection's only when half of it has been read, so they must stay well below that, or all
    // would stall.
    h2.setInitialSessionRecvWindow(3 * BodyBudget.MOST_WAITING * h2.getInitialStreamRecvWindow());
    HttpConnectionFactory h1 = new HttpConnectionFactory(http);
    ServerConnector connector;
    if (tls == null) {
      connector = new ServerConnector(server, h1, h2);
    } else {
      // No check of the host's name: probes and scrapers call a pod by its address.
      http.addCustomizer(new SecureRequestCustomizer(false));
      ALPNServerConnectionFactory alpn = new ALPNServerConnectionFactory("h2", "http/1.1");
      alpn.setDefaultProtocol(h1.getProtocol());
      connector = new ServerConnector(server, tls.jetty(), alpn, h2, h1);
    }
    connector.setIdleTimeout(IDLE_TIMEOUT.toMillis());
    connector.setShutdownIdleTimeout(IDLE_TIMEOUT_WHILE_DRAINING.toMillis());
    try {
      connector.open(socket);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return connector;
  }

  /** Answers a request that Jetty refuses before any route sees it. */
  private static boolean malformed(
      Request request, org.eclipse.jetty.server.Response response, Callback done) {
    Object cause = request.getAttribute(ErrorHandler.ERROR_MESSAGE);
    String message =
        cause == null || response.getStatus() >= 500
            ? HttpStatus.getMessage(response.getStatus())
            : cause.toString();
    response.getHeaders().put(HttpHeader.CONTENT_TYPE, Format.JSON.type());
    response.write(true, ByteBuffer.wrap(Json.bytes(Json.object().put("error", message))), done);
    return true;
  }
}
