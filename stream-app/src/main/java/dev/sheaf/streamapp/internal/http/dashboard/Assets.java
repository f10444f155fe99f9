package dev.sheaf.streamapp.internal.http.dashboard;

import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.streamapp.internal.http.call.Response;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The dashboard's files, from the jar. They hold no data. */
final class Assets {
  /** Allows no inline code, nothing from another origin, and no script to turn text into HTML. */
  private static final String POLICY =
      "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self';"
          + " base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
          + " require-trusted-types-for 'script'; trusted-types 'none'";

  private static final Pattern NAME = Pattern.compile("[a-z-]+\\.([a-z]+)");
  private static final Map<String, String> TYPES =
      Map.of(
          "js", "text/javascript; charset=utf-8",
          "css", "text/css; charset=utf-8",
          "svg", "image/svg+xml");

  private Assets() {}

  static Response page() {
    return read("index.html", "text/html; charset=utf-8")
        .with("Content-Security-Policy", POLICY)
        .with("Referrer-Policy", "same-origin");
  }

  static Response file(String name) {
    Matcher parts = NAME.matcher(name);
    String type = parts.matches() ? TYPES.get(parts.group(1)) : null;
    return type == null ? missing(name) : read(name, type);
  }

  private static Response read(String name, String type) {
    try (InputStream in = Assets.class.getResourceAsStream("/dashboard/" + name)) {
      return in == null ? missing(name) : Response.content(type, in.readAllBytes());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Response missing(String name) {
    return Response.error(404, "the dashboard has no file " + Json.quote(name));
  }
}
