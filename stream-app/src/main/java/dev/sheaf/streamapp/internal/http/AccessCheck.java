package dev.sheaf.streamapp.internal.http;

import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.streamapp.internal.http.call.HttpFailure;
import io.javalin.http.Context;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Refuses requests that lack the bearer token, and those that a browser makes for another site. */
final class AccessCheck {
  private static final Pattern BEARER = Pattern.compile("(?i)Bearer +(\\S+) *");
  private static final Pattern URL = Pattern.compile("(?i)https?://([^/?#]*).*");

  /** Names that an attacker's DNS cannot point at this machine: localhost and IP addresses. */
  private static final Pattern LOCAL_HOST =
      Pattern.compile("(?i)([a-z0-9.-]+\\.)?localhost\\.?|\\d+(\\.\\d+){3}|\\[[0-9a-f:.]+]");

  private final HttpSettings settings;
  private final byte @Nullable [] tokenDigest;

  AccessCheck(HttpSettings settings) {
    this.settings = settings;
    this.tokenDigest = settings.token() == null ? null : digest(settings.token());
  }

  /** Throws {@link HttpFailure}. An {@code open} route needs no token, and may be linked to. */
  void check(Context request, boolean open) {
    checkHost(request.req().getServerName());
    boolean followsLink = open && "navigate".equals(request.header("Sec-Fetch-Mode"));
    if (!followsLink && isForeign(request, open)) {
      throw new HttpFailure(403, "requests from other web origins are refused");
    }
    if (!open && tokenDigest != null) {
      Matcher bearer = BEARER.matcher(String.valueOf(request.header("Authorization")));
      if (!bearer.matches()) {
        throw new HttpFailure(401, "this needs the header Authorization: Bearer <token>");
      }
      // Compare digests, so that the time taken does not even show the token's length.
      if (!MessageDigest.isEqual(tokenDigest, digest(bearer.group(1)))) {
        throw new HttpFailure(401, "the bearer token is wrong");
      }
    }
  }

  /** Stops DNS rebinding: a site that points its name at this machine would pass as our origin. */
  private void checkHost(String host) {
    if (tokenDigest == null
        && !settings.noAuth()
        && !LOCAL_HOST.matcher(host).matches()
        && !host.equalsIgnoreCase(settings.host())) {
      throw new HttpFailure(
          403,
          "the host "
              + Json.quote(host)
              + " is refused; use localhost, or start Sheaf with --http-token or --http-no-auth");
    }
  }

  /**
   * Whether a browser sent the request for a page of another origin. It sends no Origin header for
   * an image, and an image's GET would be enough to take jobs. So Sec-Fetch-Site decides if it is
   * there, then Origin, and last Referer.
   */
  private static boolean isForeign(Context request, boolean open) {
    String site = request.header("Sec-Fetch-Site");
    if (site != null) {
      return !site.equals("same-origin") && !site.equals("none");
    }
    String source = request.header("Origin");
    if (source == null && !open) {
      source = request.header("Referer");
    }
    if (source == null) {
      return false;
    }
    Matcher url = URL.matcher(source);
    String host = request.req().getServerName();
    int port = request.req().getServerPort();
    return !url.matches()
        || !(url.group(1).equalsIgnoreCase(host + ":" + port)
            || ((port == 80 || port == 443) && url.group(1).equalsIgnoreCase(host)));
  }

  private static byte[] digest(String token) {
    try {
      return MessageDigest.getInstance("SHA-256").digest(token.getBytes(StandardCharsets.UTF_8));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }
}
