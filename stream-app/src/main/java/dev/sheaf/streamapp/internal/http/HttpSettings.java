package dev.sheaf.streamapp.internal.http;

import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.streamapp.internal.http.tls.TlsFiles;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where the HTTP server listens, and who may call it. The constructor throws {@link
 * IllegalArgumentException} with the cause.
 *
 * @param port 0 for any free port
 * @param token the bearer token that may do everything, or null
 * @param noAuth whether anyone who can reach {@code host} may call, with no token
 * @param readToken the bearer token that may change nothing, or null
 * @param tls null for cleartext
 * @param allowsReset whether {@code POST /reset} works
 */
public record HttpSettings(
    String host,
    int port,
    @Nullable String token,
    boolean noAuth,
    @Nullable String readToken,
    @Nullable TlsFiles tls,
    boolean allowsReset) {
  public static final String DEFAULT_HOST = "127.0.0.1";
  public static final int DEFAULT_PORT = 7890;

  public HttpSettings {
    if (port < 0 || port > 65_535) {
      throw new IllegalArgumentException("--http-port must be from 0 to 65535, not " + port);
    }
    List<String> ways = new ArrayList<>();
    if (token != null) {
      checkToken("--http-token", token);
      ways.add("--http-token");
    }
    if (tls != null && tls.clientCa() != null) {
      ways.add("--http-client-ca");
    }
    if (readToken != null) {
      checkToken("--http-read-token", readToken);
      if (ways.isEmpty()) {
        throw new IllegalArgumentException(
            "--http-read-token needs --http-token or --http-client-ca;"
                + " without either, a caller with no token could change everything");
      }
      if (readToken.equals(token)) {
        throw new IllegalArgumentException("--http-read-token must differ from --http-token");
      }
    }
    if (noAuth) {
      ways.add("--http-no-auth");
    }
    if (ways.size() > 1) {
      throw new IllegalArgumentException(
          "give " + ways.get(0) + " or " + ways.get(1) + ", not both");
    }
    if (!isLoopback(host) && ways.isEmpty()) {
      throw new IllegalArgumentException(
          "--http-host "
              + Json.quote(host)
              + " lets other machines read and delete jobs; set --http-token or --http-client-ca,"
              + " or --http-no-auth if the network is trusted");
    }
  }

  /** In cleartext, with no read-only token. */
  public HttpSettings(String host, int port, @Nullable String token, boolean noAuth) {
    this(host, port, token, noAuth, null, null);
  }

  /** With no reset. */
  public HttpSettings(
      String host,
      int port,
      @Nullable String token,
      boolean noAuth,
      @Nullable String readToken,
      @Nullable TlsFiles tls) {
    this(host, port, token, noAuth, readToken, tls, false);
  }

  public String scheme() {
    return tls == null ? "http" : "https";
  }

  /** Leaves out the tokens. */
  @Override
  public String toString() {
    return host + ":" + port + (token == null ? "" : " with a token");
  }

  boolean demandsCertificate() {
    return tls != null && tls.clientCa() != null;
  }

  private static void checkToken(String flag, String token) {
    if (!token.matches("[!-~]{1,4096}")) {
      throw new IllegalArgumentException(
          flag + " must be 1 to 4096 printable ASCII characters, with no space or line break");
    }
  }

  private static boolean isLoopback(String host) {
    if (host.isBlank()) {
      throw new IllegalArgumentException("--http-host is empty");
    }
    try {
      return Arrays.stream(InetAddress.getAllByName(host)).allMatch(InetAddress::isLoopbackAddress);
    } catch (UnknownHostException e) {
      throw new IllegalArgumentException(
          "--http-host " + Json.quote(host) + " is not an address or a known name", e);
    }
  }
}
