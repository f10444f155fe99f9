package dev.sheaf.streamapp.internal.http;

import dev.sheaf.protocol.internal.json.Json;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Where the HTTP server listens, and who may call it. The constructor throws {@link
 * IllegalArgumentException} with the cause.
 *
 * @param port 0 for any free port
 * @param token the bearer token that requests must carry, or null
 * @param noAuth whether anyone who can reach {@code host} may call, with no token
 */
public record HttpSettings(String host, int port, @Nullable String token, boolean noAuth) {
  public static final String DEFAULT_HOST = "127.0.0.1";
  public static final int DEFAULT_PORT = 7890;

  public HttpSettings {
    if (port < 0 || port > 65_535) {
      throw new IllegalArgumentException("--http-port must be from 0 to 65535, not " + port);
    }
    if (token != null && noAuth) {
      throw new IllegalArgumentException("give --http-token or --http-no-auth, not both");
    }
    if (token != null && !token.matches("[!-~]{1,4096}")) {
      throw new IllegalArgumentException(
          "--http-token must be 1 to 4096 printable ASCII characters, with no space or line break");
    }
    if (!isLoopback(host) && token == null && !noAuth) {
      throw new IllegalArgumentException(
          "--http-host "
              + Json.quote(host)
              + " lets other machines read and delete jobs; set --http-token, or --http-no-auth"
              + " if the network is trusted");
    }
  }

  /** Leaves out the token. */
  @Override
  public String toString() {
    return host + ":" + port + (token == null ? "" : " with a token");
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
