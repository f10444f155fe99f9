package dev.sheaf.streamapp.internal.http;

import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.streamapp.internal.http.call.HttpFailure;
import dev.sheaf.streamapp.internal.http.call.Route.Needs;
import dev.sheaf.streamapp.internal.http.tls.ServerTls;
import io.javalin.http.Context;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Refuses requests that lack the token or certificate that their route needs, and those that a
 * browser makes for another site.
 */
final class AccessCheck {
  private static final Pattern BEARER = Pattern.compile("(?i)Bearer +(\\S+) *");
  private static final Pattern URL = Pattern.compile("(?i)https?://([^/?#]*).*");

  /** Names that an attacker's DNS cannot point at this machine: localhost and IP addresses. */
  private static final Pattern LOCAL_HOST =
      Pattern.compile("(?i)([a-z0-9.-]+\\.)?localhost\\.?|\\d+(\\.\\d+){3}|\\[[0-9a-f:.]+]");

  private static final String CLIENT_CHAIN = "jakarta.servlet.request.X509Certificate";

  private final HttpSettings settings;
  private final @Nullable ServerTls tls;
  private final byte @Nullable [] tokenDigest;
  private final byte @Nullable [] readTokenDigest;

  AccessCheck(HttpSettings settings, @Nullable ServerTls tls) {
    this.settings = settings;
    this.tls = tls;
    this.tokenDigest = settings.token() == null ? null : digest(settings.token());
    this.readTokenDigest = settings.readToken() == null ? null : digest(settings.readToken());
  }

  /**
   * Gives the most that the caller may do, or throws {@link HttpFailure}. An open route does not
   * ask who calls, and may be linked to.
   */
  Needs check(Context request, Needs needs) {
    boolean open = needs == Needs.NOTHING;
    checkHost(request.req().getServerName());
    boolean followsLink = open && "navigate".equals(request.header("Sec-Fetch-Mode"));
    if (!followsLink && isForeign(request, open)) {
      throw new HttpFailure(403, "requests from other web origins are refused");
    }
    Needs allowed = open ? Needs.NOTHING : allowed(request);
    if (allowed.compareTo(needs) < 0) {
      throw new HttpFailure(403, "the bearer token is read-only, and this request is a change");
    }
    return allowed;
  }

  /**
   * The read-only token counts first, so that it never changes anything, whatever comes with it.
   */
  private Needs allowed(Context request) {
    if (!signsIn()) {
      return Needs.CHANGE;
    }
    Matcher bearer = BEARER.matcher(String.valueOf(request.header("Authorization")));
    // Compare digests, so that the time taken does not even show the token's length.
    byte[] given = bearer.matches() ? digest(bearer.group(1)) : null;
    if (given != null && MessageDigest.isEqual(readTokenDigest, given)) {
      return Needs.READ;
    }
    if (settings.demandsCertificate()) {
      checkCertificate(request, given != null && readTokenDigest != null);
    } else if (given == null) {
      throw new HttpFailure(401, "this needs the header Authorization: Bearer <token>");
    } else if (!MessageDigest.isEqual(tokenDigest, given)) {
      throw new HttpFailure(401, "the bearer token is wrong");
    }
    return Needs.CHANGE;
  }

  private void checkCertificate(Context request, boolean triedToken) {
    if (!(request.req().getAttribute(CLIENT_CHAIN) instanceof X509Certificate[] chain)
        || chain.length == 0) {
      throw new HttpFailure(
          401,
          (triedToken ? "the bearer token is wrong; without it, " : "")
              + "this needs a client certificate from an authority in --http-client-ca");
    }
    if (tls == null || !tls.trusts(List.of(chain))) {
      throw new HttpFailure(
          401, "the client certificate has expired, or its authority has left --http-client-ca");
    }
  }

  private boolean signsIn() {
    return tokenDigest != null || settings.demandsCertificate();
  }

  /** Stops DNS rebinding: a site that points its name at this machine would pass as our origin. */
  private void checkHost(String host) {
    if (!signsIn()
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
